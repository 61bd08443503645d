# The echo algorithm builds a spanning tree, whose shape depends on the traffic
#   tritnet run spanning-tree --table spanning-tree
#
# Each of the 49 links carries one message each way.
name: A spanning tree under load
topology: {kind: excess, rank: 3}
protocols:
  - {kind: spanning-tree, start: 1000} # once the network has filled
sweep:
  traffic.load: [0, 0.3, 0.6]
