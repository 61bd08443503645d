# Which layout to build if size costs money, time and faults, and nodes must keep half speed
#   tritnet compare best-layout --table choice
#
# The four values that depend on size are assumptions. They are round numbers that give each port a
# moderate price, and no hardware was measured for them. The table `sensitivity` says how far they can move.
name: The four layouts with hardware that depends on size
topology: {rank: 4}
nodes: {backups: auto, artificial_tunnels: node, replacement: fair}
costs:
  proc_port: 1               # as much as a port of a switch
  crosspoint: 0.1            # a crossbar then costs as much as its ports at 21 of them
network:
  routing: adaptive
  cycles_per_doubling: 1     # a cycle more from 9 ports, two from 17
campaign:
  probability: 0.01
  per_port: 0.1              # ten ports fail as often as the rest of their device
  min_speed: 0.5
cases:
  simple: {nodes.layout: simple}
  switched: {nodes.layout: switched}
  switched-advanced: {nodes.layout: switched-advanced}
  hybrid: {nodes.layout: hybrid}
