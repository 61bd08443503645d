package faults

import (
	"runtime"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func playing(e Experiment, rows ...switchnet.TracePacket) Experiment {
	e.Traffic.Pattern, e.Traffic.Trace, e.Protocols = switchnet.Traced, rows, nil
	return e
}

func TestALongMessageIsTimedWhateverTheRunsLength(t *testing.T) {
	for _, switching := range []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole} {
		const flits = 131_075
		e := playing(grid(topology.Mesh, 2, 1), switchnet.TracePacket{Cycle: 7, To: 1, Flits: flits}, switchnet.TracePacket{Cycle: 9, To: 1, Flits: 3})
		e.Network.Switching, e.Network.Router = switching, switchnet.Ideal
		_, r := runOnce(t, e)
		want := switchnet.LongMessages{Offered: 1, Delivered: 1, LatencyCycles: flits + 6, LatencyMax: flits + 6}
		if r.LongMessages != want || r.Total.AcceptedFlits != flits+3 || r.Total.Traffic.Delivered != 8194 || r.Saturated() || !r.Recovered() {
			t.Errorf("%s: %+v, %+v, %q", switching, r.LongMessages, r.Total, r.Shortfall)
		}
	}
}

func TestLongMessagesSaturateOnlyIfTheyKeepPilingUp(t *testing.T) {
	for _, c := range []struct {
		flits, every int
		saturated    bool
	}{{100, 50, true}, {100, 200, false}, {5000, 400, false}} {
		e := playing(grid(topology.Mesh, 2, 1))
		for at := 0; at < int(e.Run.End()); at += c.every {
			e.Traffic.Trace = append(e.Traffic.Trace, switchnet.TracePacket{Cycle: switchnet.Cycle(at), To: 1, Flits: c.flits})
		}
		if _, r := runOnce(t, e); r.Saturated() != c.saturated || (r.LongMessages.Delivered < r.LongMessages.Offered) != c.saturated {
			t.Errorf("%+v: saturated %v, %+v", c, r.Saturated(), r.LongMessages)
		}
	}
}

// The faults make the sender wait for its role, and then lose the destination.
func TestTheLongestMessageNeedsNoMemoryForItsSize(t *testing.T) {
	for _, script := range [][]Event{nil, {fail(300, "proc/3")}, {fail(300, "proc/-3", "proc/-1", "proc/0", "vns/-3", "switch/TT")}, {fail(300, "switch/11", "vns/3"), repair(900, "switch/11")}} {
		e := playing(protected(virtualnode.Hybrid), switchnet.TracePacket{From: 3, To: -3, Flits: switchnet.MaxMessageFlits},
			switchnet.TracePacket{Cycle: 1, From: 3, To: 0, Flits: switchnet.MaxMessageFlits})
		e.Script, e.Run.Settle = script, 2000
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, r := runOnce(t, e)
		runtime.ReadMemStats(&after)
		all := r.Total.Traffic
		if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 32<<20 || all.Generated != 125_000_000 || all.Pending() < 0 || r.LongMessages.Delivered > 0 {
			t.Errorf("%v: %d bytes, %+v, %+v", script, bytes, all, r.LongMessages)
		}
	}
}
