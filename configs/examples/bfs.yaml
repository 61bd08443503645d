# A breadth-first tree takes another root when node 0 is lost from the start
#   tritnet run bfs --table bfs
name: Breadth-first search with and without node 0
topology: {kind: excess, rank: 3}
nodes: {layout: simple}
protocols:
  - {kind: bfs} # `root: 0` would stall instead
cases:
  healthy:
  root-lost: {faults: [{at: 0, fail: [proc/0]}]}
