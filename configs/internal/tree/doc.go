// Package tree reads YAML into immutable nodes that remember where they were written.
//
// Scalars stay text until a reader asks for a type, so that YAML's own guesses, such as
// 010 being 8, never reach a result. The package knows nothing of the experiment's keys.
package tree
