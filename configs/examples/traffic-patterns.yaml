# Standard patterns, bursts and mixed sizes at one load
#   tritnet run traffic-patterns --table summary
#
# Add --set traffic.load=saturation to find the most that the machine carries of each.
name: Traffic patterns
topology: {kind: debruijn, radix: 2, rank: 6}
nodes: {layout: direct}
traffic:
  load: 0.15
  include_self: true         # or the diagonal of transpose would offer nothing
cases:
  uniform:
  hotspot: {traffic.pattern: hotspot, traffic.hotspots: [0, 21], traffic.hotspot_share: 0.1}
  transpose: {traffic.pattern: transpose}
  complement: {traffic.pattern: complement}
  permutation: {traffic.pattern: permutation}
  neighbour: {traffic.pattern: neighbour}
  bursty: {traffic.burst_cycles: 100, traffic.burst_load: 1}
  mixed-sizes: {traffic.packet_flits: {1: 3, 16: 1}}   # three short packets for each long one
