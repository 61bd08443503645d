# Logical clocks keep the order of cause and effect, even over channels that reorder
#   tritnet run lamport-clocks --table lamport-clocks
#
# largest_clock is the number of events on the longest causal chain.
name: Lamport clocks
protocols:
  - {kind: lamport-clocks, steps: 100, gap: 50}
sweep:
  protocols.lamport-clocks.channel.kind: [fifo, reordering, lossy, duplicating]
