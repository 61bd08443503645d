//go:build unix

package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/tooltest"
)

func TestPublishedFiguresInTheGuide(t *testing.T) {
	if !long() {
		t.Skip("needs TRITNET_LONG=1, which .ci/run sets")
	}
	tooltest.Need(t, "pdflatex")
	guide := readPage(t, "docs/guide.md")
	sh := newShell(t, tooltest.Need(t, "bash"), programs(t))
	var printed strings.Builder
	for _, st := range guide.script().steps {
		if st.command == "" {
			sh.follow(t, st)
			continue
		}
		out, err := sh.run(t, st.command)
		clitest.Check(t, err)
		printed.WriteString(out)
	}
	log, err := os.ReadFile(filepath.Join(sh.dir, "paper.log"))
	if clitest.Check(t, err); !strings.Contains(string(log), "Output written on paper.pdf") || regexp.MustCompile(`Overfull|undefined`).Match(log) {
		t.Errorf("the paper does not compile cleanly:\n%s", log)
	}
	tables := submatches("(?s)```text\n(.*?)```", guide.text)
	for _, table := range tables {
		if !strings.Contains(printed.String(), table) {
			t.Errorf("no command prints\n%s", table)
		}
	}
	drawn := drawings(t, sh.dir)
	images := submatches(`src="([^"]+)"`, guide.text)
	for _, image := range images {
		if !drawn[readPage(t, "docs/"+image).text] {
			t.Errorf("no command draws %s; copy it again from the command above it", image)
		}
	}
	if len(tables) == 0 || len(images) == 0 {
		t.Errorf("found %d tables and %d images", len(tables), len(images))
	}
}

// drawings returns the contents of the SVG files under a folder.
func drawings(t *testing.T, dir string) map[string]bool {
	found := map[string]bool{}
	clitest.Check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".svg" {
			return err
		}
		text, err := os.ReadFile(path)
		found[string(text)] = true
		return err
	}))
	return found
}
