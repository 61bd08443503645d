// Package lists holds the few functions on slices that the package slices lacks.
package lists

import "slices"

// Map returns what convert makes of each item. The result is never nil.
func Map[A, B any](items []A, convert func(A) B) []B {
	converted := make([]B, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns the items that pass a test in a new slice, which is nil if none does.
func Filter[S ~[]T, T any](items S, keep func(T) bool) (kept S) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Strings converts words of a named type.
func Strings[T ~string](words []T) []string {
	return Map(words, func(word T) string { return string(word) })
}

// Spread returns at most n items, evenly spaced from the first to the last.
func Spread[S ~[]T, T any](items S, n int) S {
	if len(items) <= n {
		return items
	}
	picked := make(S, n)
	for i := range picked {
		picked[i] = items[(i*(len(items)-1)+(n-1)/2)/max(n-1, 1)]
	}
	return picked
}

// Without returns a copy of the items that leaves some out.
func Without[T comparable](items []T, drop ...T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(drop, item) })
}
