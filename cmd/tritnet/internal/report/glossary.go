package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
)

// explanation is the meaning that some columns are declared with. It may read only with all of their names.
type explanation struct {
	Names, Meaning string
	Hidden         bool // as all of its columns are
}

var markdownLink = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)

// plainText takes the Markdown out of a declaration.
func plainText(meaning string) string {
	return render.Printable(strings.ReplaceAll(markdownLink.ReplaceAllString(meaning, "$1"), "`", ""))
}

// explain gives the table its glossary, and each column its line of it.
func (p *pageTable) explain(columns []render.Readable, known render.Definitions) {
	lines := slices.Repeat([]int{-1}, len(columns))
	for i, c := range columns {
		meaning, name := plainText(known[c.Name].Meaning), render.Printable(c.Name)
		if meaning == "" {
			continue
		}
		hidden := strings.HasSuffix(p.Columns[i].Class, "x")
		if lines[i] = slices.IndexFunc(p.Glossary, func(e explanation) bool { return e.Meaning == meaning }); lines[i] < 0 {
			lines[i], p.Glossary = len(p.Glossary), append(p.Glossary, explanation{name, meaning, hidden})
		} else {
			e := &p.Glossary[lines[i]]
			e.Names, e.Hidden = e.Names+", "+name, e.Hidden && hidden
		}
	}
	for i, line := range lines {
		if line >= 0 {
			p.Columns[i].Meaning = p.Glossary[line].Names + ": " + p.Glossary[line].Meaning
		}
	}
}
