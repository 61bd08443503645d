# Seven networks of 64 to 81 switches: degree, distance, connectivity, bisection
#   tritnet inspect topologies --table machine
#
# `excess` and `debruijn-3` are one graph; they differ in how switches form nodes.
# Add --table degrees in its place for the degree distributions.
name: Topologies of similar size
nodes: {layout: direct}      # one processor on each switch, so that only the graphs differ
cases:
  excess: {topology: {kind: excess, rank: 4}}
  debruijn-3: {topology: {kind: debruijn, radix: 3, rank: 4}}
  debruijn-2: {topology: {kind: debruijn, radix: 2, rank: 6}}
  mesh: {topology: {kind: mesh, size: [9, 9]}}
  torus: {topology: {kind: torus, size: [9, 9]}}
  hypercube: {topology: {kind: hypercube, rank: 6}}
  ring: {topology: {kind: ring, size: 81}}
