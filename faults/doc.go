// Package faults breaks machines and measures what happens.
//
// An [Experiment] describes a machine, its work and its faults. [NewDesign] builds the machine and
// [NewPlan] checks the rest against it. An [Emulator] then runs the plan: once with its scripted
// faults, or as one trial of a campaign, with random faults added. [Totals] sums trials up.
//
// Package study does all of this for many experiments on all cores, and returns tables.
package faults
