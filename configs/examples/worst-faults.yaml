# The faults that do most harm: what two or three well-placed faults leave of each layout
#   tritnet campaign worst-faults
#
# Give a row's scenario to run with --set, or add --set campaign.method=emulate to emulate every row.
name: The worst sets of faults
nodes: {backups: auto, artificial_tunnels: node}
campaign:
  method: structural
  model: worst
  parts: [switch, proc, vns]   # add link to let links fail too
sweep:
  nodes.layout: [simple, hybrid]
  campaign.count: [2, 3]
