package render

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"

	"github.com/tritnet/tritnet/internal/lists"
)

const (
	latexWidth = 110 // characters of \footnotesize in about 16 cm
	latexLines = 40  // in one tabular, which cannot break across pages
)

// latexShrink makes box 0 no wider than the line, if the document has graphicx.
const latexShrink = `\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi`

const latexBrackets = `Brackets hold 95\% intervals, but for saturation the bounds of its search.`

// Within a document, \documentclass and \usepackage are both the same error.
const latexHead = `% Compile this file, or \input it into a document that loads booktabs. With graphicx, wide tables shrink to fit.
\ifx\documentclass\usepackage \def\tritnetend{}\else \def\tritnetend{\end{document}}%
  \documentclass{article}\usepackage{booktabs,graphicx}\addtolength\textwidth{4cm}\addtolength\oddsidemargin{-2cm}\begin{document}\fi
\providecommand\tritnettable[2]{\par\medskip\noindent\begin{minipage}{\linewidth}\footnotesize\setlength\tabcolsep{4pt}%
  \textbf{#1}\par\smallskip\sbox0{#2}` + latexShrink + `
  \usebox0\end{minipage}\par\medskip}
`

// latexChar shows a character if the font has it, and else a fallback. For Cyrillic, that is from the AMS fonts, which every TeX has.
const latexChar = `\providecommand\tritnetchar[3]{\ifnum\ifdefined\Umathchar\iffontchar\font"#2 1\else0\fi\else0\fi=1 #1\else#3\fi}
\providecommand\tritnetcyr[1]{{\font\cyr=wncy\expandafter\ifx\csname f@series\endcsname\tritnetplain r\else b\fi10 at\csname f@size\endcsname pt \cyr#1}}
\def\tritnetplain{m}
`

func writeLaTeX(w *bufio.Writer, r Result) {
	var body strings.Builder
	for _, line := range []struct{ font, text string }{
		{`\bfseries`, r.Warning()}, {`\bfseries`, r.Title}, {`\footnotesize`, strings.Join(r.Settings, ", ")},
	} {
		if line.text != "" {
			fmt.Fprintf(&body, "\n{\\raggedright\\noindent%s %s\\par}\n", line.font, latexText(Printable(line.text)))
		}
	}
	tables, more := r.brief()
	for _, t := range tables {
		title := latexText(Printable(t.Name))
		for _, block := range layOut(t, true, latexWidth) {
			for _, tabular := range tabulars(block, latexLines) {
				fmt.Fprintf(&body, "\n\\tritnettable{%s}{%%\n%s}\n", title, tabular)
				title = latexText(Printable(t.Name)) + " (continued)"
			}
		}
	}
	if strings.Contains(body.String(), `{\scriptsize`) {
		body.WriteString("\n{\\noindent\\footnotesize " + latexBrackets + "\\par}\n")
	}
	if more != "" {
		body.WriteString("\n% " + more + "\n")
	}
	put(w, latexHead)
	if strings.Contains(body.String(), `\tritnetchar`) {
		put(w, latexChar)
	}
	put(w, body.String(), "\\tritnetend\n")
}

// tabulars sets columns that already fit, in as many pieces of the most lines as they need. Each line of a wrapped cell is a row.
func tabulars(columns []column, most int) []string {
	align := ""
	for _, c := range columns {
		if c.text {
			align += "l"
		} else {
			align += "r"
		}
	}
	head := latexRow(columns, -1)
	var lines []string
	for row := range columns[0].cells {
		lines = append(lines, latexRow(columns, row)...)
	}
	var pieces []string
	for at := 0; at == 0 || at < len(lines); at += most {
		pieces = append(pieces, "\\begin{tabular}{"+align+"}\n\\toprule\n"+strings.Join(head, "")+"\\midrule\n"+
			strings.Join(lines[at:min(at+most, len(lines))], "")+"\\bottomrule\n\\end{tabular}")
	}
	return pieces
}

// latexRow returns the lines of a row, or of the headings for row -1.
func latexRow(columns []column, row int) []string {
	var grid [][]string
	for i, c := range columns {
		s, set := c.heading, latexText
		if row >= 0 {
			if s = c.cells[row]; !c.text {
				set = latexFigure
			}
		}
		for n, line := range strings.Split(s, "\n") {
			if n == len(grid) {
				grid = append(grid, make([]string, len(columns)))
			}
			grid[n][i] = set(line)
		}
	}
	return lists.Map(grid, func(cells []string) string { return strings.Join(cells, " & ") + " \\\\\n" })
}

var (
	exponent = regexp.MustCompile(`e\+?(-?)0*(\d+)`)
	negative = regexp.MustCompile(`-(\d)`)
)

// latexFigure sets a cell that is not text: a number with its interval, a speed, yes, no or a dash.
func latexFigure(s string) string {
	value, bounds, _ := strings.Cut(s, " ")
	if strings.HasPrefix(s, "[") {
		value, bounds = "", s
	}
	set := func(s string) string {
		if !exponent.MatchString(s) && !negative.MatchString(s) && !strings.ContainsAny(s, "P<>") {
			return strings.ReplaceAll(s, "-", "--")
		}
		return "$" + exponent.ReplaceAllString(s, `{\times}10^{$1$2}`) + "$"
	}
	if bounds == "" {
		return set(value)
	}
	return set(value) + ` {\scriptsize ` + set(bounds) + "}"
}
