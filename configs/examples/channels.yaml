# Every node broadcasts over each kind of channel
#   tritnet run channels --table broadcast
#
# Add `group: [0, 1]` for a multicast.
name: Kinds of channel
protocols:
  - {kind: broadcast, count: 20}
cases:
  fifo: {protocols.broadcast.channel: {kind: fifo}}
  lossy: {protocols.broadcast.channel: {kind: lossy, loss: 0.1}}
  duplicating: {protocols.broadcast.channel: {kind: duplicating, duplication: 0.1}}
  reordering: {protocols.broadcast.channel: {kind: reordering, delay: 100}}
  partitioned: {protocols.broadcast.channel: {kind: partitioned, groups: [[-3, -2, -1]], from: 20, until: 60}}
