# A weakly fair scheduler can keep the synchronizer from converging on a path of four
#   tritnet verify verify-sync-cycle
#
# Under `scheduler: synchronous` it always converges.
name: The synchronizer on a path of four
topology: {kind: mesh, size: [4, 1]}
protocols:
  - {kind: phase-sync, root: 0, rules: corrected}
verify: {scheduler: central, fairness: weak}
