package broadcast

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

type observer struct {
	*Spec
	nodes []node
	group []protocol.Node

	casts, owed int64 // of the whole run: the nodes' actions, and the messages that those send
	tally       [receipts]int64
}

func (o *observer) begin(served []bool) {
	var senders, receivers int64
	for n, is := range served {
		if is {
			senders++
		}
		if is && (o.group == nil || slices.Contains(o.group, protocol.Node(n))) {
			receivers++
		}
	}
	o.casts, o.owed = senders*int64(o.Count), (senders-1)*receivers*int64(o.Count)
}

func (o *observer) is(n protocol.Node, a protocol.Action, r receipt) bool {
	return a == protocol.Received && o.nodes[n].last == r
}

func (o *observer) never(name string, r receipt) protocol.Monitor {
	return protocol.Monitor{Name: name, Step: func(_ protocol.World, _ []int64, n protocol.Node, a protocol.Action) bool {
		return !o.is(n, a, r)
	}}
}

// reaches waits until the actions of some kind number a total.
func reaches(name string, total *int64, counts func(protocol.Node, protocol.Action) bool) protocol.Monitor {
	return protocol.Monitor{
		Name: name, Vars: 1,
		Step: func(_ protocol.World, v []int64, n protocol.Node, a protocol.Action) bool {
			if counts(n, a) {
				v[0]++
			}
			return v[0] <= *total
		},
		Met: func(_ protocol.World, v []int64) bool { return v[0] == *total },
	}
}

func (o *observer) watch() *protocol.Watch {
	c := o.Channel
	monitors := []protocol.Monitor{
		o.never("integrity", altered),
		reaches("all is sent", &o.casts, func(_ protocol.Node, a protocol.Action) bool { return a.Kind() == cast }),
	}
	if !c.Is(protocol.Duplicating) {
		monitors = append(monitors, o.never("no duplicates", repeated))
	}
	if c.Ordered() {
		monitors = append(monitors, o.never("no reordering", late))
	}
	if c.Is(protocol.Lossy) || c.Is(protocol.Partitioned) || c.Is(protocol.Datagram) {
		monitors = append(monitors, protocol.Monitor{Name: "it comes to rest", Met: func(w protocol.World, _ []int64) bool { return w.Idle() }})
	} else {
		monitors = append(monitors, reaches("no loss", &o.owed, func(n protocol.Node, a protocol.Action) bool {
			return o.is(n, a, inOrder) || o.is(n, a, late)
		}))
	}
	return &protocol.Watch{
		Kind: o.Kind(), Monitors: monitors, Figures: o.figures,
		Clear: func() { o.tally = [receipts]int64{} },
		Tally: func(_ protocol.World, n protocol.Node, a protocol.Action) {
			if a == protocol.Received {
				o.tally[o.nodes[n].last]++
			}
		},
	}
}

func (o *observer) figures(w protocol.World) []protocol.Figure {
	received := o.tally[inOrder] + o.tally[late]
	return []protocol.Figure{
		{Name: "received", Type: protocol.Count, Number: received},
		{Name: "lost", Type: protocol.Count, Number: o.owed - received, Missing: !w.Idle()},
		{Name: "duplicates", Type: protocol.Count, Number: o.tally[repeated]},
		{Name: "late", Type: protocol.Count, Number: o.tally[late]},
	}
}
