package faults

import (
	"reflect"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

func TestMergedBlocksEqualOneTotal(t *testing.T) {
	// Every sum here is a small whole number, so its order cannot round differently.
	e := protected(virtualnode.Hybrid)
	e.Campaign.Probability, e.Run = 0.06, Run{Cycles: 1000, Settle: 100}
	var emulator Emulator
	var whole, merged, block Totals
	p := planOf(t, e)
	for index := range int64(200) {
		r := trialOf(t, &emulator, p, index, Record{})
		whole.Add(p, index, r)
		if block.Add(p, index, r); index%5 == 4 {
			merged.Merge(&block)
			block = Totals{}
		}
	}
	if !reflect.DeepEqual(&merged, &whole) {
		t.Errorf("\n%+v\n%+v", merged, whole)
	}
	if whole.Survived == whole.Trials || whole.FindingCount <= MaxFindings || len(whole.Findings) != MaxFindings {
		t.Errorf("%d survived, %d of %d findings are kept", whole.Survived, len(whole.Findings), whole.FindingCount)
	}
}

func TestWhatCountsAsAFinding(t *testing.T) {
	survives := virtualnode.Service{Survives: true}
	broken := []protocol.Result{{Kind: "phase-sync", Verdict: protocol.Broken, Violations: 2}}
	for _, c := range []struct {
		routing switchnet.Routing
		result  Result
		want    string
	}{
		{switchnet.Tunnel, Result{Service: survives}, ""},
		{switchnet.Tunnel, Result{Shortfall: "a node is lost"}, ""},
		{switchnet.Tunnel, Result{Service: survives, Shortfall: "stuck"}, "stuck"},
		{switchnet.NoTunnel, Result{Service: survives, Shortfall: "stuck"}, ""},
		{switchnet.NoTunnel, Result{Shortfall: "a node is lost", Protocols: broken}, "phase-sync has violated a property"},
	} {
		p := new(Plan)
		p.Network.Routing = c.routing
		if got := finding(p, &c.result); got != c.want {
			t.Errorf("%s, %q: %q, want %q", c.routing, c.result.Shortfall, got, c.want)
		}
	}
}
