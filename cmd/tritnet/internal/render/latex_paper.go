package render

import (
	"bufio"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// narrowestHeading keeps the heading of a column of short figures from taking a line for each word.
const narrowestHeading = 11

// parameters turns the keys that decide a size into a list such as "rank 4, terminals 2".
var parameters = strings.NewReplacer(" topology.", ", ", "topology.", "", "=", " ")

// writePaperTable writes a narrowed table as one tabular, for the author's own float and caption.
func writePaperTable(w *bufio.Writer, aside io.Writer, r Result) error {
	t := r.Tables[0]
	columns := spellChosen(t)
	if at := slices.IndexFunc(columns, func(c column) bool { return c.heading == table.Chosen.Name }); at >= 0 {
		columns[at].cells = lists.Map(columns[at].cells, parameters.Replace)
	}
	setPaperHeadings(columns, Readables(t), r.known)
	wrapText(columns, latexWidth)
	body := tabulars(columns, math.MaxInt32)[0]
	warning := ""
	if r.Partial != "" {
		warning = `\textbf{` + latexText(Printable(r.Warning())) + "}\\par\n"
	}
	put(w, "% \\input this within a table environment, in a document that loads booktabs. With graphicx, it shrinks to fit.\n")
	if strings.Contains(body, `{\scriptsize`) {
		put(w, "% ", latexBrackets, "\n")
	}
	if strings.Contains(warning+body, `\tritnetchar`) {
		put(w, latexChar)
	}
	put(w, "{\\par\\smallskip\\centering\\footnotesize\\setlength\\tabcolsep{4pt}%\n", warning, "\\sbox0{%\n", body, "}%\n", latexShrink, "\n\\usebox0\\par}\n")
	if notes := table.NotesTable.In(r.Tables); notes != nil && notes != t {
		return writeAside(aside, notes)
	}
	return nil
}

// setPaperHeadings wraps each heading to about the width of its cells, and lets all end on the same line.
func setPaperHeadings(columns []column, readables []Readable, known Definitions) {
	var taken []string
	lines := 0
	for i, c := range readables {
		d := known[c.Name]
		d.Name = c.Name
		words, unit := paperHeading(d)
		if slices.Contains(taken, words+string(unit)) {
			words = c.Name
		}
		taken = append(taken, words+string(unit))
		room := max(min(columns[i].cellWidth(), narrowestText), longestWord(words), narrowestHeading, len(unit))
		columns[i].heading = wrap(Printable(words), room)
		if unit != "" {
			columns[i].heading += "\n(" + Printable(string(unit)) + ")"
		}
		lines = max(lines, strings.Count(columns[i].heading, "\n"))
	}
	for i, c := range columns {
		columns[i].heading = strings.Repeat("\n", lines-strings.Count(c.heading, "\n")) + c.heading
	}
}
