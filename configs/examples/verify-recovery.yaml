# The recovery never runs a node twice under two faults, unless its leases are removed
#   tritnet verify verify-recovery
#
# Two switches and two processors, of which proc/0 can stand in for proc/1.
name: The recovery with and without leases
topology: {kind: mesh, size: [2, 1]}
nodes: {layout: simple, backups: {1: [proc/0]}}
verify: {subject: recovery, faults: 2}
sweep:
  verify.lease: [true, false]
