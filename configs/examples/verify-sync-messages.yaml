# The synchronizer's code for messages, from empty and corrupted memory, with a lost message
#   tritnet verify verify-sync-messages
#
# The nodes repeat their messages for ever, so the deadlock of the published rules shows as a fair cycle.
name: The synchronizer over messages
topology: {kind: mesh, size: [2, 1]}
protocols:
  - {kind: phase-sync, root: 0, phases: 3}
verify: {form: messages, window: 1, corrupted_starts: 50, channel_faults: 1}
sweep:
  protocols.phase-sync.rules: [published, corrected]
