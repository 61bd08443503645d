package faults

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
)

// Entry is one line of a trial's log.
type Entry struct {
	Cycle switchnet.Cycle
	Kind  EntryKind
	Text  string
	// What the entry is about, where that is known.
	Parts []switchnet.Part
	Nodes []switchnet.Address
}

// EntryKind says what an entry tells of: one of the constants below, or a host.EventKind.
type EntryKind string

// The kinds of entry.
const (
	Fault       EntryKind = "fault"
	Repair      EntryKind = "repair"
	Corruption  EntryKind = "corruption"
	Detection   EntryKind = "detection"
	NewRoutes   EntryKind = "new routes"
	LeaseEnds   EntryKind = "lease ends"
	NoQuorum    EntryKind = "no quorum"
	Replacement EntryKind = "replacement" // a node's servers change
	NodeLost    EntryKind = "node lost"
	LastArrival EntryKind = "recovery" // the last affected packet arrives
	JobEnds     EntryKind = "job ends"
	End         EntryKind = "end"
)

// log returns the new entry, which is valid until the next.
func (t *trial) log(at switchnet.Cycle, kind EntryKind, format string, args ...any) *Entry {
	t.result.Log = append(t.result.Log, Entry{Cycle: at, Kind: kind, Text: fmt.Sprintf(format, args...)})
	return &t.result.Log[len(t.result.Log)-1]
}

func (t *trial) logHosted(e host.Event) {
	entry := t.log(e.Cycle, EntryKind(e.Kind), "%s", e.Describe(t.plan.Machine))
	if e.Kind != host.Stabilized && e.Kind != host.Halt {
		entry.Nodes = []switchnet.Address{e.Node}
	}
}

// Names lists parts by name, with spaces between them.
func (p *Plan) Names(parts []switchnet.Part) string {
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = p.Machine.Name(part)
	}
	return strings.Join(names, " ")
}

// Servers lists the processors that serve a node.
func Servers(s virtualnode.Service, a switchnet.Address) (processors []switchnet.Part) {
	for _, role := range s.Servers(a) {
		processors = append(processors, switchnet.Part(role.Processor))
	}
	return processors
}

func (t *trial) logChange(d Disturbance) {
	if !t.record.Log {
		return
	}
	for _, part := range d.Fail {
		t.log(d.At, Fault, "%s fails", t.plan.Machine.Name(part)).Parts = []switchnet.Part{part}
	}
	for _, part := range d.Repair {
		t.log(d.At, Repair, "%s works again", t.plan.Machine.Name(part)).Parts = []switchnet.Part{part}
	}
}

func (t *trial) logCorruption(d Disturbance) {
	if !t.record.Log {
		return
	}
	if d.CorruptAll {
		t.log(d.At, Corruption, "the protocol state of every node is scrambled")
	}
	for _, a := range d.Corrupt {
		t.log(d.At, Corruption, "the protocol state of node %d is scrambled", t.plan.Machine.Nodes()[a].Number).Nodes = []switchnet.Address{a}
	}
}

// logEvent is log with the event as the first argument. That is named by its part or, if it has several, by its cycle.
func (t *trial) logEvent(r *Recovery, at switchnet.Cycle, kind EntryKind, format string, args ...any) {
	var subject string
	switch {
	case !t.record.Log:
		return
	case len(r.Fail)+len(r.Repair) > 1:
		subject = fmt.Sprintf("the %d changes of cycle %d", len(r.Fail)+len(r.Repair), r.At)
	case len(r.Fail) == 1:
		subject = "the fault of " + t.plan.Names(r.Fail)
	default:
		subject = "the repair of " + t.plan.Names(r.Repair)
	}
	t.log(at, kind, format, append([]any{subject}, args...)...).Parts = slices.Concat(r.Fail, r.Repair)
}

// logRoles logs each node whose servers have changed.
func (t *trial) logRoles(at switchnet.Cycle, before virtualnode.Service) {
	if !t.record.Log {
		return
	}
	for i, node := range t.plan.Machine.Nodes() {
		old, now := Servers(before, switchnet.Address(i)), Servers(t.roles, switchnet.Address(i))
		gone, added := t.plan.Names(lists.Without(old, now...)), t.plan.Names(lists.Without(now, old...))
		switch {
		case gone == "" && added == "":
			continue
		case len(now) == 0:
			t.log(at, NodeLost, "node %d loses %s and has no replacement", node.Number, gone)
		case gone == "":
			t.log(at, Replacement, "%s starts to serve node %d", added, node.Number)
		case added == "":
			t.log(at, Replacement, "%s takes over from %s in node %d", t.plan.Names(now), gone, node.Number)
		default:
			t.log(at, Replacement, "%s replaces %s in node %d", added, gone, node.Number)
		}
		t.result.Log[len(t.result.Log)-1].Nodes = []switchnet.Address{switchnet.Address(i)}
	}
}

// closeLog puts the entries in order, without those that lie past the trial's end.
func (t *trial) closeLog() {
	if !t.record.Log {
		return
	}
	r := t.result
	r.Log = slices.DeleteFunc(r.Log, func(e Entry) bool { return e.Cycle >= r.End })
	slices.SortStableFunc(r.Log, func(a, b Entry) int { return cmp.Compare(a.Cycle, b.Cycle) })
	if r.Recovered() {
		t.log(r.End, End, "recovered: all %d nodes are served and reach one another", r.Service.NodesServed)
	} else {
		t.log(r.End, End, "not recovered: %s", r.Shortfall)
	}
}
