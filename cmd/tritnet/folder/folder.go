package folder

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/report"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Format is the version of the layout that this release writes. It opens all up to this one.
const Format = 1

// Names within a folder.
const (
	ExperimentFile = "experiment.yaml"
	manifestFile   = "tritnet.json"
	inputsFolder   = "inputs"
)

// Manifest says which experiment and command a folder belongs to.
type Manifest struct {
	Format int    `json:"format"`
	Engine string `json:"engine"`
	// Command is the name of the command, and Flags are its own, such as --replay=7.
	Command string   `json:"command"`
	Flags   []string `json:"flags,omitempty"`
	Table   string   `json:"table,omitempty"` // the table that was asked for
	// Unsaved says that the command kept no blocks, so that there is only its result.
	Unsaved bool `json:"unsaved,omitempty"`
	// Reproduce is the command line that gives the result again.
	Reproduce []string `json:"reproduce"`
	// Cases lists all cases of the user's file, if --case kept only some.
	Cases []string `json:"cases,omitempty"`
	// Experiment is the SHA-256 of ExperimentFile.
	Experiment string          `json:"experiment"`
	Inputs     []string        `json:"inputs,omitempty"`
	Config     json.RawMessage `json:"config"`
	Points     []string        `json:"points"` // their fingerprints
}

// Folder is a results folder.
type Folder struct {
	Manifest
	// Say gets what the user should know, and is never nil.
	Say func(string)
	// Protocols gives the report the units of their columns. By default they are the built-in ones.
	Protocols protocol.Registry

	dir       string
	writeFile func(path string, durable bool, data []byte) error // a test can make it fail

	// What Claim has yet to write or remove:
	text   []byte
	inputs []configs.Input
	copies [][]byte // of the inputs, as they were when the work began
	former []string // the inputs of the experiment that this one extends
}

func at(dir string) *Folder {
	return &Folder{Say: func(string) {}, Protocols: configs.Builtin().Protocols, dir: dir, writeFile: writeFile}
}

// Dir returns the path by which the folder was opened.
func (f *Folder) Dir() string { return f.dir }

// Open reads the manifest of an existing folder.
func Open(dir string) (*Folder, error) {
	f := at(dir)
	switch err := readJSON(f.Path(manifestFile), &f.Manifest); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), err == nil && f.Format < 1:
		return nil, Refuse("%s is no results folder, as it has no %s of tritnet's; name a folder that --out has made", dir, manifestFile)
	case err != nil:
		return nil, err
	case f.Format > Format:
		return nil, Refuse("%s has format %d, and this tritnet reads up to %d; use a newer one", dir, f.Format, Format)
	}
	f.Config = compact(f.Config)
	return f, nil
}

