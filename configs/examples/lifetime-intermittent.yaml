# Switches and links that come and go while traffic flows
#   tritnet campaign lifetime-intermittent
#
# The mission is the whole run, warm-up included. To watch one trial, add --replay 0.
name: Intermittent faults
topology: {kind: excess, rank: 2}
nodes: {layout: hybrid, backups: auto, artificial_tunnels: node}
traffic: {load: 0.05}
run: {warmup: 1000, cycles: 9000}
campaign:
  model: lifetime
  mttf: {switch: 10000cycles, link: 20000cycles}
  mttr: {switch: 1000cycles, link: 300cycles}
  trials: 200
