// Package sizing chooses the keys of a topology, so that machines of different families have about as many terminals.
//
// spec.go has the settings. choose.go lists the sizes within the limits, and routed.go ranks them by their routes.
// candidate.go measures one size, no further than the rule needs.
package sizing
