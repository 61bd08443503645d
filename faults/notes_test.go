package faults

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
)

func TestAnUnfinishedSearchForTheWorstTrafficSaysWhoseBoundItGives(t *testing.T) {
	for routing, shortest := range map[switchnet.Routing]bool{switchnet.Tunnel: false, switchnet.Adaptive: true, switchnet.Valiant: true, switchnet.UGAL: true} {
		e := DefaultExperiment()
		e.Network.Routing, e.Traffic.Pattern = routing, switchnet.Worst
		p := planOf(t, e)
		found, err := p.offeredTraffic(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		found.Worst.Floor = found.Worst.Load / 2 // only a large machine leaves such a gap
		notes := fmt.Sprint(p.TrafficNotes())
		if !strings.Contains(notes, "throughput bound") || strings.Contains(notes, "shortest routes, and not for "+string(routing)) != shortest {
			t.Errorf("%s: %s", routing, notes)
		}
	}
}
