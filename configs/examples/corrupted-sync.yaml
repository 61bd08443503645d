# The synchronizer heals after the state of every node is scrambled
#   tritnet run corrupted-sync --table phase-sync
#
# stabilization_cycles counts from the corruption. After that, no breach is allowed.
name: A corrupted synchronizer
topology: {kind: excess, rank: 3}
protocols:
  - {kind: phase-sync, phases: 4, rules: corrected}
run: {warmup: 1000, cycles: 20000}
faults:
  - {at: 5000, corrupt: all} # or a list of nodes, such as [0, -3]
sweep:
  seed: 1..5                 # each seed scrambles differently
