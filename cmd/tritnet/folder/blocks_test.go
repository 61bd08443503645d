package folder_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/folder"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
)

func Example() {
	dir, _ := os.MkdirTemp("", "results")
	defer os.RemoveAll(dir) //nolint:errcheck // an example
	f := emptyFolder(dir)
	fmt.Println(f.Claim())
	f, _ = folder.Open(dir)
	fmt.Println(f.Format, f.Command, len(f.Points))
	// Output:
	// <nil>
	// 1 campaign 1
}

func emptyFolder(dir string) *folder.Folder {
	plan, _ := configs.Load(configs.Source{}, configs.Flags{}, configs.Builtin())
	_ = plan.Fingerprint("test")
	f, _ := folder.For(dir, plan, folder.Manifest{Engine: "test", Command: "campaign", Reproduce: []string{"tritnet", "campaign"}})
	return f
}

func open(t *testing.T, f *folder.Folder, elsewhere ...string) *folder.Blocks {
	t.Helper()
	b, err := f.Blocks(study.Shard{}, elsewhere...)
	check(t, err)
	t.Cleanup(b.Close)
	return b
}

func block(f *folder.Folder, trial int64) []study.Block {
	return []study.Block{{Key: study.Key{Point: f.Points[0]}, Span: study.Span{From: trial, To: trial + 1}, Data: fmt.Append(nil, trial)}}
}

func mustLoad(t *testing.T, b *folder.Blocks, want study.Block) {
	t.Helper()
	if data, err := b.Load(want.Key, want.Span); err != nil || !bytes.Equal(data, want.Data) {
		t.Fatalf("%v has %q and %v", want.Span, data, err)
	}
}

func TestManySavesLeaveFewFilesAndAReaderFollowsTheBlocks(t *testing.T) {
	f := emptyFolder(t.TempDir())
	writer := open(t, f)
	check(t, writer.Save(block(f, 0), nil))
	early := open(t, f)
	for trial := range int64(100) {
		check(t, writer.Save(block(f, trial+1), block(f, 1000+trial)))
		if files := blockFiles(f.Dir()); len(files) > 8 {
			t.Fatal(files)
		}
	}
	for trial := range int64(101) {
		mustLoad(t, early, block(f, trial)[0])
	}
	if got := open(t, f).List(block(f, 0)[0].Key); len(got) != 102 {
		t.Errorf("there are %d blocks, want those that are finished and the last draft", len(got))
	}
}

func TestDuplicatesMustBeIdentical(t *testing.T) {
	f := emptyFolder(t.TempDir())
	for i, data := range []string{"0", "0", "1"} {
		twin := block(f, 0)
		twin[0].Data = []byte(data)
		check(t, open(t, f).Save(twin, nil))
		if problems := open(t, f).Foreign(); (len(problems) > 0) != (i == 2) {
			t.Errorf("with %d files: %v", i+1, problems)
		}
	}
}

func TestAFailedWriteLosesNothing(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for failing := 1; failing <= 2; failing++ { // the finished blocks, and the drafts
		f, writes := emptyFolder(t.TempDir()), 0
		b := open(t, f)
		check(t, b.Save(block(f, 0), block(f, 1)))
		f.FailWrites(func() error {
			if writes++; writes >= failing {
				return syscall.ENOSPC
			}
			return nil
		})
		if err := b.Save(block(f, 2), block(f, 3)); !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), f.Dir()) {
			t.Fatal(err)
		}
		path, err := b.Rescue()
		check(t, err)
		after := open(t, f, path)
		check(t, after.Verify())
		for trial := range int64(4) {
			mustLoad(t, after, block(f, trial)[0])
		}
		if rest := len(contents(t, f.Dir())) - len(blockFiles(f.Dir())); after.Damaged() != nil || rest != 2 {
			t.Errorf("%v, and %d other files", after.Damaged(), rest)
		}
	}
}

func TestAFileThatNFSCallsStaleIsWrittenAgain(t *testing.T) {
	f, writes := emptyFolder(t.TempDir()), 0
	b := open(t, f)
	f.FailWrites(func() error {
		if writes++; writes%2 == 1 {
			return syscall.ESTALE
		}
		return nil
	})
	check(t, b.Save(block(f, 0), nil))
	mustLoad(t, open(t, f), block(f, 0)[0])
}

func TestAStoredResultKeepsEveryCellAndItsOwnFiles(t *testing.T) {
	odd := &table.Table{Name: "odd", Detail: true, Extra: true, Columns: []table.Column{{Name: "a", Heading: "b", Label: true}}}
	for _, c := range []table.Cell{
		table.Null(), table.Bool(true), table.Bool(false), table.Int(int64(math.MinInt64)), table.Float(1), table.Float(1e21), table.Float(5e-324),
		table.Float(0.1 + 0.2), table.Performance(2), table.Text("null"), table.Text("=1\n<\"é"), table.Text(""),
	} {
		odd.Rows = append(odd.Rows, []table.Cell{c})
	}
	f, notes := emptyFolder(t.TempDir()), &table.Table{Name: table.NotesTable.Name}
	notes.Add(table.Show("key", table.Text("k")), table.Show("note", table.Text("n")))
	result := render.Result{Title: "t", Tables: table.Set{odd, notes}}
	check(t, f.Write(result, []report.File{{Name: "designs/a.yaml", Data: []byte("a")}}))
	stored, err := f.Result()
	check(t, err)
	check(t, f.Redraw(stored))
	if !reflect.DeepEqual(stored.Tables, result.Tables) || contents(t, f.Dir())["designs/a.yaml"] != "a" {
		t.Errorf("got %v, or the design is gone", stored.Tables[0])
	}
	check(t, f.Write(result, nil))
	if _, err := os.Stat(f.Path("designs")); err == nil {
		t.Error("the stale design lingers")
	}
}
