# Peterson's algorithm elects a leader in O(n log n) messages on a one-way ring
#   tritnet run peterson --table peterson
#
# Ranks 2 to 5 have 7, 15, 31 and 63 nodes. The bound is 2n floor(log2 n) + n identifier messages.
name: Peterson against machine size
protocols:
  - {kind: peterson, order: random}
sweep:
  topology.rank: 2..5
