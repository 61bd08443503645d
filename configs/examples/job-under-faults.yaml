# Which layout finishes an iterative job soonest when 1% of the parts fail
#   tritnet compare job-under-faults
#
# Each of 27 ranks computes, and then exchanges a halo with its four neighbours. The faults strike
# while the job runs. Read the table `workload`; with --out, the report plots the distributions.
name: A stencil with checkpoints, when 1% of the parts fail
topology: {rank: 3}
workload:
  kind: stencil
  bytes: 512
  iterations: 12
  compute_cycles: 2000
  checkpoint: {every: 3, cycles: 200}
campaign: {probability: 0.01, trials: 200}
cases:
  simple: {nodes.layout: simple}
  switched: {nodes.layout: switched}
  switched-advanced: {nodes.layout: switched-advanced}
  hybrid: {nodes.layout: hybrid}
