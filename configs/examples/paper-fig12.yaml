# Fig. 12: a node gives a processor away to a node that has lost its only one
#   tritnet inspect paper-fig12
#
# Node -1 can spare proc/-1(1), so that processor becomes node -3. Both nodes run at P.
# With --set nodes.replacement=share it serves both nodes at P/2 instead.
name: Fig. 12, a shared processor
topology: {kind: excess, rank: 2}
nodes:
  layout: simple
  backups: {-3: [proc/-1(1)]}
  replacement: give-away
faults:
  - fail: [proc/-3]
