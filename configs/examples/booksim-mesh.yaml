# An 8 by 8 wormhole mesh, set up to match BookSim 2
#   tritnet run booksim-mesh --table summary
#
# BookSim's latency is one cycle more than the one here.
name: An 8 by 8 mesh as in BookSim
topology: {kind: mesh, size: [8, 8]}
nodes: {layout: direct}
network:
  routing: dimension-order
  switching: wormhole
  virtual_channels: 4
  buffer_flits: 8
  switch_cycles: 4           # routing, channel allocation, switch allocation and traversal
traffic: {packet_flits: 5, include_self: true}
run: {warmup: 4000, cycles: 12000}
sweep:
  traffic.load: [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4]
