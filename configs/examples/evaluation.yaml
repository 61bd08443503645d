# The eight machines of the guide's paper, at the same terminals, ports and budget
#   tritnet inspect evaluation --table sizing
#
# docs/evaluation/make.sh adds traffic, a job and faults to these, and makes every table and figure.
name: Excess de Bruijn against six baselines
sizing: {terminals: 162, max_ports: 20, max_cost: 7300}
nodes: {layout: hybrid, backups: auto, artificial_tunnels: node}
network:
  routing: ugal       # so that no family is held to its shortest routes
  route_cycles: 1000  # by default it grows with the links, and the sparsest machine would recover first
run: {warmup: 500, cycles: 2000}
cases:
  Excess: {topology.kind: excess}
  Excess base 3: {topology.kind: excess, topology.base: 3}  # the same graph, with as many nodes as its rivals
  Fat tree: {topology.kind: fat-tree}
  Dragonfly: {topology.kind: dragonfly}
  Slim Fly: {topology.kind: slim-fly}
  HyperX: {topology.kind: hyperx}
  Torus: {topology.kind: torus}
  Random: {topology.kind: random-regular}
