# The parts of the paper's machine, ranked by how much its survival depends on them
#   tritnet campaign weakest-parts --table importance
#
# A part's importance is the chance that it alone decides between survival and failure.
name: The weakest parts of the paper's machine
nodes: {backups: auto, artificial_tunnels: node}
campaign:
  method: structural
  parts: [switch, proc, vns]
  probability: 0.001
  trials: 10000000
