package folder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/cli"
	"github.com/tritnet/tritnet/cmd/tritnet/folder"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/topology"
)

const (
	brief        = " --set run.warmup=0 --set run.cycles=100 --format json"
	ring3, ring4 = "0 1\n1 2\n2 0\n", "0 1\n1 2\n2 3\n3 0\n"
)

func TestAnEditedFileIsKeptBeforeItIsReplacedOrDeleted(t *testing.T) {
	dir := t.TempDir()
	line := args("run"+brief+" --out", dir)
	run(t, 0, line)
	want := results(t, dir)
	if said := run(t, 0, append(line, "--table", "timeline")).Stderr; said != "" {
		t.Errorf("nothing was edited, and it says %q", said)
	}
	edited := []string{folder.ExperimentFile, "summary.csv", "timeline.csv"}
	for _, name := range edited {
		write(t, filepath.Join(dir, name), "my "+name)
	}
	said := run(t, 0, line).Stderr
	for _, name := range edited {
		copied := strings.Replace(name, ".", ".edited-"+folder.Digest([]byte("my " + name))[:8]+".", 1)
		if want[copied] = "my " + name; !strings.Contains(said, "kept as "+copied) {
			t.Errorf("%s is not named in %q", copied, said)
		}
	}
	sameFiles(t, results(t, dir), want)
}

func TestAnEditedCopyOfAnInputIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "g.edges", ring3)
	line := args("run" + brief + " --set topology.kind=file --set topology.path=g.edges --out out")
	run(t, 0, line)
	write(t, "out/inputs/g.edges", ring4)
	copied := "g.edited-" + folder.Digest([]byte(ring4))[:8] + ".edges"
	run(t, 0, line, "kept as "+copied)
	if files := contents(t, "out"); files["inputs/g.edges"] != ring3 || files["inputs/"+copied] != ring4 {
		t.Errorf("the copies hold %q and %q", files["inputs/g.edges"], files["inputs/"+copied])
	}
}

func TestADamagedListOfWrittenFilesIsMadeAgain(t *testing.T) {
	dir := t.TempDir()
	run(t, 0, args("run"+brief+" --out", dir))
	want := results(t, dir)
	write(t, filepath.Join(dir, "written.json"), `{"summary.csv": `)
	write(t, filepath.Join(dir, "summary.csv"), "mine")
	want["summary.edited-"+folder.Digest([]byte("mine"))[:8]+".csv"] = "mine"
	run(t, 0, args("report", dir), "written.json was damaged")
	sameFiles(t, results(t, dir), want)
}

func TestFilesThatSystemsLeaveAboutDoNotFillAFolder(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{".DS_Store", "Thumbs.db", ".gitkeep"} {
		write(t, filepath.Join(dir, name), "theirs")
	}
	run(t, 0, args("run"+brief+" --out", dir))
	if got := contents(t, dir)[".DS_Store"]; got != "theirs" {
		t.Errorf(".DS_Store holds %q", got)
	}
}

func TestAnInputIsCopiedAsItWasWhenTheWorkBegan(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "g.edges", ring3)
	plan, err := configs.Load(configs.Source{Text: []byte("topology: {kind: file, path: g.edges}")}, configs.Flags{}, configs.Builtin())
	check(t, err)
	f, err := folder.For("out", plan, folder.Manifest{})
	check(t, err)
	write(t, "g.edges", ring4)
	check(t, f.Claim())
	if got := contents(t, "out")["inputs/g.edges"]; got != ring3 {
		t.Errorf("the copy holds %q", got)
	}
}

func TestOfTwoExperimentsThatStartAtOnceOneGetsTheFolder(t *testing.T) {
	for range 10 {
		dir, errs := t.TempDir(), make([]error, 2)
		var claims []*folder.Folder
		for _, text := range []string{"seed: 1", "seed: 2"} {
			plan, err := configs.Load(configs.Source{Text: []byte(text)}, configs.Flags{}, configs.Builtin())
			check(t, err)
			check(t, plan.Fingerprint("test"))
			f, err := folder.For(dir, plan, folder.Manifest{})
			check(t, err)
			claims = append(claims, f)
		}
		var both sync.WaitGroup
		for i, f := range claims {
			both.Go(func() { errs[i] = f.Claim() })
		}
		both.Wait()
		f, err := folder.Open(dir)
		check(t, err)
		if _, err := f.Source(); err != nil || (errs[0] == nil) == (errs[1] == nil) {
			t.Fatalf("the claims gave %v, and the folder %v", errs, err)
		}
	}
}

func TestSweptFilesMayTradePlaces(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "run --set topology.kind=file --sweep topology.path=a.edges,b.edges" + brief
	for _, graphs := range [][2]string{{ring3, ring4}, {ring4, ring3}} {
		write(t, "a.edges", graphs[0])
		write(t, "b.edges", graphs[1])
		want := run(t, 0, args(line)).Stdout
		if run(t, 0, args(line+" --out out")).Stdout != want || run(t, 0, args("merge out --format json")).Stdout != want {
			t.Error("the result differs")
		}
	}
}

func TestAnIndexWithImpossibleSizesIsDamage(t *testing.T) {
	dir := t.TempDir()
	run(t, 0, args(sweep+" --out", dir))
	for _, first := range []string{"-9000000000000000000", "9223372036854775807"} {
		index := `{"blocks":[{"size":` + first + `},{"size":8000000000000000000}]}`
		head := fmt.Sprintf("tritnet blocks 1 %d %.32s\n", len(index), folder.Digest([]byte(index)))
		write(t, filepath.Join(dir, "blocks", "odd.blocks"), head+index)
		run(t, 2, args("merge", dir), "odd.blocks is damaged")
	}
}

func TestATracedRunIsComplete(t *testing.T) {
	t.Chdir(t.TempDir())
	want := run(t, 0, args("run --trace trace.json --out out"+brief)).Stdout
	if run(t, 0, args("merge out --format json")).Stdout != want || !statusOf(t, "out").Complete {
		t.Error("the result is not there")
	}
}

func TestAProgramWithItsOwnRegistryIsAnEngineOfItsOwn(t *testing.T) {
	dir, own := t.TempDir(), configs.Builtin()
	own.Topologies = append(own.Topologies, configs.Topology{Kind: "mine", Build: topology.Spec.Build})
	var want, said strings.Builder
	for range 2 {
		if want.Reset(); cli.Main(own, args(sweep+" --out", dir), &want, &said) != 0 {
			t.Fatal(said.String())
		}
	}
	program, err := os.ReadFile(os.Args[0])
	check(t, err)
	run(t, 2, args(sweep+" --out", dir), "+"+folder.Digest(program)[:12]+", which cannot be mixed")
	if run(t, 0, args("merge --format json", dir)).Stdout != want.String() {
		t.Error("tritnet does not print the stored result")
	}
}
