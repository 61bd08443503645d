# The four layouts when broken links force traffic through tunnels
#   tritnet compare compare-tunnels --table designs
#
# These are the faults of the paper's Fig. 6: switches TT and 0T keep only the link between them.
# In `simple`, processors relay what crosses the gap. The random faults come on top.
name: The four layouts with two switches cut off
topology: {rank: 2}
faults:
  - fail:
      - switch/TT~switch/T0
      - switch/TT~switch/T1
      - switch/TT~switch/1T
      - switch/0T~switch/T0
      - switch/0T~switch/T1
      - switch/0T~switch/00
      - switch/0T~switch/10
cases:
  simple: {nodes.layout: simple}
  switched: {nodes.layout: switched}
  switched-advanced: {nodes.layout: switched-advanced}
  hybrid: {nodes.layout: hybrid}
