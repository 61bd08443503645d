package lamport

import "github.com/tritnet/tritnet/virtualnode/protocol"

func watch(nodes []node, steps int) *protocol.Watch {
	var events, latest int64
	return &protocol.Watch{
		Kind:     kind,
		Nodes:    len(nodes),
		Monitors: []protocol.Monitor{clockCondition(nodes, steps), allSteps(nodes)},
		Clear:    func() { events, latest = 0, 0 },
		Tally: func(_ protocol.World, at protocol.Node, a protocol.Action) {
			if a != protocol.TimedOut {
				events, latest = events+1, max(latest, int64(nodes[at].clock))
			}
		},
		Figures: func(protocol.World) []protocol.Figure {
			return []protocol.Figure{
				{Name: "events", Type: protocol.Count, Number: events},
				{Name: "largest_clock", Type: protocol.Count, Number: latest},
			}
		},
	}
}

// clockCondition demands that each event has a larger time than every event that happened before
// it. It carries the largest time in each event's causal past along the true order of events, and
// trusts no stamp on a message.
func clockCondition(nodes []node, steps int) protocol.Monitor {
	return protocol.Monitor{
		Name: "clock condition",
		Vars: len(nodes) * (1 + steps),
		Step: func(_ protocol.World, v []int64, at protocol.Node, a protocol.Action) bool {
			if a == protocol.TimedOut {
				return true
			}
			// Both hold the largest time up to an event, itself included, plus 1 so that 0 is no event.
			latest := &v[at]
			sent := func(s step) *int64 { return &v[len(nodes)+int(s.node)*steps+s.index] }

			n, past := &nodes[at], *latest
			if a == protocol.Received {
				past = max(past, *sent(n.heard))
			}
			now := int64(n.clock) + 1
			*latest = max(past, now)
			if a.Kind() == send {
				*sent(step{at, n.steps - 1}) = *latest
			}
			return now > past
		},
	}
}

func allSteps(nodes []node) protocol.Monitor {
	return protocol.Monitor{
		Name: "all steps taken",
		Met: func(w protocol.World, _ []int64) bool {
			for i := range nodes {
				if n := &nodes[i]; n.joined && !n.done() && w.Presence(protocol.Node(i)) != protocol.Lost {
					return false
				}
			}
			return true
		},
	}
}
