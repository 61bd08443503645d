# Parts fail in the middle of a run and are repaired
#   tritnet run fail-and-repair
#
# The recovery table tells how long detection, rerouting and resending took.
# Add --table timeline to follow throughput and latency through the events.
name: A fault and its repair
topology: {kind: excess, rank: 3}
nodes: {layout: hybrid, backups: auto, artificial_tunnels: node}
traffic: {load: 0.2}
protocols:
  - {kind: phase-sync}
run: {warmup: 1000, cycles: 12000}
faults:                      # `at` counts from cycle 0, so it includes the warm-up
  - {at: 3000, fail: [switch/000, switch/0T1]}
  - {at: 6000, fail: [proc/7]}
  - {at: 9000, repair: [switch/000, switch/0T1, proc/7]}
