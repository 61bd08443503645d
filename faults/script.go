package faults

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/machines"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Disturbance is an event on one machine, scripted or random.
type Disturbance struct {
	At           switchnet.Cycle
	Fail, Repair []switchnet.Part
	Corrupt      []switchnet.Address
	CorruptAll   bool
}

func byTime(a, b Disturbance) int { return cmp.Compare(a.At, b.At) }

// ScriptedFailures returns the parts that are failed after all scripted events.
func (p *Plan) ScriptedFailures() switchnet.PartSet {
	failed := p.Machine.Hardware().NewPartSet()
	for _, d := range p.script {
		d.applyTo(failed)
	}
	return failed
}

// AfterScript returns the plan of the machine as its script leaves it, with those parts failed from cycle 0.
func (p *Plan) AfterScript() *Plan { return p.withFailed(p.ScriptedFailures()) }

// withFailed returns the plan with some parts failed from cycle 0, in place of its script.
func (p *Plan) withFailed(failed switchnet.PartSet) *Plan {
	after := *p
	after.script = []Disturbance{{Fail: failed.List()}}
	return &after
}

func (d Disturbance) applyTo(failed switchnet.PartSet) {
	for _, part := range d.Fail {
		failed.Put(part, true)
	}
	for _, part := range d.Repair {
		failed.Put(part, false)
	}
}

// changes returns the faults and repairs that make a difference to a machine with these parts failed.
func (d Disturbance) changes(failed switchnet.PartSet) Disturbance {
	d.Fail = slices.DeleteFunc(slices.Clone(d.Fail), failed.Has)
	d.Repair = slices.DeleteFunc(slices.Clone(d.Repair), func(p switchnet.Part) bool { return !failed.Has(p) })
	return d
}

// resolveScript looks up the script's names. Events of one cycle keep their order.
func (p *Plan) resolveScript(compared *machines.Cache) error {
	order := make([]int, len(p.Script))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p.Script[a].At, p.Script[b].At) })
	failed := p.Machine.Hardware().NewPartSet()
	for _, i := range order {
		event, key := p.Script[i], eventKey(i)
		fail, errFail := p.resolveParts(key+".fail", event.Fail, compared)
		repair, errRepair := p.resolveParts(key+".repair", event.Repair, compared)
		corrupt, errCorrupt := p.resolveNodes(key+".corrupt", event.Corrupt, compared)
		if err := cmp.Or(errFail, errRepair, errCorrupt); err != nil {
			return err
		}
		for _, part := range repair {
			if _, both := slices.BinarySearch(fail, part); both {
				return topology.Refuse(key+".repair", "%s both fails and is repaired in this event; give the repair an event of its own",
					p.Machine.Name(part))
			}
			if !failed.Has(part) {
				p.note(key+".repair", "the script has not failed %s before its repair at cycle %d", p.Machine.Name(part), event.At)
			}
		}
		for _, part := range fail {
			if failed.Has(part) {
				p.note(key+".fail", "%s has already failed at cycle %d", p.Machine.Name(part), event.At)
			}
		}
		if len(p.Protocols) == 0 && (event.CorruptAll || len(corrupt) > 0) {
			p.note(key+".corrupt", noStateToCorrupt)
			corrupt, event.CorruptAll = nil, false
		}
		d := Disturbance{event.At, fail, repair, corrupt, event.CorruptAll}
		d.applyTo(failed)
		p.script = append(p.script, d)
	}
	return nil
}

const noStateToCorrupt = "corrupt is ignored, since no protocol runs"

// resolveParts returns the parts that the machine has, in ascending order and each once.
func (p *Plan) resolveParts(key string, names []string, compared *machines.Cache) ([]switchnet.Part, error) {
	return resolve(p, key, names, compared, func(m *virtualnode.Machine, name string) (switchnet.Part, bool, error) {
		part, err := m.Part(name)
		return part, isAbsent(err), err
	})
}

// isAbsent reports whether an error is about a well-formed name, which another design may have.
func isAbsent(err error) bool {
	bad, ok := errors.AsType[*virtualnode.NameError](err)
	return ok && bad.Absent
}

