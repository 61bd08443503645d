# Exact counts: how many of all sets of two or three faults each layout does not survive
#   tritnet campaign fatal-sets
#
# Add --table fatal_sets for the smallest fatal sets themselves, each with a scenario for run.
name: Every set of two or three faults
nodes: {backups: auto, artificial_tunnels: node}
campaign:
  method: structural
  model: exhaustive
  parts: [switch, proc, vns]   # add link to let links fail too
sweep:
  nodes.layout: [simple, switched, switched-advanced, hybrid]
  campaign.count: [2, 3]
