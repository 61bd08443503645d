# Cut-through, wormhole and store-and-forward on one machine
#   tritnet run switching --table summary
#
# Store-and-forward pays for the packet's length at every hop; the others pay for it once.
name: Three kinds of switching
topology: {kind: excess, rank: 3}
traffic: {packet_flits: 8}
sweep:
  network.switching: [cut-through, wormhole, store-and-forward]
  traffic.load: [0.05, 0.3, 0.5]