func (p *Plan) resolveNodes(key string, numbers []topology.Node, compared *machines.Cache) ([]switchnet.Address, error) {
	return resolve(p, key, numbers, compared, func(m *virtualnode.Machine, n topology.Node) (switchnet.Address, bool, error) {
		a, err := m.Address(n)
		return a, err != nil, err
	})
}

// resolve is resolveEach in ascending order, and without repeats.
func resolve[Name any, ID cmp.Ordered](
	p *Plan, key string, names []Name, compared *machines.Cache,
	find func(*virtualnode.Machine, Name) (id ID, absent bool, err error),
) ([]ID, error) {
	ids, err := resolveEach(p, key, names, compared, find)
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// resolveEach looks names up. It skips, with a note, those that only other compared designs have.
func resolveEach[Name, ID any](
	p *Plan, key string, names []Name, compared *machines.Cache,
	find func(*virtualnode.Machine, Name) (id ID, absent bool, err error),
) ([]ID, error) {
	var ids []ID
	for i, name := range names {
		id, absent, err := find(p.Machine, name)
		has := func(m *virtualnode.Machine) bool {
			_, _, err := find(m, name)
			return err == nil
		}
		switch item := fmt.Sprintf("%s.%d", key, i); {
		case err == nil:
			ids = append(ids, id)
		case absent && compared.AnyHas(key, fmt.Sprint(name), has):
			p.note(item, "%v is skipped, since this design does not have it", name)
		default:
			return nil, topology.Refuse(item, "%v", err)
		}
	}
	return ids, nil
}

// FittedTo returns the experiment without the names in its script and its groups that a machine lacks.
func (e Experiment) FittedTo(m *virtualnode.Machine) Experiment {
	present := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			_, err := m.Parts(name)
			return err != nil
		})
	}
	script, groups := e.Script, e.Campaign.Groups
	e.Script, e.Campaign.Groups = nil, nil
	for _, event := range script {
		event.Fail, event.Repair = present(event.Fail), present(event.Repair)
		event.Corrupt = slices.DeleteFunc(slices.Clone(event.Corrupt), func(n topology.Node) bool {
			_, err := m.Address(n)
			return err != nil
		})
		if event.CorruptAll || len(event.Fail)+len(event.Repair)+len(event.Corrupt) > 0 {
			e.Script = append(e.Script, event)
		}
	}
	for _, g := range groups {
		g.Parts = present(g.Parts)
		if len(g.Parts) > 0 {
			e.Campaign.Groups = append(e.Campaign.Groups, g)
		}
	}
	return e
}

// resolveGroups looks up the parts of the groups. Its notes concern only campaigns.
func (p *Plan) resolveGroups(compared *machines.Cache) error {
	general := len(p.Notes)
	for _, g := range p.Campaign.Groups {
		lists, err := resolveEach(p, g.key()+".parts", g.Parts, compared,
			func(m *virtualnode.Machine, name string) ([]switchnet.Part, bool, error) {
				parts, err := m.Parts(name)
				return parts, isAbsent(err), err
			})
		if err != nil {
			return err
		}
		parts := slices.Concat(lists...)
		slices.Sort(parts)
		p.groups = append(p.groups, slices.Compact(parts))
	}
	p.Notes, p.groupNotes = p.Notes[:general:general], p.Notes[general:]
	return nil
}

var plainName = regexp.MustCompile(`^[\w/~()+.-]+$`)

// Scenario returns a value for --set that replaces the script: from cycle 0, the parts of some
// causes are failed, and those that the script leaves so.
func (p *Plan) Scenario(causes []cuts.Cause) string {
	system := p.fixedSystem()
	parts := system.Failed
	for _, c := range causes {
		parts = append(parts, system.Parts(c)...)
	}
	if len(parts) == 0 {
		return "faults=[]"
	}
	slices.Sort(parts)
	var names []string
	for _, part := range slices.Compact(parts) {
		name := p.Machine.Name(part)
		if !plainName.MatchString(name) { // from a topology file; a single quote would end a quoted shell argument
			name = strings.ReplaceAll(strconv.Quote(name), "'", `\x27`)
		}
		names = append(names, name)
	}
	return "faults=[{fail: [" + strings.Join(names, ", ") + "]}]"
}

func (p *Plan) note(key, format string, args ...any) { (*noteList)(&p.Notes).add(key, format, args...) }
