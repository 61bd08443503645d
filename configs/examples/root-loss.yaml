# The synchronizer loses its root, elects another, and takes the first back when it returns
#   tritnet run root-loss --table phase-sync
#
# With one processor a node and no backups, node 0 is lost with proc/0.
# stabilization_cycles counts from the last fault or repair, and includes the election.
name: A synchronizer outlives its root
topology: {kind: excess, rank: 3}
nodes: {layout: direct}
protocols:
  - {kind: phase-sync}
run: {warmup: 1000, cycles: 20000}
faults:
  - {at: 5000, fail: [proc/0]}
cases:
  elected:
  returned:
    faults: [{at: 5000, fail: [proc/0]}, {at: 12000, repair: [proc/0]}]
  fixed: {protocols.phase-sync.root: 0} # the paper's fixed root, which stalls
