package printtest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/canvas"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/tooltest"
	"github.com/tritnet/tritnet/faults/table"
)

func TestMain(m *testing.M) { tooltest.Main(m, "the LaTeX and PDF tests", "pdflatex", "pdftotext") }

func TestNamesStayTextInAPDF(t *testing.T) {
	pdf, err := canvas.Draw(300, 40, "", func(c draw.Canvas) {
		c.FillText(canvas.Font(10), vg.Point{X: 5, Y: 25}, `</text>&"(Київ)\ 世😀`)
	}).PDF()
	if err != nil {
		t.Fatal(err)
	}
	read := exec.Command(tooltest.Need(t, "pdftotext"), "-", "-")
	read.Stdin = bytes.NewReader(pdf)
	if text, err := read.CombinedOutput(); err != nil || !strings.HasPrefix(string(text), `</text>&"(Київ)\ [U+4E16][U+1F600]`) {
		t.Errorf("%q: %v", text, err)
	}
}

func TestLaTeXCompilesFitsAndKeepsNamesAsText(t *testing.T) {
	pdflatex, pdftotext := tooltest.Need(t, "pdflatex"), tooltest.Need(t, "pdftotext")
	long := &table.Table{Name: "long_table"}
	names := []string{`[1] \end{tabular}`, "*a&b%c#d$e", "<x>|^~'`\"--", "é ř α Київ 世😀", strings.Repeat("WORD ", 60), "\x00\xff"}
	for i := range 120 {
		row := []table.Field{table.Show("case", table.Text(names[i%len(names)]))}
		row[0].Label = true
		for _, name := range strings.Fields("a b c d e f") {
			row = append(row, table.Show(name, table.Float(-1e-9*float64(i))), table.Keep(name+"_low", table.Float(-1)), table.Keep(name+"_high", table.Null()))
		}
		long.Add(row...)
	}
	var out strings.Builder
	if err := render.Write(&out, &out, render.LaTeX, render.Result{Title: names[0], Settings: names[1:4], Partial: names[1], Tables: table.Set{long}}); err != nil {
		t.Fatal(err)
	}
	var chosen, notes strings.Builder
	short := &table.Table{Name: long.Name, Columns: long.Columns, Rows: long.Rows[:len(names)]}
	if err := render.Write(&chosen, &notes, render.LaTeX, render.Result{Partial: names[1], Tables: table.Set{short}, Only: short.Name, Columns: strings.Fields("f e d c b a")}); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"alone.tex":  out.String(),
		"chosen.tex": chosen.String(),
		"paper.tex": `\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}\input{alone}\input{alone}` +
			`\begin{table}\caption{Mine.}\input{chosen}\end{table}The end.\end{document}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := func(program string, args ...string) string {
		c := exec.Command(program, args...)
		c.Dir = dir
		said, err := c.CombinedOutput()
		if err != nil || strings.Contains(string(said), "Overfull") {
			t.Fatalf("%s %v: %v\n%s", program, args, err, said)
		}
		return string(said)
	}
	run(pdflatex, "-interaction=nonstopmode", "alone.tex")
	run(pdflatex, "-interaction=nonstopmode", "paper.tex")
	text := run(pdftotext, "paper.pdf", "-")
	if strings.Contains(text, "[U+04") {
		t.Error("the PDF has code points for Cyrillic letters")
	}
	for _, want := range []string{names[0], "a&b%c#d$e", "<x>|", "[U+4E16][U+1F600]", "The end."} {
		if !strings.Contains(text, want) {
			t.Errorf("the PDF lacks %s", want)
		}
	}
}
