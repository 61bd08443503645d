# Fig. 6: a packet leaves two cut-off switches by a quantum tunnel
#   tritnet route paper-fig6 --from=-3 --to=2
#
# Switches TT and 0T keep only the link between them. Codes 0T and T1 both mean -1,
# so a processor of node -1 carries the packet over to T1. It takes 28 cycles.
# Add --set network.routing=no-tunnel to see that there is no other way.
name: Fig. 6, a quantum tunnel
topology: {kind: excess, rank: 2}
nodes: {layout: simple}
faults:
  - fail:
      - switch/TT~switch/T0
      - switch/TT~switch/T1
      - switch/TT~switch/1T
      - switch/0T~switch/T0
      - switch/0T~switch/T1
      - switch/0T~switch/00
      - switch/0T~switch/10
