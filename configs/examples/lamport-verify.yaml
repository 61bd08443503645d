# The checker passes Lamport clocks on two nodes, whatever the channels do
#   tritnet verify lamport-verify
name: Lamport clocks, verified
topology: {kind: mesh, size: [2, 1]}
protocols:
  - {kind: lamport-clocks, steps: 3, gap: 0}
sweep:
  protocols.lamport-clocks.channel.kind: [fifo, reordering, lossy, duplicating]
