# The shortest paths that six links between switches allow, beside the excess graph's
#   tritnet optimize short-paths --out short
#
name: Shorter paths
campaign: {probability: 0.001}
traffic: {load: 0}
optimize: {objective: distance, rewire: true, max_degree: 8, layouts: [hybrid], designs: 1}
sweep:
  topology.rank: [4, 6]
