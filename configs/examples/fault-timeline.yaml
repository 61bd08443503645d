# Throughput and latency through a fault and its repair
#   tritnet run fault-timeline --table timeline
#
# Packets are dropped until the routes change, resent, and then take longer ways until the repair.
name: A timeline through a fault
topology: {kind: excess, rank: 4}
nodes: {layout: hybrid, backups: auto, artificial_tunnels: node}
network: {detection_cycles: 200}
traffic: {load: 0.4}
run: {warmup: 500, cycles: 3500, window: 200}
faults:
  - {at: 1000, fail: [switch/0000, switch/01T0, switch/T011, switch/1T01]}
  - {at: 2600, repair: [switch/0000, switch/01T0, switch/T011, switch/1T01]}
