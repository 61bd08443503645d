# An election on the node graph rides out a failed switch, and stalls when a host dies
#   tritnet run flood-max --table flood-max
name: Flood-max within and outside its assumptions
topology: {kind: excess, rank: 3}
protocols:
  - {kind: flood-max, order: ascending}
cases:
  healthy:
  switch: {faults: [{at: 50, fail: [switch/001]}]} # the network hides it
  host: {faults: [{at: 50, fail: [proc/3]}]}       # the node's memory dies with it
