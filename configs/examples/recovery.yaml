# What it costs a machine to recover by itself, beside the ideal bound
#   tritnet run recovery --table recovery
#
# A switch fails. Under `distributed`, the devices agree over the links and then compute their routes,
# which takes longer at each rank and with more links. Detours keep packets moving meanwhile.
name: Recovery by the machine itself
topology: {kind: excess}
traffic: {load: 0.1}
run: {warmup: 500, cycles: 4000}
cases:
  rank-3: {topology.rank: 3, faults: [{at: 1000, fail: [switch/01T]}]}
  rank-5: {topology.rank: 5, faults: [{at: 1000, fail: [switch/0001T]}]}
sweep:
  nodes.layout: [simple, hybrid]
  network.detours: [true, false]
  network.recovery: [distributed, instant]
