# The useful share of a year for a job with checkpoints, and the best interval between them
#   tritnet campaign checkpoints
#   tritnet campaign checkpoints --table intervals
#
# The rates are illustrations, not data. Without a spare, the job stops or crawls until a processor is repaired.
name: A year of a job with checkpoints
topology: {kind: excess, rank: 4}
campaign:
  method: structural
  model: lifetime
  mission: 1y
  mttf: {switch: 500000h, proc: 30000h, vns: 500FIT, link: 50FIT}
  mttr: 24h
  job: {checkpoint: 5min, restart: 10min}   # add `interval: 1h` to fix it
  trials: 2000
cases:
  simple: {nodes.layout: simple}
  switched: {nodes.layout: switched}
  spares: {nodes.layout: switched, nodes.spares: 1}
