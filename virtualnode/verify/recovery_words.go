package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/recovery"
	"github.com/tritnet/tritnet/switchnet"
)

// This file puts the states and steps of the recovery into words.

func (w *recovering) name(part int32) string { return w.machine.Name(switchnet.Part(part)) }

func (w *recovering) linkName(link int32) string {
	return w.machine.Name(w.hardware.LinkPart(switchnet.Link(link)))
}

func (w *recovering) describeEpoch(e recovery.Epoch) string {
	return fmt.Sprintf("epoch %d of %s", e.Number, w.name(e.Root))
}

func (w *recovering) describeView(v *recovery.View) string {
	text := "with " + strings.Join(lists.Map(slices.Collect(mask(v.Members[0]).all), w.name), ", ")
	if !v.Quorate {
		text += " and no quorum"
	}
	return text
}

// describeState gives the roles and the faults. The steps tell the rest.
func (w *recovering) describeState() string {
	now := &w.present
	var parts []string
	for d := range int32(len(now.stations)) {
		s := w.stationAt(now, d)
		var facts []string
		for a := range s.nodes.all {
			facts = append(facts, fmt.Sprintf("serves node %d", w.machine.Nodes()[a].Number))
		}
		if left := now.timers[d*recovery.Timers+int32(recovery.LeaseTimer)]; left != stopped && s.nodes != 0 {
			facts = append(facts, fmt.Sprintf("lease ends in %d", left-due))
		}
		if facts != nil {
			parts = append(parts, w.name(d)+": "+strings.Join(facts, ", "))
		}
	}
	for part := range now.failed.all {
		parts = append(parts, w.name(part)+": failed")
	}
	return strings.Join(parts, "; ")
}

func (w *recovering) describeMove(m move) string {
	switch at := m.detail; m.kind {
	case tick:
		return "a tick passes"
	case crash:
		return w.name(at) + " fails"
	case heal:
		return w.name(at) + " is repaired"
	case notice:
		c := w.present.changes[at]
		links := strings.Join(lists.Map(slices.Collect(c.links.all), w.linkName), ", ")
		if c.works {
			return "the return of " + links + " is noticed"
		}
		return "the loss of " + links + " is noticed"
	case receive:
		p := &w.packets.list[w.present.flights[w.present.flights.oldest(at)].packet]
		ports := w.devices.Wiring.Ports
		return fmt.Sprintf("%s: receives %s from %s, in %s", w.name(ports[at].Peer), p.Kind, w.name(ports[ports[at].Far].Peer), w.describeEpoch(p.Epoch))
	}
	d := m.detail / recovery.Timers
	if recovery.Timer(m.detail%recovery.Timers) == recovery.LeaseTimer {
		return w.name(d) + ": its lease runs out"
	}
	return w.name(d) + ": installs the view " + w.describeView(w.stationAt(&w.present, d).View)
}
