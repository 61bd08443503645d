package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report"
)

// writtenFile has the SHA-256 of each file that was made from the result, by its name.
const writtenFile = "written.json"

// writeDerived writes the files that are made from a result. It deletes those of the previous result, except the kept ones.
func (f *Folder) writeDerived(r render.Result, files []report.File, kept []string) error {
	for _, t := range r.Printed() {
		var csv bytes.Buffer
		one := r
		one.Only = t.Name
		if err := render.Write(&csv, io.Discard, render.CSV, one); err != nil {
			return err
		}
		files = append(files, report.File{Name: t.Name + ".csv", Data: csv.Bytes()})
	}
	r.Protocols = f.Protocols
	plots, plotErr := report.Files(r) // the tables are written even if this fails
	return errors.Join(f.replaceWritten(append(files, plots...), kept), plotErr)
}

func (f *Folder) replaceWritten(files []report.File, kept []string) error {
	before, now := map[string]string{}, map[string]string{}
	switch err := readJSON(f.Path(writtenFile), &before); {
	case errors.As(err, new(Refusal)):
		// The files are taken to be ours, and those that differ to be edited, so none is lost.
		f.Say(fmt.Sprintf("note: %s was damaged, and is made again", f.Path(writtenFile)))
		before = map[string]string{}
		for _, file := range files {
			before[file.Name] = digest(file.Data)
		}
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	var refusal error
	files = slices.DeleteFunc(files, func(file report.File) bool {
		if _, err := os.Lstat(f.Path(file.Name)); err != nil || before[file.Name] != "" || f.holds(file.Name, file.Data) {
			now[file.Name] = digest(file.Data)
			return false
		}
		refusal = Refuse("%s is not tritnet's, so it was not overwritten; move it, and run `tritnet report` on the folder", f.Path(file.Name))
		return true
	})
	names := slices.Sorted(maps.Keys(before))
	for _, name := range names {
		if slices.Contains(kept, name) {
			now[name] = before[name]
		} else if err := f.keepEdited(name, before[name], now[name]); err != nil {
			return err
		}
	}
	// A file is listed for as long as it exists, so that a kill at any moment leaves none of ours unknown.
	both := maps.Clone(now)
	maps.Copy(both, before)
	if err := f.update(writtenFile, true, indented(both)); err != nil {
		return err
	}
	for _, file := range files {
		if err := f.update(file.Name, false, file.Data); err != nil {
			return err
		}
	}
	if err := f.removeAllBut(slices.Collect(maps.Keys(now)), names); err != nil {
		return err
	}
	return errors.Join(f.update(writtenFile, true, indented(now)), refusal)
}

// keepEdited copies a file that is about to be replaced or deleted if the user has edited it, so that it has none of our digests.
// The copy is named for its content, so it replaces no other.
func (f *Folder) keepEdited(name string, ours ...string) error {
	data, err := os.ReadFile(f.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	sum := digest(data)
	if err != nil || len(data) == 0 || slices.Contains(ours, sum) {
		return err
	}
	ext := path.Ext(name)
	copied := fmt.Sprintf("%s.edited-%.8s%s", strings.TrimSuffix(name, ext), sum, ext)
	if err := f.update(copied, true, data); err != nil {
		return err
	}
	f.Say(fmt.Sprintf("note: %s was changed after tritnet wrote it; that version is kept as %s", f.Path(name), path.Base(copied)))
	return nil
}
