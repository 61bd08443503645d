# The checker passes snapshots over FIFO channels, and breaks them over reordering ones
#   tritnet verify snapshot-verify
#
# In the counterexample a transfer overtakes a marker, so the same money counts twice.
name: Snapshots, verified
topology: {kind: mesh, size: [2, 1]}
protocols:
  - {kind: snapshot, snapshots: 1, transfers: 2, period: 0, gap: 0}
sweep:
  protocols.snapshot.channel.kind: [fifo, reordering]
