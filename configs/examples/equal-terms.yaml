# Excess de Bruijn beside eight other families, at the same terminals, ports and budget
#   tritnet compare equal-terms
#
# The budget lets every family buy links for about full rate, so they differ in cost. Lower it to see which must do with fewer.
# The table sizing says what was chosen for each family.
# In base 2, codes share nodes, so excess has far fewer to keep served. The control in base 3 has one node for each terminal, like the rivals.
name: Nine families on equal terms
sizing: {terminals: 250, max_ports: 36, max_cost: 14000}
traffic: {load: 0.05}
run: {warmup: 500, cycles: 2000}
campaign: {probability: 0.0001, trials: 100000}
cases:
  excess: {topology.kind: excess}
  excess-base-3: {topology.kind: excess, topology.base: 3}
  kautz: {topology.kind: kautz}
  gen-debruijn: {topology.kind: generalized-debruijn}
  fat-tree: {topology.kind: fat-tree}
  dragonfly: {topology.kind: dragonfly}
  slim-fly: {topology.kind: slim-fly}
  hyperx: {topology.kind: hyperx}
  random: {topology.kind: random-regular}
  torus: {topology.kind: torus}
