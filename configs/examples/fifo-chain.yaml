# Two FIFO channels in a row implement one, by a simulation relation
#   tritnet verify fifo-chain
#
# `relation: swapped` joins the two queues in the wrong order, and is caught.
name: Two chained FIFO channels
protocols:
  - {kind: fifo-chain, relation: concatenation, values: 2, capacity: 4}
