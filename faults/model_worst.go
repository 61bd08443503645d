package faults

import (
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
)

// Worst is the model whose trials are the sets of a fixed number of parts that do most harm.
// Package study finds them, so a plan of this model has no sampler of its own.
const Worst Model = "worst"

// worstSets is the most trials of a campaign under Worst.
const worstSets = 10

type worstModel struct{ fixedCount }

func (worstModel) name() Model            { return Worst }
func (worstModel) mostTrials(*Plan) int64 { return worstSets }

func (worstModel) traits() ModelTraits {
	return ModelTraits{FixedCount: true, Enumerated: true, Searched: true}
}

func (worstModel) newChooser(p *Plan, _ []sample.Key) sample.Chooser { return listedSets(p.found) }

// WithSets returns a plan under Worst whose trials are some sets of causes.
func (p *Plan) WithSets(sets [][]cuts.Cause) *Plan {
	with := *p
	with.found = sets
	return &with
}

// listedSets has a set for each trial. In later trials nothing fails.
type listedSets [][]cuts.Cause

func (l listedSets) Fill(block int64, trials []uint64) {
	clear(trials)
	for trial, set := range l {
		if int64(trial/sample.BlockTrials) == block {
			for _, c := range set {
				trials[c] |= 1 << (trial % sample.BlockTrials)
			}
		}
	}
}
