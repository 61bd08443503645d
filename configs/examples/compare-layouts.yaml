# Which of the paper's four layouts is best, at ranks 2 to 4
#   tritnet compare compare-layouts
#
# Each rank is a comparison of its own. compare gives every design `backups: auto` and
# `artificial_tunnels: node` unless the file says otherwise.
name: The four layouts at ranks 2 to 4
campaign: {probability: 0.01}
cases:
  simple: {nodes.layout: simple}
  switched: {nodes.layout: switched}
  switched-advanced: {nodes.layout: switched-advanced}
  hybrid: {nodes.layout: hybrid}
sweep:
  topology.rank: 2..4
