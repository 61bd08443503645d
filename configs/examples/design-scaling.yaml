# What the search finds at each rank for the cost of hybrid, beside the five standard layouts
#   tritnet optimize design-scaling --case 3 --out scaling
#
# Without --case it covers ranks 2 to 8, which takes a minute.
name: Designs by rank
campaign: {probability: 0.001}
traffic: {load: 0}           # emulating the large ranks would take far longer than searching
optimize: {designs: 1}
cases:
  2: {topology.rank: 2, optimize.budget: 448}
  3: {topology.rank: 3, optimize.budget: 1315}
  4: {topology.rank: 4, optimize.budget: 3870}
  5: {topology.rank: 5, optimize.budget: 11457}
  6: {topology.rank: 6, optimize.budget: 34076}
  7: {topology.rank: 7, optimize.budget: 101663}
  8: {topology.rank: 8, optimize.budget: 303898}
