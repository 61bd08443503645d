# Reliability and mean time to failure of the four layouts, without repair
#   tritnet campaign lifetime
#
# The rates are illustrations, not data. Every layout sees the same lives in the parts that they share.
# To repair parts within a day, add --set campaign.mttr=24h.
name: Ten years without repair
topology: {kind: excess, rank: 2}
nodes: {backups: auto, artificial_tunnels: node}
campaign:
  method: structural
  model: lifetime
  mission: 10y
  mttf: {switch: 500000h, proc: 300000h, vns: 500FIT, link: 50FIT}
  shape: {proc: 1.5}         # processors wear out; the other lives are exponential
  steps: 5
  trials: 20000
sweep:
  nodes.layout: [simple, switched, switched-advanced, hybrid]
