//go:build unix

package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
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

func TestAnInterruptedSearchKeepsItsDesignsAndAnEarlierResult(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	search := append(strings.Fields("optimize --budget 420 --effort 0.01 --set optimize.rewire=true --set traffic.load=0 --out"), dir)
	inspect := []string{"inspect", filepath.Join(dir, "designs", "design-1.yaml")}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	tritnet := func(ctx context.Context, args []string) string {
		var stdout strings.Builder
		c := (&app{configs.Builtin(), &stdout, io.Discard}).rootCommand()
		c.SetArgs(args)
		if err := c.ExecuteContext(ctx); (err != nil) != (ctx == stopped) {
			t.Fatalf("%v: %v", args, err)
		}
		return stdout.String()
	}
	if out := tritnet(stopped, search); !strings.Contains(out, "PARTIAL RESULT") || !strings.Contains(out, "design-1") {
		t.Fatal(out)
	}
	first := tritnet(t.Context(), inspect)
	if out := tritnet(t.Context(), search); strings.Contains(out, "PARTIAL") {
		t.Fatal(out)
	}
	whole := tritnet(t.Context(), inspect)
	if out := tritnet(stopped, search); out != "" || whole == first || tritnet(t.Context(), inspect) != whole {
		t.Errorf("the whole result is not the folder's: %s", out)
	}
}
