# The most dependable rank 4 machine for the cost of hybrid with backups and tunnels, with any number of ports
#   tritnet optimize design-search --out best
#
name: Design search at rank 4
topology: {rank: 4}
campaign: {probability: 0.001}
optimize:
  budget: 3870               # null traces the whole front
  objective: failure         # or performance
  # max_degree: 9            # links at one switch
