# A ring deadlocks without avoidance, and shows its cycle of channels
#   tritnet run deadlock
#
# Each packet holds a channel and waits for the next one round the ring.
name: A deadlock and its cure
topology: {kind: ring, size: 8}
nodes: {layout: direct}
network: {routing: dimension-order, switching: wormhole, buffer_flits: 4}
traffic: {load: 0.3, packet_flits: 16}
cases:
  unprotected: {network.deadlock_avoidance: none, network.virtual_channels: 1}
  protected: {network.deadlock_avoidance: auto, network.virtual_channels: 2}
