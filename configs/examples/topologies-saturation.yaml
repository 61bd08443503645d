# The highest load that five networks of similar size sustain
#   tritnet run topologies-saturation
#
# This takes a few seconds, as each search is many runs; --table saturation lists them.
# Add --sweep traffic.pattern=uniform,complement,permutation to compare patterns too.
name: Saturation of topologies of similar size
nodes: {layout: direct}
traffic: {load: saturation}
run: {warmup: 1000, cycles: 4000}
cases:
  excess: {topology: {kind: excess, rank: 4}}
  debruijn-2: {topology: {kind: debruijn, radix: 2, rank: 6}}
  mesh: {topology: {kind: mesh, size: [9, 9]}}
  torus: {topology: {kind: torus, size: [9, 9]}}
  hypercube: {topology: {kind: hypercube, rank: 6}}
