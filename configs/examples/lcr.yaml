# LCR elects a leader on its best, a random and its worst ring
#   tritnet run lcr --table lcr
#
# The 15 nodes send 2n - 1 = 29 identifiers at best and n(n + 1)/2 = 120 at worst.
name: LCR on three rings
topology: {kind: excess, rank: 3}
protocols:
  - {kind: lcr}
sweep:
  protocols.lcr.order: [ascending, random, descending]
