// Package lcr is the leader election of Le Lann, Chang and Roberts on a one-way ring.
//
// Each identifier travels until it meets a greater one, so only the greatest comes home. That takes
// from 2n-1 to n(n+1)/2 messages, and n more to announce the leader.
package lcr
