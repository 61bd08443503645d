//go:build unix

package folder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestATraceFromAPipeIsRefused(t *testing.T) {
	r, w, err := os.Pipe()
	check(t, err)
	_, err = w.WriteString("0,0,1\n")
	check(t, err)
	check(t, w.Close())
	run(t, 2, args(fmt.Sprint("run --set traffic.pattern=trace --set traffic.trace=/dev/fd/", r.Fd(), " --out"), t.TempDir()), "save it as a file")
	check(t, r.Close())
}

func TestALinkToTheBlocksStays(t *testing.T) {
	dir, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "blocks")
	run(t, 0, args(sweep+" --out", dir))
	link := filepath.Join(dir, "blocks")
	check(t, os.Rename(link, elsewhere))
	check(t, os.Symlink(elsewhere, link))
	write(t, filepath.Join(link, "empty.blocks"), "")
	run(t, 0, args(sweep+" --out", dir), "empty.blocks is damaged")
	if target, _ := os.Readlink(link); target != elsewhere {
		t.Error("the link is gone")
	}
}

func TestALinkToNothingIsRefusedBeforeTheWork(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Symlink("nowhere", "link"))
	for _, out := range []string{"link", "link/", "link/within"} {
		run(t, 1, args("run"+brief+" --out", out), "link is a link to nowhere, which does not exist")
	}
}
