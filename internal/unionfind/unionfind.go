// Package unionfind finds the sets of a forest that is a slice of parents, in which a root is its own parent.
package unionfind

// Root returns the root of an item's set, and halves the path there.
func Root[T ~int | ~int32](parent []T, item T) T {
	for parent[item] != item {
		parent[item] = parent[parent[item]]
		item = parent[item]
	}
	return item
}
