# Correlated faults: which nodes may share a board without making it a single point of failure
#   tritnet campaign shared-boards
#
# A group fails as a whole with its own probability, and its parts can still fail alone.
# Node 3 is backed by proc/1(0), so these two should not share a board. Add --table fatal_sets to see that.
name: Processors that share a board
nodes: {backups: auto, artificial_tunnels: node}
campaign:
  method: structural
  probability: 0.001
  trials: 10000000
cases:
  no-boards:
  with-backup:
    campaign.groups: {board: {parts: [proc/3, proc/1(0)], probability: 0.001}}
  with-stranger:
    campaign.groups: {board: {parts: [proc/3, proc/-1(0)], probability: 0.001}}
