# Every key with its default, to copy and edit
#   tritnet run starter
#
# Save a copy with: tritnet examples starter > my.yaml
# Commented keys are examples. Any key may be left out.
name: ""                     # a title
seed: 1
# To have the sizes of the topology chosen, leave them out and add sizing: {terminals: 250, max_ports: 64}.
topology:
  kind: excess               # excess | debruijn | mesh | torus | hypercube | ring | file | kautz
                             # | generalized-debruijn | fat-tree | dragonfly | slim-fly | hyperx | random-regular
  rank: 2                    # excess, debruijn, hypercube, kautz and fat-tree only
  # digits: [-1, 0, 1]       # excess only: the alphabet of the codes
  # base: 2                  # excess only: a code's number is read in this base
  # radix: 2                 # required by debruijn, kautz, generalized-debruijn, fat-tree and slim-fly
  # size: [8, 8]             # mesh, torus and hyperx; one number for ring; [a, h] for dragonfly
  # switches: 100            # generalized-debruijn and random-regular
  # degree: 6                # random-regular only
  # terminals: 1             # nodes at each switch that has any; by default radix in a fat-tree
  # path: graph.edges        # file only; relative to this file
  # format: edges            # edges | dot | graphml | anynet | gml | metis | adjacency | adjlist; by default from the extension
  # weights: ignore          # delay | ignore
  # directed: false          # read an arc with no reverse as a two-way link
nodes:
  layout: hybrid             # direct | simple | switched | switched-advanced | hybrid
  # vns: 2                   # per node; by default 2 in switched-advanced, otherwise 1
  spares: 0                  # processors per node beyond one for each switch
  virtualize: all            # all | conflicting (nodes with a single code stay direct)
  inner_links: false
  inner_network: false
  # pool: 4                  # in place of tunnels and backups: small nodes share this many switches and processors
  artificial_tunnels: none   # none | switch | node
  # tunnel_pairs: [[2, -2]]  # needs artificial_tunnels; by default derived from the graph
  backups: none              # none | auto | a map such as {3: [proc/1(0)], 0: [proc/3, proc/-3]}
  replacement: give-away     # give-away | share | fair | none
  # overrides: {-1: {layout: simple, spares: 2}}
costs:                       # in any one unit
  link: 1
  port: 1                    # per port of a switch, a VNS or an inner network
  vns: 4
  inner: 4
  switch: 10
  proc: 20
  proc_port: 0               # per port of a processor
  crosspoint: 0              # per pair of ports of a switch, a VNS or an inner network
network:
  routing: tunnel            # or another, such as shortcut, no-tunnel or shift
  deadlock_avoidance: auto   # auto | none
  delivery: balanced         # balanced | nearest
  switching: cut-through     # cut-through | wormhole | store-and-forward
  # router: classic          # classic | ideal; wormhole only
  virtual_channels: 4
  buffer_flits: 16           # per virtual channel
  flit_bytes: 16             # what a flit carries of a workload's message
  link_cycles: 1
  switch_cycles: 2
  vns_cycles: 1
  inner_cycles: 1
  processor_cycles: 10       # in a processor that relays
  cycles_per_doubling: 0     # more in a crossbar past 8 ports, again past 16, and so on
  flit_error_rate: 0         # per flit and link; the link sends the packet again
  detection_cycles: 32       # until neighbours notice a fault
  retry_cycles: 256          # the least until a dropped packet is sent again
  recovery: distributed      # distributed (the devices recover by themselves) | instant (the ideal bound)
  detours: true              # a device steers round a fault as soon as it notices it
  # route_cycles: 500        # for a device to compute its routes; by default one for each link of the machine
  # lease_cycles: 1000       # a processor serves on without word of a quorum; by default at least route_cycles
traffic:
  pattern: uniform           # uniform | hotspot | transpose | complement | permutation | neighbour | trace
  load: 0.1                  # flits per terminal per cycle; 0 for none; or saturation, to search for it
  packet_flits: 5            # or a mix, such as [1, 5], or {1: 3, 5: 1} with weights
  include_self: false
  # hotspots: [0]            # hotspot only: these nodes
  # hotspot_share: 0.1       # get this share of all packets
  # burst_cycles: 100        # the mean length of a burst; by default there are none
  # burst_load: 1            # the load within a burst
  # trace: packets.csv       # trace only, in place of load and include_self; relative to this file
