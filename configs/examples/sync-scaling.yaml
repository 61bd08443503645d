# The synchronizer's stabilization time against machine size, in rounds and cycles
#   tritnet campaign sync-scaling --table phase-sync
#
# Rank r has n = 2^(r+1) - 1 nodes, and the paper's bound is O(n^2) rounds.
name: Stabilization time against machine size
topology: {kind: excess}
nodes: {layout: direct}
traffic: {load: 0}
protocols:
  - {kind: phase-sync}
run: {warmup: 0, cycles: 500} # a trial then runs on until it has stabilized
campaign: {probability: 0, trials: 100} # only the scripted faults; each trial has its own schedule
cases:
  fixed-root:
    protocols.phase-sync.root: 0
    faults: [{at: 400, corrupt: all}]
  corrupted:
    faults: [{at: 400, corrupt: all}]
  root-lost:
    run.cycles: 7500 # the tree is complete by then
    faults: [{at: 7400, fail: [proc/0]}]
  both:
    faults: [{at: 300, fail: [proc/0]}, {at: 400, corrupt: all}]
sweep:
  topology.rank: 2..6
