# Table 1: the four layouts of a virtual node, counted from their wiring
#   tritnet inspect paper-table1 --table wiring
#
# Nodes -1 and 1 have N = K = 2, and the others N = K = 1.
# Leave out --table to see the size and cost of each whole machine too.
name: Table 1, the layouts compared
topology: {kind: excess, rank: 2}
sweep:
  nodes.layout: [simple, switched, switched-advanced, hybrid]
