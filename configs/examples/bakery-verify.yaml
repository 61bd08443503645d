# The checker passes the bakery on two nodes, and breaks it without `choosing`
#   tritnet verify bakery-verify
#
# Tickets have no bound, so the search is bounded by `entries` and `max_garbage`.
name: The bakery, verified
topology: {kind: mesh, size: [2, 1]}
protocols:
  - {kind: bakery, registers: safe, entries: 2, gap: 0}
sweep:
  protocols.bakery.choosing: [true, false]
