# Hirschberg-Sinclair elects a leader in O(n log n) messages
#   tritnet run hirschberg-sinclair --table hirschberg-sinclair
#
# Ranks 2 to 5 have 7, 15, 31 and 63 nodes. The bound is 8n(1 + ceil(log2 n)) identifier messages.
name: Hirschberg-Sinclair against machine size
protocols:
  - {kind: hirschberg-sinclair, order: random}
sweep:
  topology.rank: 2..5
