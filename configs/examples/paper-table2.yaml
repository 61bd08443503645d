# Table 2: nine faults leave all seven nodes served, at 5P out of 9P
#   tritnet run paper-table2
#
# The machine is that of Fig. 15 and the faults are those of Fig. 16.
# `run` emulates it with traffic and the synchronizer; `inspect` only works out who serves whom.
# With --set nodes.artificial_tunnels=none, nodes -3, 0 and 2 are lost.
name: Table 2, the restored system
topology: {kind: excess, rank: 2}
nodes:
  layout: hybrid
  artificial_tunnels: node
  backups:                   # the same as `auto` at this rank
    3: [proc/1(0)]
    -2: [proc/1(1)]
    2: [proc/-1(0)]
    -3: [proc/-1(1)]
    0: [proc/3, proc/-3]
traffic: {load: 0.05}
protocols:
  - {kind: phase-sync}
faults:
  - fail: [proc/3, proc/2, proc/-1(1), proc/-2, switch/10, switch/00, switch/TT, switch/T1, vns/1]
