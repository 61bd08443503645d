// Package tree is what the algorithms that build trees share: link weights, the choice of a root,
// and the monitors of rooted trees.
package tree
