package report_test

import (
	"strings"
	"testing"
)

func TestDistancesOfABrokenMachineAreMarked(t *testing.T) {
	dir := out(t, "campaign --set topology.kind=ring --set topology.size=8 --set campaign.parts=[switch-link] --set campaign.method=structural "+
		"--set campaign.distances=true --set campaign.model=count --set campaign.trials=20 --sweep campaign.count=1,2,4")
	for plot, hollow := range map[string]bool{"decline-mean-distance.svg": true, "decline-efficiency.svg": false} {
		svg := string(read(t, dir, "plots", plot))
		if !strings.Contains(svg, "Failed parts") || strings.Contains(svg, "connected pairs below 95%") != hollow {
			t.Errorf("%s is not against the share of failed parts, or its hollow markers are wrong", plot)
		}
	}
}
