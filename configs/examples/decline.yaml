# How distances and saturation throughput decline as links between switches fail
#   tritnet campaign decline
#
# Each trial searches for its own saturation load; --table samples lists them.
# Four trials are only a glimpse, so raise campaign.trials for narrow intervals.
# For distances alone, add --set campaign.method=structural --set campaign.trials=10000.
name: Decline of three layouts
topology: {rank: 2}
traffic: {load: saturation}
campaign: {parts: [switch-link], distances: true, trials: 4}
sweep:
  nodes.layout: [direct, switched, hybrid]
  campaign.probability: [0, 0.2, 0.4, 0.6]
