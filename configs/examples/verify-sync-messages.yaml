# The synchronizer's code for messages survives reordering, loss, a restart and corruption
#   tritnet verify verify-sync-messages
#
# The nodes repeat their messages for ever, so the deadlock of the published rules shows as a fair cycle.
name: The synchronizer over messages
topology: {kind: mesh, size: [2, 1]}
protocols:
  - {kind: phase-sync, root: 0, phases: 3, period: 0}
verify: {form: messages, window: 1, channel_faults: 1}
cases:
  reordered: {verify.window: 2}
  restarted: {verify.crashes: 1}
  corrupted: {verify.corrupted_starts: 50}
  published: {verify.crashes: 1, protocols.phase-sync.rules: published}
