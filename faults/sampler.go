package faults

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults/sample"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// classes lists the classes of part that a kind stands for.
func (k PartKind) classes() []virtualnode.Class {
	if k == Links {
		return []virtualnode.Class{virtualnode.SwitchLinkClass, virtualnode.NodeLinkClass}
	}
	for class := range virtualnode.Class(virtualnode.Classes) {
		if class.String() == string(k) {
			return []virtualnode.Class{class}
		}
	}
	return nil
}

func (c *Campaign) canFail(class virtualnode.Class) bool {
	return slices.ContainsFunc(c.Parts, func(k PartKind) bool { return slices.Contains(k.classes(), class) })
}

// probability is that of one class. A half of the links takes its own before that of all links.
func (c *Campaign) probability(class virtualnode.Class) float64 {
	if c.ProbabilityByKind == nil {
		return c.Probability
	}
	p, listed := c.ProbabilityByKind[PartKind(class.String())]
	if !listed && slices.Contains(Links.classes(), class) {
		return c.ProbabilityByKind[Links]
	}
	return p
}

// CampaignNotes tells of the campaign's settings that do nothing on this machine.
func (p *Plan) CampaignNotes() (notes []virtualnode.Note) {
	if p.Campaign.Corrupt > 0 && len(p.Protocols) == 0 {
		notes = append(notes, virtualnode.Note{Key: "campaign.corrupt", Text: noStateToCorrupt})
	}
	return notes
}

// Sampler draws the random faults of a campaign. They depend only on the seed, the trial's index
// and the parts' names. It is not safe for concurrent use.
type Sampler struct {
	plan *Plan
	// The parts that can fail, and by the same index their keys and chances.
	parts   []switchnet.Part
	keys    []sample.Key
	chances []*sample.Chance
	// By address, if states can be corrupted.
	states  []sample.Key
	corrupt *sample.Chance

	block   int64 // the one that hits and mangled hold, or -1
	hits    []Hit
	mangled []uint64 // by address, the trials in which its state is corrupted
}

// Hit is a part that fails in some trials of a block.
type Hit struct {
	Part   switchnet.Part
	Trials uint64 // bit i stands for trial i of the block

	key sample.Key
}

// NewSampler returns the sampler of a plan, or the error of its CheckCampaign.
func NewSampler(p *Plan) (*Sampler, error) {
	if err := p.CheckCampaign(); err != nil {
		return nil, err
	}
	s := &Sampler{plan: p, block: -1}
	m, h, c := p.Machine, p.Machine.Hardware(), &p.Campaign
	devices := make([]sample.Key, len(h.Devices))
	for d := range devices {
		devices[d] = sample.NewKey(p.Seed, m.Name(switchnet.Part(d)))
	}
	var chances [virtualnode.Classes]*sample.Chance
	for class := range virtualnode.Class(virtualnode.Classes) {
		if c.canFail(class) {
			chances[class] = sample.NewChance(c.probability(class))
		}
	}
	for part := range switchnet.Part(h.Parts()) {
		chance := chances[m.Class(part)]
		if chance == nil {
			continue
		}
		s.parts, s.chances = append(s.parts, part), append(s.chances, chance)
		if l, isLink := h.PartLink(part); isLink {
			s.keys = append(s.keys, devices[h.Links[l].A].Join(devices[h.Links[l].B]))
		} else {
			s.keys = append(s.keys, devices[part])
		}
	}
	if c.Corrupt > 0 && len(p.Protocols) > 0 {
		s.corrupt, s.mangled = sample.NewChance(c.Corrupt), make([]uint64, len(m.Nodes()))
		for _, n := range m.Nodes() {
			s.states = append(s.states, sample.NewKey(p.Seed, fmt.Sprint("state/", n.Number)))
		}
	}
	return s, nil
}

// Block lists, in ascending order, the parts that fail in a block of sample.BlockTrials trials.
// The result is valid until the sampler is asked about another block.
func (s *Sampler) Block(block int64) []Hit {
	if block == s.block {
		return s.hits
	}
	s.block, s.hits = block, s.hits[:0]
	trialsOf := func(i int) uint64 { return s.chances[i].Block(s.keys[i], block) }
	if c := &s.plan.Campaign; c.Model == ByCount {
		chosen := sample.Count(s.keys, c.Count, block)
		trialsOf = func(i int) uint64 { return chosen[i] }
	}
	for i, part := range s.parts {
		if trials := trialsOf(i); trials != 0 {
			s.hits = append(s.hits, Hit{part, trials, s.keys[i]})
		}
	}
	for a, key := range s.states {
		s.mangled[a] = s.corrupt.Block(key, block)
	}
	return s.hits
}

// Trial returns the random disturbances of a trial in order of time, one for each cycle that has any.
func (s *Sampler) Trial(trial int64) []Disturbance {
	var single []Disturbance
	bit := uint64(1) << (trial % sample.BlockTrials)
	for _, hit := range s.Block(trial / sample.BlockTrials) {
		if hit.Trials&bit != 0 {
			single = append(single, Disturbance{At: s.strike(hit.key, trial), Fail: []switchnet.Part{hit.Part}})
		}
	}
	for a, trials := range s.mangled {
		if trials&bit != 0 {
			single = append(single, Disturbance{At: s.strike(s.states[a], trial), Corrupt: []switchnet.Address{switchnet.Address(a)}})
		}
	}
	slices.SortStableFunc(single, byTime)
	merged := single[:0]
	for _, d := range single {
		if last := len(merged) - 1; last >= 0 && merged[last].At == d.At {
			merged[last].Fail = append(merged[last].Fail, d.Fail...)
			merged[last].Corrupt = append(merged[last].Corrupt, d.Corrupt...)
		} else {
			merged = append(merged, d)
		}
	}
	return merged
}

func (s *Sampler) strike(key sample.Key, trial int64) switchnet.Cycle {
	run, strike := s.plan.Run, s.plan.Campaign.Strike
	if !strike.During {
		return strike.At
	}
	return run.Warmup + switchnet.Cycle(key.Below(trial, int(run.Cycles+1)/2))
}
