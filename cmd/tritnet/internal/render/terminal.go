package render

import (
	"bufio"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/tritnet/tritnet/internal/lists"
)

func writeTerminal(w *bufio.Writer, r Result) error {
	var blocks []string
	head := ""
	for _, line := range []string{r.Warning(), r.Title, strings.Join(r.Settings, ", ")} {
		if line != "" {
			head += wrap(Printable(line), Width) + "\n"
		}
	}
	if head != "" {
		blocks = append(blocks, head)
	}
	tables, more := r.brief()
	for _, t := range tables {
		var parts [][]column
		if r.Columns != nil && t.Name == r.Only {
			parts = fit(spellChosen(t), Width)
		} else {
			parts = layOut(t, false, Width)
		}
		for i, part := range parts {
			drawn, err := draw(part)
			if err != nil {
				return err
			}
			blocks = append(blocks, Printable(t.Name)+unlessFirst(i, " (continued)")+"\n"+drawn)
		}
	}
	if more != "" {
		blocks = append(blocks, wrap(more, Width)+"\n")
	}
	put(w, strings.Join(blocks, "\n"))
	return nil
}

// draw lays out columns that already fit. It draws into a string because the library hides write errors.
func draw(columns []column) (string, error) {
	headings := make([]string, len(columns))
	align := make(tw.Alignment, len(columns))
	for i, c := range columns {
		headings[i], align[i] = c.heading, tw.AlignRight
		if c.text {
			align[i] = tw.AlignLeft
		}
	}
	var b strings.Builder
	t := tablewriter.NewTable(&b,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbolCustom("plain").WithRow("-"),
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		})),
		tablewriter.WithHeaderAutoFormat(tw.Off), // or p99 becomes P 99
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithEastAsian(tw.Off), // the locale must not reach the output
		tablewriter.WithAlignment(align),
	)
	t.Header(headings)
	for row := range columns[0].cells {
		cells := lists.Map(columns, func(c column) string { return c.cells[row] })
		if err := t.Append(cells); err != nil {
			return "", err
		}
	}
	if err := t.Render(); err != nil {
		return "", err
	}
	return trimLines(b.String()), nil
}
