//go:build unix

package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
)

func TestCtrlCStopsACampaignWithoutAResult(t *testing.T) {
	var stdout strings.Builder
	a := &app{configs.Builtin(), &stdout, io.Discard}
	plan, err := a.load(nil, configs.Flags{Set: []string{"campaign.trials=1e9"}})
	if err != nil {
		t.Fatal(err)
	}
	interrupted := job{compute: func(ctx context.Context, points []study.Point, o study.Options) (table.Set, error) {
		if err := syscall.Kill(os.Getpid(), syscall.SIGINT); err != nil {
			t.Fatal(err)
		}
		return study.Campaign(ctx, points, o)
	}}
	err = a.perform(t.Context(), interrupted, plan, &experimentFlags{outputFlags: outputFlags{format: "table"}})
	if !errors.As(err, new(failure)) || !strings.Contains(err.Error(), "interrupted") || stdout.Len() > 0 {
		t.Errorf("got %v and %q", err, &stdout)
	}
}
