# The bakery algorithm keeps mutual exclusion over safe, regular and atomic registers
#   tritnet run bakery --table bakery
#
# Only safe registers garble a read that overlaps a write.
name: The bakery algorithm
protocols:
  - {kind: bakery, entries: 4, write_cycles: 40, critical_cycles: 100}
sweep:
  protocols.bakery.registers: [safe, regular, atomic]
