//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/clitest"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/tooltest"
	"github.com/tritnet/tritnet/configs"
)

// runElsewhere has the beginnings of the manual's commands that this test does not run, since they build a program or take minutes.
// Besides these, `go test` is checked against the tests that there are, and `submit` gets --dry-run.
var runElsewhere = []string{
	".ci/", "git clone ", "go install ", "go mod ", "go run .", "sha256sum ", "tar ", // .ci/install, and the test in example/
	"mkdir ", "cd ", "cp ", // steps of those
	"sh ", "tritnet merge saturation ", // TestPublishedFiguresInTheGuide
}

// step is a command, or a block of YAML to save.
type step struct {
	command string
	file    snippet
	example bool // its output must fit a terminal
}

// script is what a reader of one page would do, in an empty folder with my.yaml.
type script struct {
	name  string
	steps []step
}

func lines(text string) (all []step) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		line, _, _ = strings.Cut(" "+line, " # ")
		if strings.TrimSpace(line) != "" {
			all = append(all, step{command: strings.TrimSpace(line)})
		}
	}
	return all
}

func (p page) script() script {
	s := script{name: p.path}
	for _, code := range p.snippets() {
		switch words := strings.Fields(code.text); {
		case code.language == "sh":
			s.steps = append(s.steps, lines(code.text)...)
		case code.language == "yaml" && code.fileName() != "":
			s.steps = append(s.steps, step{file: code})
		case code.language != "inline" || len(words) < 2:
		case strings.HasPrefix(code.text, "tritnet blocks "): // the first line of a file of blocks
		case words[0] == "tritnet" && len(words) == 2: // the name of a command
			s.steps = append(s.steps, step{command: code.text + " --help"})
		case regexp.MustCompile(`^(time |\w+=\S+ )?(tritnet|go test) `).MatchString(code.text):
			s.steps = append(s.steps, step{command: code.text})
		}
	}
	return s
}

func scripts(t *testing.T) (all []script) {
	for _, e := range configs.Examples() {
		s := script{"example/" + e.Name, []step{{command: e.Command, example: true}}}
		s.steps = append(s.steps, lines(strings.Join(submatches(`(?m)^#.* (tritnet .*)$`, string(e.Text))[1:], "\n"))...)
		all = append(all, s)
	}
	for _, p := range pages(t) {
		all = append(all, p.script())
	}
	for _, command := range append(commands(t), "") {
		all = append(all, script{"help/" + command, lines(helpExamples(t, command))})
	}
	return all
}

// usesFolder matches the commands whose effect or result depends on those around them.
var usesFolder = regexp.MustCompile(`[>|]|\.yaml|--out|--trace|^tritnet (report|status|merge)`)

// programs returns a folder with tritnet and the outside tools, to serve as the PATH.
func programs(t *testing.T) string {
	path := t.TempDir()
	self, err := os.Executable()
	clitest.Check(t, err)
	clitest.Check(t, os.Symlink(self, filepath.Join(path, "tritnet")))
	for _, tool := range outsideTools {
		if program, err := exec.LookPath(tool); err == nil {
			clitest.Check(t, os.Symlink(program, filepath.Join(path, tool)))
		}
	}
	return path
}

func TestEveryCommandThatIsShownRuns(t *testing.T) {
	bash, path := tooltest.Need(t, "bash"), programs(t)
	seen := map[string]bool{}
	for _, s := range scripts(t) {
		s.steps = slices.DeleteFunc(s.steps, func(st step) bool {
			again := seen[st.command] && st.command != "" && !usesFolder.MatchString(st.command)
			seen[st.command] = true
			return again
		})
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, bash, path)
			for _, st := range s.steps {
				sh.follow(t, st)
			}
		})
	}
	if len(seen) < 150 {
		t.Errorf("found only %d commands", len(seen))
	}
	for _, wrong := range []string{"tritnet run --set traffic.lode=1", "tritnet run nothing | tritnet examples", "tritnet campaign --set campaign.trials=-1"} {
		if _, err := newShell(t, bash, path).run(t, wrong); err == nil {
			t.Errorf("%s passes", wrong)
		}
	}
}

// outsideTools are all that a command can call besides tritnet. So no test reaches a real Slurm.
var outsideTools = []string{"jq", "neato", "sh", "dirname", "pdflatex"}

type shell struct{ bash, path, dir string }

func newShell(t *testing.T, bash, path string) shell {
	sh := shell{bash, path, t.TempDir()}
	starter, _ := configs.FindExample("starter")
	clitest.Check(t, os.WriteFile(filepath.Join(sh.dir, "my.yaml"), starter.Text, 0o600))
	return sh
}