# workload:                  # a job; the run then lasts until it ends, and traffic.load defaults to 0
#   kind: all-reduce         # all-reduce | all-to-all | all-gather | broadcast | stencil | goal
#   algorithm: ring          # ring | recursive-doubling; all-reduce and all-gather only
#   bytes: 65536
#   ranks: 8                 # by default one for each terminal
#   iterations: 1
#   compute_cycles: 0        # per iteration, at speed P
#   placement: linear        # linear | random
#   checkpoint: {every: 10, cycles: 500}
# protocols:
#   - {kind: phase-sync, phases: 4, rules: corrected}
run:
  warmup: 1000
  cycles: 10000              # measured, after the warm-up
  # window: 100              # cycles per row of the timeline
  # settle: 100000           # the most that a trial runs on to recover; by default 50,000 and time for new routes
# faults:                    # `at` counts from cycle 0
#   - {at: 2000, fail: [proc/3, switch/00, vns/1, switch/TT~switch/0T]}
#   - {at: 6000, repair: [switch/00]}
#   - {at: 7000, corrupt: all}
campaign:
  method: emulate            # emulate | structural (service alone, millions of trials a second)
  model: probability         # or another, such as count or lifetime
  parts: [switch, proc, vns, inner, link]   # also switch-link and node-link, the two halves of link
  probability: 0.01          # or per kind, such as {switch: 0.01, link: 0.001}
  # per_port: 0.05           # the share of a device's chance or rate that each port adds
  # count: 3                 # in place of probability, under count, exhaustive and worst
  # mission: 10y             # lifetime: s, min, h, d or y if structural, `cycles` if emulated
  # mttf: {switch: 500000h, link: 50FIT}
  # mttr: {switch: 24h}      # kinds left out are never repaired
  # crews: 2                 # repairs at one time; by default no limit
  # shape: {switch: 1.5}     # Weibull
  # steps: 10                # rows of the lifetime table
  # job: {checkpoint: 5min, restart: 10min}   # its useful share of a structural mission
  # groups:                  # parts that fail together
  #   board: {parts: [node/1, switch/00], probability: 0.001}
  min_speed: 0               # the least share of its demand that every node must get, such as 0.5
  distances: false           # true adds the table decline; so does traffic.load: saturation
  strike: auto               # auto | during | start | a cycle
  corrupt: 0                 # chance per node and trial that its protocol state is scrambled
  trials: 1000
  # precision: 0.1           # in place of trials: the relative error of failure_probability
  # max_trials: 1000000      # the most that a precision may take
verify:
  subject: protocols         # protocols | recovery
  # faults: 1                # of the recovery: the most parts that fail in one execution
  # repairs: 0               # and the most that work again
  # lease: true              # false shows what leases prevent
  scheduler: central         # central | distributed | synchronous
  fairness: weak             # weak | none
  max_states: 25000000       # past this, the search is incomplete
  max_megabytes: 512         # likewise, for a search over messages
  queue: 16                  # the most messages in one channel
  channel_faults: 1          # the most messages that are lost or repeated in one execution
  crashes: 0                 # the most times that nodes restart empty in one execution
  form: shared-memory        # shared-memory | messages, for phase-sync and stable-leader
  window: 2                  # their messages in one channel; any more are lost
  corrupted_starts: 0        # their corrupted states to start from, over messages
optimize:
  objective: failure         # failure | performance | distance
  rewire: false              # choose the links between switches too
  # budget: 450              # the highest cost; without it, the whole front
  # max_degree: 9            # the most links at one switch
  # max_proc_degree: 3       # at one processor
  # max_vns_degree: 10       # at one VNS
  # max_distance: 2.83       # the mean, in hops between switches
  layouts: [direct, simple, switched, switched-advanced, hybrid]
  max_vns: 3                 # these four are per node
  max_spares: 2
  max_backups: 8
  max_tunnels: 7
  tunnels: [switch, node]    # the kinds to choose from
  effort: 1                  # scales the steps of the search
  designs: 6                 # the most that it reports
# cases:                     # named designs, each a change to this file
#   lean: {nodes.layout: simple, nodes.spares: 1}
#   plain: {topology: {kind: debruijn, radix: 3, rank: 2}}   # a map replaces its section
# sweep:                     # every combination, for every case
#   traffic.load: [0.1, 0.2]
#   seed: 1..3
