# The synchronizer's published rules deadlock on two nodes, and the corrected ones do not
#   tritnet verify verify-sync
#
# The search starts from every configuration, so a deadlock takes no step to reach.
name: The synchronizer on two nodes
topology: {kind: mesh, size: [2, 1]}
protocols:
  - {kind: phase-sync, root: 0}
sweep:
  protocols.phase-sync.rules: [published, corrected]
