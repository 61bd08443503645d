package packettrace_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/packettrace"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/internal/topologytest"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

type event struct {
	Ph, Name, Cat string
	Pid, Tid      int
	Ts, Dur       int
	Flow          string `json:"bind_id"`
	In            bool   `json:"flow_in"`
	Out           bool   `json:"flow_out"`
	Args          struct{ Name string }
}

func run(e faults.Experiment, out io.Writer, mostBytes int64) (*packettrace.Writer, *faults.Result) {
	p, err := faults.NewPlan(e)
	if err != nil {
		panic(err)
	}
	w := packettrace.NewWriter(out, p, mostBytes)
	r, err := new(faults.Emulator).Run(context.Background(), p, faults.Record{Log: true, Watchers: []faults.Watcher{w}})
	if err != nil {
		panic(err)
	}
	return w, r
}

func parse(trace *bytes.Buffer) []event {
	var file struct{ TraceEvents []event }
	if err := json.Unmarshal(trace.Bytes(), &file); err != nil {
		panic(err)
	}
	return file.TraceEvents
}

func Example() {
	e := faults.DefaultExperiment()
	e.Nodes.Layout, e.Traffic.Pattern, e.Traffic.Trace = virtualnode.Direct, switchnet.Traced, []switchnet.TracePacket{{Cycle: 10, From: 2, To: 0}}
	var trace bytes.Buffer
	run(e, &trace, packettrace.MostBytes)
	threads := map[int]string{}
	for _, e := range parse(&trace) {
		if e.Name == "thread_name" {
			threads[e.Tid] = e.Args.Name
		} else if e.Ph == "X" {
			fmt.Println(e.Ts, e.Name, threads[e.Tid])
		}
	}
	// Output:
	// 10 2→0 proc/2(0) → switch/10
	// 13 2→0 switch/10 → switch/00
	// 16 2→0 switch/00 → proc/0(0)
}

func busy() faults.Experiment {
	e := faults.DefaultExperiment()
	e.Traffic.Load, e.Run.Warmup, e.Run.Cycles = 0.3, 0, 1500
	e.Script = []faults.Event{{At: 500, Fail: []string{"switch/01"}}, {At: 900, Repair: []string{"switch/01"}}}
	return e
}

// Perfetto sorts events by time, and wants slices that do not overlap on a thread, and flows that begin once.
func TestATraceIsWellFormedAndComplete(t *testing.T) {
	for i, switching := range []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole, switchnet.StoreAndForward, switchnet.CutThrough} {
		e := busy()
		if i == 3 {
			g, _ := e.Topology.Build()
			e.Topology = topology.Given("varied", topologytest.Vary(rand.New(rand.NewPCG(1, 1)), g))
		}
		e.Network.Switching, e.Network.FlitErrorRate = switching, 0.005*float64(i)
		var trace bytes.Buffer
		_, r := run(e, &trace, packettrace.MostBytes)
		events := parse(&trace)
		slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.Ts, b.Ts) })
		process, free, begun, ended, kinds := map[int]int{}, map[int]int{}, map[string]bool{}, map[string]bool{}, map[string]int64{}
		for _, e := range events {
			kinds[e.Cat]++
			if e.Ph == "M" {
				process[e.Tid] = e.Pid
				continue
			}
			if process[e.Tid] != e.Pid || process[e.Pid] != e.Pid {
				t.Fatalf("%s: %+v is on a track without a name", switching, e)
			}
			if e.Ph != "X" {
				continue
			}
			if e.Ts < free[e.Tid] || e.Dur < 1 || e.In != begun[e.Flow] || !e.In && !e.Out {
				t.Fatalf("%s: %+v overlaps another slice, or has a broken flow", switching, e)
			}
			free[e.Tid], begun[e.Flow] = e.Ts+e.Dur, true
			if !e.Out {
				ended[e.Flow[len(e.Flow)-8:]] = true // by packet, since the head of a truncated attempt arrives too
			}
		}
		all := r.Total.Traffic
		if damage := r.Recoveries[0].Damage; damage.Detoured == 0 || damage.Resent == 0 || (r.Total.LinkRetries > 0) != (i > 0) {
			t.Errorf("%s: the run lacks detours, resends or damaged copies: %+v", switching, damage)
		}
		if int64(len(ended)) != all.Delivered || kinds["drop"] != all.Dropped || all.Dropped == 0 || kinds["fault"] != 1 || kinds["repair"] != 1 {
			t.Errorf("%s: %d flows end, with %v, in a run with %+v", switching, len(ended), kinds, all)
		}
	}
}

func TestAFullTraceStaysValidAndSaysWhereItStops(t *testing.T) {
	var whole, part bytes.Buffer
	run(busy(), &whole, packettrace.MostBytes)
	w, _ := run(busy(), &part, 100_000)
	cut, err := w.Outcome()
	before := func(trace *bytes.Buffer) []event {
		return slices.DeleteFunc(parse(trace), func(e event) bool { return e.Ph != "X" || e.Ts >= int(cut) })
	}
	if err != nil || cut <= 0 || part.Len() > 105_000 || !slices.Equal(before(&part), before(&whole)) || !bytes.Contains(part.Bytes(), []byte("is full")) {
		t.Errorf("%d bytes, cut at cycle %d: %v", part.Len(), cut, err)
	}
}

func TestAnErrorInWritingIsReported(t *testing.T) {
	r, out := io.Pipe()
	full := errors.New("the disk is full")
	r.CloseWithError(full)
	w, _ := run(busy(), out, packettrace.MostBytes)
	if _, err := w.Outcome(); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}
