package notation

import (
	"iter"
	"math"
	"strings"
)

// Nearest returns the choice that the fewest edits turn text into, ignoring letter case.
// Completing an abbreviation counts as an edit and a half. A tie goes to the first choice.
// Only the first 64 bytes of text count, which bounds the time per choice.
func Nearest(text string, choices iter.Seq[string]) string {
	choice, _ := nearest(text, choices)
	return choice
}

// NearMiss is Nearest for a suggestion. It returns "" unless text may be a slip for that choice:
// a start of it, or the whole or a start with at most one slip in three letters.
func NearMiss(text string, choices iter.Seq[string]) string {
	choice, halves := nearest(text, choices)
	isStart := halves == 3 && len(text) > 1
	if !isStart && 3*halves > 2*len(text) {
		return ""
	}
	return choice
}

// Suggest returns "; did you mean CHOICE?" for a near miss, and else "".
func Suggest(text string, choices iter.Seq[string]) string {
	if choice := NearMiss(text, choices); choice != "" {
		return "; did you mean " + choice + "?"
	}
	return ""
}

func nearest(text string, choices iter.Seq[string]) (best string, fewest int) {
	text = strings.ToUpper(text[:min(len(text), 64)])
	rows := make([]int, 3*(len(text)+1))
	fewest = math.MaxInt32
	for choice := range choices {
		if n := halfEdits(text, strings.ToUpper(choice), rows); n < fewest {
			best, fewest = choice, n
		}
	}
	return best, fewest
}

// halfEdits returns twice the edit distance from a to b or, if it is less, 3 more than twice that to a start of b.
// Swapping two neighbours is one edit. Rows is scratch space for 3*(len(a)+1) values.
func halfEdits(a, b string, rows []int) int {
	size := len(a) + 1
	older, last, row := rows[:size], rows[size:2*size], rows[2*size:]
	for i := range row {
		row[i] = i
	}
	toStart := len(a) + len(b)
	for j := range len(b) {
		older, last, row = last, row, older
		row[0] = j + 1
		for i := range len(a) {
			edits := last[i]
			if a[i] != b[j] {
				edits++
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				edits = min(edits, older[i-1]+1)
			}
			row[i+1] = min(edits, row[i]+1, last[i+1]+1)
		}
		toStart = min(toStart, row[len(a)])
	}
	return min(2*row[len(a)], 2*toStart+3)
}
