package configs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/topology"
)

// Limits on an experiment file.
const (
	MaxFileBytes = tree.MaxBytes
	MaxDepth     = tree.MaxDepth  // levels of nesting
	MaxValues    = tree.MaxValues // keys and values, with every alias written out
	MaxCaseKeys  = 256            // in one case
	MaxSweptKeys = 32
	MaxPoints    = 100_000    // cases times the values of every sweep
	MaxExpanded  = 20_000_000 // keys and values, summed over all points
)

// Error is a user's mistake, with the line or the flag that holds it.
type Error = tree.Error

// Source is the text of an experiment file. The zero value stands for the defaults.
type Source struct {
	Name string // for messages
	Text []byte
}

// Open reads the file at a path or, if there is none, the built-in example of that name.
func Open(name string) (Source, error) {
	text, err := readFile(name)
	if err == nil {
		return Source{name, text}, nil
	}
	if example, ok := FindExample(name); ok && !errors.Is(err, fs.ErrPermission) {
		return Source{example.Name, example.Text}, nil
	}
	place := tree.Place{Source: name}
	if errors.Is(err, fs.ErrNotExist) {
		return Source{}, place.Errorf("there is no such file or built-in example; check the path, or did you mean %s? `tritnet examples` lists them all",
			NearestExample(name))
	}
	if failure := new(fs.PathError); errors.As(err, &failure) {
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

// NearestExample returns the name of the built-in example that is most like the given one.
func NearestExample(name string) string {
	var names []string
	for _, e := range Examples() {
		names = append(names, e.Name)
	}
	return topology.Nearest(strings.TrimSpace(name), slices.Values(names))
}

// Flags holds the changes that a command line makes to a file, as they were typed.
type Flags struct {
	Set   []string // key=value
	Sweep []string // key=a,b,c
	Seed  *string
}

// Plan is a loaded experiment file.
type Plan struct {
	// Points holds every case with every combination of swept values. The last swept key varies fastest.
	Points []study.Point
	// Notes tells of settings that some points do not follow.
	Notes []Note

	document *document
	reader   *reader
}

// Note is a remark on a key.
type Note struct{ Key, Text string }

// Load reads an experiment file and expands its cases and sweeps. Its errors are of type [*Error].
func Load(source Source, flags Flags, registry Registry) (*Plan, error) {
	root := &tree.Node{Place: tree.Place{Source: "the default experiment"}}
	if source.Name != "" || source.Text != nil {
		var err error
		if root, err = tree.ParseFile(source.Name, source.Text); err != nil {
			return nil, err
		}
	}
	p := &Plan{reader: newReader(registry)}
	var err error
	if p.document, err = newDocument(p.reader, root, flags); err != nil {
		return nil, err
	}
	if err := p.expand(); err != nil {
		return nil, err
	}
	return p, nil
}

// ParseWhole reads a whole number by the rules of the experiment file, for flags that take one.
func ParseWhole(text string) (int64, error) {
	var n int64
	err := bound{reflect.ValueOf(&n).Elem()}.readWhole(tree.Text(text))
	return n, err
}
