// Package broadcast exercises channels. Every node sends numbered messages to all others or to a
// group, and monitors check what the kind of channel promises: integrity, no duplicates, no
// reordering and no loss. The figures count what it does not promise.
package broadcast