func (sh shell) run(t *testing.T, command string) (stdout string, err error) {
	c := exec.CommandContext(t.Context(), sh.bash, "--norc", "-e", "-o", "pipefail", "-c", command)
	var stderr strings.Builder
	c.Dir, c.Stderr = sh.dir, &stderr
	clone, err := filepath.Abs(top)
	clitest.Check(t, err)
	c.Env = []string{"PATH=" + sh.path, "HOME=" + sh.dir, "CLONE=" + clone, "TRITNET_LONG=" + os.Getenv("TRITNET_LONG")}
	out, err := c.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, &stderr)
	}
	t.Logf("%.2f s: %s", (c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Seconds(), command)
	return string(out), nil
}

func (sh shell) follow(t *testing.T, st step) {
	begins := func(prefix string) bool { return strings.HasPrefix(st.command, prefix) }
	switch {
	case st.command == "":
		clitest.Check(t, os.WriteFile(filepath.Join(sh.dir, st.file.fileName()), []byte(st.file.text), 0o600))
		return
	case slices.ContainsFunc(runElsewhere, begins):
		return
	case strings.Contains(st.command, "go test "):
		if err := checkGoTest(st.command); err != nil {
			t.Errorf("%s: %v", st.command, err)
		}
		return
	}
	for _, tool := range outsideTools {
		if strings.Contains(st.command, "| "+tool) {
			tooltest.Need(t, tool)
		}
	}
	out, err := sh.run(t, st.command)
	if err != nil {
		t.Error(err)
	} else if st.example {
		checkFits(t, st.command, out)
	}
}

// unequalTerms holds all notes of the examples whose families cannot be built alike.
var unequalTerms = map[string]string{
	"tritnet compare equal-terms":               ` excess +topology +it has fewer nodes.*\n {10,}.*\n dragonfly +sizing.terminals .*\n\n`,
	"tritnet inspect evaluation --table sizing": ` Fat tree +sizing.terminals .*\n Slim Fly +sizing.terminals .*\n$`,
}

func checkFits(t *testing.T, command, out string) {
	if out == "" {
		t.Errorf("%s prints nothing", command)
	}
	notes, unequal := unequalTerms[command]
	if unequal && !regexp.MustCompile(`\n-+\n`+notes).MatchString(out) {
		t.Errorf("%s does not print just its notes on unequal terms", command)
	}
	// A search for designs states what its effort did not reach, and no more.
	out = regexp.MustCompile(`\nnotes\n.*\n-+\n( +(\S+ +)?optimize\.effort .*\n( {10,}.*\n)*)+\nAlso available with --table: winner\n$`).ReplaceAllString(out, "")
	for line := range strings.SplitSeq(out, "\n") {
		noted := strings.HasPrefix(line, "notes") && !unequal && !strings.HasPrefix(command, "tritnet verify") // a search states its bounds
		if utf8.RuneCountInString(line) > 120 || noted || strings.Contains(line, "(continued)") {
			t.Errorf("%s prints %q", command, line)
		}
	}
}

// checkGoTest makes sure that each name after -run or -bench is that of a test in the packages that are named.
func checkGoTest(command string) error {
	command = strings.ReplaceAll(command, "'", "")
	var source strings.Builder
	for _, pkg := range submatches(` (\./\S*)`, command) {
		dir, _ := strings.CutSuffix(pkg, "...")
		err := filepath.WalkDir(filepath.Join(top, dir), func(path string, _ os.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, "_test.go") && (dir != pkg || filepath.Dir(path) == filepath.Join(top, dir)) {
				var text []byte
				text, err = os.ReadFile(path)
				source.Write(text)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	for flag, prefix := range map[string]string{"-run": "Test|Example|Fuzz", "-bench": "Benchmark", "-fuzz": "Fuzz"} {
		for _, pattern := range submatches(" "+flag+`[ =]([^ /]+)`, command) {
			names := submatches(`(?m)^func ((?:`+prefix+`)\w*)`, source.String())
			for wanted := range strings.SplitSeq(pattern, "|") {
				if wanted != "^$" && !slices.ContainsFunc(names, regexp.MustCompile(wanted).MatchString) {
					return fmt.Errorf("nothing matches %s %s", flag, wanted)
				}
			}
		}
	}
	return nil
}

func TestAGoTestThatMatchesNothingIsFound(t *testing.T) {
	for _, command := range []string{"go test ./nowhere", "go test ./topology -run NoSuchTest", "go test ./faults -run '^$' -bench 'Structural|Nothing'"} {
		if checkGoTest(command) == nil {
			t.Errorf("%s passes", command)
		}
	}
}

func TestTheTestsThatCINamesExist(t *testing.T) {
	for _, command := range submatches(`(?m)^[^#]*?(go test .*)$`, readPage(t, ".ci/run").text) {
		if err := checkGoTest(command); err != nil {
			t.Errorf("%s: %v", command, err)
		}
	}
}
