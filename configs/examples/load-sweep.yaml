# Latency against load, up to saturation, for two designs
#   tritnet run load-sweep --table summary
#
# Every case runs at every swept value. Add --format csv to get a file to plot.
name: Latency against load
topology: {kind: excess, rank: 4}
run: {warmup: 1000, cycles: 5000}
cases:
  direct: {nodes.layout: direct}
  hybrid: {nodes.layout: hybrid}
sweep:
  traffic.load: [0.1, 0.3, 0.5, 0.7, 0.9, 1]
