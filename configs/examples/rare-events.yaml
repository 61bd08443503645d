# Failure probabilities down to one in a billion and below, each to within 10%
#   tritnet campaign rare-events
#
# Trials are used where they are quick, and the likely fatal sets where they would never see a failure.
name: Rare failures at rank 4
topology: {rank: 4}
nodes: {backups: auto, artificial_tunnels: node}
campaign:
  method: structural
  precision: 0.1
sweep:
  nodes.layout: [switched, hybrid]
  campaign.probability: [0.01, 0.0001, 0.000001]
