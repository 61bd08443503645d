# How reliable a VNS must be for the layouts that have one to win
#   tritnet compare compare-vns-rate --table designs
name: Three layouts as the VNS fails more often
traffic: {load: 0}           # skips latency and saturation, which do not depend on the rate
campaign:
  probability: {switch: 0.01, proc: 0.01, link: 0.01}
cases:
  simple: {nodes.layout: simple}
  switched-advanced: {nodes.layout: switched-advanced}
  hybrid: {nodes.layout: hybrid}
sweep:
  campaign.probability.vns: [0, 0.001, 0.003, 0.005, 0.007, 0.009, 0.012, 0.015, 0.02]
