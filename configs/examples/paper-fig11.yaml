# Fig. 11: a node's second processor replaces its first
#   tritnet inspect paper-fig11
#
# Node -1 has two codes and so two processors. When one fails, the other serves
# both switches: the node slows from 2P to P, and the machine keeps its shape.
name: Fig. 11, replacement within a node
topology: {kind: excess, rank: 2}
nodes: {layout: simple}
faults:
  - fail: [proc/-1(0)]
