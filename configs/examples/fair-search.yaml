# The search on equal terms: no more cost, ports or distance than hybrid has, and every node at half speed
#   tritnet optimize fair-search --out fair
#
name: Design search on equal terms
topology: {rank: 4}
nodes: {replacement: fair}
campaign: {probability: 0.001, min_speed: 0.5}
optimize:
  rewire: true               # it chooses the links between switches too
  budget: 3870
  max_degree: 8              # links at a switch, a processor and a VNS
  max_proc_degree: 3
  max_vns_degree: 10
  max_distance: 2.83         # the mean, in hops between switches
