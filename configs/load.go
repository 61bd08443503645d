package configs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/tritnet/tritnet/configs/internal/tracefile"
	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/internal/setting"
)

// Limits on an experiment file.
const (
	MaxFileBytes  = tree.MaxBytes
	MaxCaseKeys   = 256 // in one case
	MaxSweptKeys  = 32
	MaxPoints     = 100_000    // cases times the values of every sweep
	MaxExpanded   = 20_000_000 // keys and values, summed over all points
	MaxTraceBytes = 1 << 30    // summed over all traces
)

// Error is a user's mistake, with the line or the flag that holds it.
type Error = tree.Error

// Plan is a loaded experiment file.
type Plan struct {
	// Points holds every case with every combination of swept values. The last swept key varies fastest.
	Points []study.Point
	// Notes tells of settings that some points do not follow.
	Notes []Note
	// Source is what was loaded.
	Source Source

	root       *tree.Node // the file as it was written
	document   *document
	tracePaths []string // by point; empty if it has no trace or flows
	traces     map[trafficFile]*tracefile.Trace
	reader     *reader
	full       func() (*tree.Node, error) // fullBase, which reads points again, and so is done once
}

// Note is a remark on a key.
type Note struct{ Key, Text string }

// Load reads an experiment file and the traces that it names, and expands its cases and sweeps.
// Unless the registry is at fault, its errors are of type [*Error].
func Load(source Source, flags Flags, registry Registry) (*Plan, error) {
	known, err := newCatalogue(registry)
	if err != nil {
		return nil, err
	}
	root := &tree.Node{Place: tree.Place{Source: "the default experiment"}}
	if source.Name != "" || source.Text != nil {
		if root, err = tree.ParseFile(source.Name, source.Text); err != nil {
			return nil, err
		}
	}
	p := &Plan{Source: source, root: root, reader: newReader(known, source.Dir), traces: map[trafficFile]*tracefile.Trace{}}
	p.full = sync.OnceValues(p.fullBase)
	if p.document, err = newDocument(p.reader, root, flags); err != nil {
		return nil, err
	}
	if err := p.expand(); err != nil {
		return nil, err
	}
	return p, nil
}

// Source is the text of an experiment file. The zero value stands for the defaults.
type Source struct {
	Name string // for messages
	Text []byte
	Dir  string // that its relative paths start from; empty for the working directory
}

// Open reads the file at a path or, if there is none, the built-in example of that name.
func Open(name string) (Source, error) {
	text, err := readFile(name)
	if err == nil {
		return Source{name, text, filepath.Dir(name)}, nil
	}
	if example, ok := FindExample(name); ok && !errors.Is(err, fs.ErrPermission) {
		return Source{Name: example.Name, Text: example.Text}, nil
	}
	place := tree.Place{Source: name}
	if errors.Is(err, fs.ErrNotExist) {
		return Source{}, place.Errorf("there is no such file or built-in example%s", ExampleAdvice(name))
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return Source{}, place.Errorf("cannot read it (%v); name a readable experiment file", err)
}

// readFile stops just past the limit, so that a huge file is refused quickly.
func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // nothing was written
	return io.ReadAll(io.LimitReader(f, MaxFileBytes+1))
}

// Explain turns a study's error about one of the plan's points into an [*Error] at the line
// or flag that set the key. It returns any other error as it is.
func (p *Plan) Explain(err error) error {
	point, _ := errors.AsType[*study.PointError](err)
	refusal, _ := errors.AsType[*setting.Error](err)
	if point == nil || refusal == nil {
		return err
	}
	if strings.HasPrefix(refusal.Key, "--") {
		return tree.Place{Source: refusal.Key}.Errorf("%s", strings.TrimPrefix(point.Error(), refusal.Key+": "))
	}
	if (refusal.Key == keyTrace || refusal.Key == keyFlows) && p.Points != nil {
		if located := p.blameRow(point.Point); located != nil {
			point = &study.PointError{Point: point.Point, Labels: point.Labels, Err: located}
		}
	}
	root, treeErr := p.document.tree(p.reader, point.Point)
	if treeErr != nil {
		return treeErr
	}
	at := blame(root, refusal)
	if at.Value.Kind != tree.Scalar {
		return at.Key.Errorf("%v", point)
	}
	if joined := at.Value.Joined; joined != "" {
		return at.Value.Errorf("%v; if %s is one number with a decimal comma, write %s", point, joined, strings.Replace(joined, ",", ".", 1))
	}
	return at.Value.Errorf("%v", point)
}

var dottedKey = regexp.MustCompile(`[a-z_]+(\.[a-z_]+)+`)

// blame finds the key of an error. If that was left at its default, then the culprit is
// a written key that the problem names, or else the nearest enclosing section.
func blame(root *tree.Node, e *setting.Error) tree.Entry {
	for _, key := range append([]string{e.Key}, dottedKey.FindAllString(e.Problem, -1)...) {
		path := tree.ParsePath(key)
		if last, steps := root.Walk(path); steps == len(path) {
			return last
		}
	}
	last, _ := root.Walk(tree.ParsePath(e.Key))
	return last
}
