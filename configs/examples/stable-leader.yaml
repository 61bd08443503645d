# A self-stabilizing election after its leader is lost and every node's state is scrambled
#   tritnet run stable-leader --table stable-leader
#
# The served nodes agree on the first of them in the order 0, 1, -1, 2, -2 and so on.
# cycles_to_finish counts from the last disturbance.
name: An election that heals itself
topology: {kind: excess, rank: 3}
nodes: {layout: direct}
protocols:
  - {kind: stable-leader}
run: {warmup: 1000, cycles: 10000}
cases:
  healthy:
  lost:
    faults: [{at: 3000, fail: [proc/0]}]
  lost-and-corrupted:
    faults: [{at: 3000, fail: [proc/0]}, {at: 3100, corrupt: all}]
