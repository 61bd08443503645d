# Latency against load for five networks of similar size
#   tritnet run topologies-latency --table summary
#
# Add --format csv to get a file to plot. Past saturation, latency only tells how long the run was.
name: Latency against load, by topology
topology:                    # each kind reads the keys that it needs
  rank: 4
  size: [9, 9]
nodes: {layout: direct}
cases:
  excess: {topology.kind: excess}
  debruijn-2: {topology.kind: debruijn, topology.radix: 2, topology.rank: 6}
  mesh: {topology.kind: mesh}
  torus: {topology.kind: torus}
  hypercube: {topology.kind: hypercube, topology.rank: 6}
sweep:
  traffic.load: [0.1, 0.2, 0.5, 0.8]