// For returns the folder for a plan whose points have their fingerprints, and writes nothing. The folder must be
// empty, or hold this experiment with all or some of its points. For fills in the parts of the manifest that follow from the plan.
func For(dir string, plan *configs.Plan, m Manifest) (f *Folder, err error) {
	f = at(dir)
	f.text, f.inputs, err = plan.Portable(inputsFolder)
	if err != nil {
		return nil, err
	}
	m.Config, err = plan.Config()
	if err != nil {
		return nil, err
	}
	m.Format, m.Experiment, m.Cases = Format, digest(f.text), plan.CasesBeforeChoice()
	m.Points = lists.Map(plan.Points, func(p study.Point) string { return p.Fingerprint })
	for _, in := range f.inputs {
		data, err := os.ReadFile(in.Path)
		if err != nil {
			return nil, err
		}
		m.Inputs, f.copies = append(m.Inputs, in.Name), append(f.copies, data)
	}
	f.Manifest = m

	entries, err := os.ReadDir(dir)
	if errors.Is(err, syscall.ENOTDIR) {
		return nil, Refuse("%s is no folder; give --out a new name", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, isIncidental)
	if len(entries) == 0 {
		return f, nil
	}
	if _, err := os.Stat(f.Path(manifestFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, Refuse("%s holds files that are not tritnet's, such as %s; give --out a new or empty folder", dir, entries[0].Name())
	}
	old, err := Open(dir)
	if err != nil {
		return nil, err
	}
	return f, f.checkExtends(old)
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// checkExtends checks that the new experiment equals or extends the one in the folder, and keeps that one's command line if it is equal.
func (f *Folder) checkExtends(old *Folder) error {
	const remedy = "; give --out another folder"
	line := func(f *Folder) string { return strings.Join(append([]string{f.Command}, f.Flags...), " ") }
	points := setOf(f.Points)
	kept := len(lists.Filter(old.Points, func(p string) bool { return points[p] }))
	switch {
	case line(old) != line(f):
		return Refuse("%s holds the results of `%s`, not of `%s`"+remedy, f.dir, line(old), line(f))
	case old.Engine != f.Engine:
		return Refuse("%s holds results of engine version %s, which cannot be mixed with those of this one, %s"+remedy, f.dir, old.Engine, f.Engine)
	case kept == 0:
		return Refuse("%s holds the results of another experiment, which is in %s"+remedy, f.dir, f.Path(ExperimentFile))
	case kept < len(old.Points):
		return Refuse("%s holds another experiment, with %d points that this one lacks; keep the cases and swept values of %s, or give --out another folder",
			f.dir, len(old.Points)-kept, f.Path(ExperimentFile))
	}
	f.former = old.Inputs
	if old.Experiment == f.Experiment && old.Table == f.Table {
		f.Reproduce, f.Config = old.Reproduce, old.Config // as it was first typed, and not as a cluster job reads it from the folder
	}
	if old.Experiment == f.Experiment && f.Cases == nil {
		f.Cases = old.Cases
	}
	for _, in := range f.inputs {
		if _, err := os.Lstat(f.Path(in.Name)); err == nil && !slices.Contains(f.former, in.Name) {
			return Refuse("%s is not tritnet's, and is in the way of a copy of %s; move it", f.Path(in.Name), in.Path)
		}
	}
	return nil
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// Probe finds out whether the folder can be written, and leaves nothing behind.
func (f *Folder) Probe() error {
	if err := danglingLink(f.BlocksPath()); err != nil {
		return err
	}
	ancestor := at(f.dir)
	for { // up to a folder that exists
		_, err := os.Stat(ancestor.dir)
		parent := ancestor.Path("..")
		if !errors.Is(err, fs.ErrNotExist) || parent == ancestor.dir {
			break
		}
		ancestor.dir = parent
	}
	name := ownTemporary() + rand.Text()
	if err := ancestor.put(name, false, []byte("probe")); err != nil {
		return cannotWrite(f.dir, err)
	}
	return ancestor.remove(name)
}

// Claim writes the experiment into the folder, unless it has done so.
func (f *Folder) Claim() error {
	if f.text == nil {
		return nil
	}
	// The manifest comes first, since it marks the folder as tritnet's. If several processes start at once, the first one's stays.
	if gone(f.Path(manifestFile)) {
		if err := f.putBy(renameNew, manifestFile, true, indented(f.Manifest)); err != nil {
			return err
		}
	}
	old, err := Open(f.dir)
	if err == nil {
		err = f.checkExtends(old)
	}
	if err == nil {
		err = f.keepEdited(ExperimentFile, old.Experiment, f.Experiment)
	}
	if err == nil {
		err = f.keepEditedInputs()
	}
	if err != nil {
		return err
	}
	if old.Experiment != f.Experiment {
		old.Say, old.Protocols = f.Say, f.Protocols
		if err := old.markOutdated(); err != nil { // the work is still worth doing
			f.Say("warning: " + err.Error())
		}
	}
	// In this order, a shard that starts meanwhile does not mistake any of these files for the user's.
	files := []report.File{{Name: ExperimentFile, Data: f.text}, {Name: manifestFile, Data: indented(f.Manifest)}}
	for i, in := range f.inputs {
		files = append(files, report.File{Name: in.Name, Data: f.copies[i]})
	}
	for _, file := range files {
		if err := f.update(file.Name, true, file.Data); err != nil {
			return err
		}
	}
	f.text, f.copies = nil, nil
	return f.removeAllBut(f.Inputs, f.former)
}

// keepEditedInputs keeps the copies that the user has changed. The experiment has all the folder's points, and so all the files that they read.
func (f *Folder) keepEditedInputs() error {
	ours := lists.Map(f.copies, digest)
	for _, name := range f.former {
		if err := f.keepEdited(name, ours...); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) removeAllBut(kept, names []string) error {
	keep := setOf(kept)
	for _, name := range names {
		if !keep[name] {
			if err := f.remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeAbandoned deletes the temporary files of killed processes. A live process that loses one writes it again.
// Another computer's are left for an hour, since it may not notice the loss at once.
func (f *Folder) removeAbandoned() {
	entries, _ := os.ReadDir(f.dir) // tidying can wait for the next time
	for _, e := range lists.Filter(entries, isTemporary) {
		if info, err := e.Info(); strings.HasPrefix(e.Name(), ownTemporary()) || err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = f.remove(e.Name())
		}
	}
}

// Source returns the folder's experiment file, and refuses one that was changed.
func (f *Folder) Source() (configs.Source, error) {
	name := f.Path(ExperimentFile)
	text, err := os.ReadFile(name)
	if err == nil && digest(text) != f.Experiment || errors.Is(err, fs.ErrNotExist) {
		err = Refuse("%s is not the experiment of %s, so it was changed, removed or copied from another folder; "+
			"run the command with --out again", name, f.Path(manifestFile))
	}
	return configs.Source{Name: name, Text: text, Dir: f.dir}, err
}
