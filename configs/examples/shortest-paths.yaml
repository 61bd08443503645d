# Shortest paths from node 0, with unit and with random link weights
#   tritnet run shortest-paths --table shortest-paths
name: Shortest paths
topology: {kind: excess, rank: 3}
protocols:
  - {kind: shortest-paths}
sweep:
  protocols.shortest-paths.weights: [unit, random]
