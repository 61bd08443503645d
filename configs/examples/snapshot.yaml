# Chandy-Lamport snapshots of a bank add up, money in flight included
#   tritnet run snapshot --table snapshot
#
# The 15 nodes begin with 1,000 each. The network hides the failed switch from them.
name: Snapshots of a running bank
topology: {kind: excess, rank: 3}
protocols:
  - {kind: snapshot, snapshots: 5, period: 1000, balance: 1000}
faults:
  - {at: 2000, fail: [switch/01T]}
sweep:
  seed: 1..5
