# Four routings on a dragonfly, under uniform traffic and under the worst permutation
#   tritnet run adversarial --table summary
#
# Load 1 saturates every routing, so compare accepted. Add --set traffic.load=0.1 to compare latency.
# Shortest routes lose most of their throughput under worst. valiant carries about the same under both patterns,
# and ugal does well under both.
name: Routings against adversarial traffic
topology: {kind: dragonfly, size: [4, 2], terminals: 2}
nodes: {layout: direct}
traffic: {load: 1}
sweep:
  traffic.pattern: [uniform, worst]
  network.routing: [tunnel, adaptive, valiant, ugal]
