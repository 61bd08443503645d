package folder

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report"
	"github.com/tritnet/tritnet/internal/lists"
)

const resultFile = "result.json"

// checksummed is the whole of resultFile.
type checksummed struct {
	SHA256 string          `json:"sha256"` // of the next value, as it stands in the file
	Result json.RawMessage `json:"result"`
}

type storedResult struct {
	Experiment string          `json:"experiment"` // as in the manifest at the time
	Version    string          `json:"version"`
	Title      string          `json:"title"`
	Command    []string        `json:"command"`
	Partial    string          `json:"partial,omitempty"`
	Settings   []string        `json:"settings,omitempty"`
	Config     json.RawMessage `json:"config"`
	Attached   []string        `json:"attached,omitempty"` // files that cannot be made again from the tables
	Tables     []storedTable   `json:"tables"`
}

// Stored is the result that a folder keeps.
type Stored struct {
	render.Result
	// Outdated says that the experiment has been extended since.
	Outdated bool
	attached []string
}

// Result reads the stored result, which is nil if there is none.
func (f *Folder) Result() (*Stored, error) {
	var (
		file checksummed
		s    storedResult
	)
	if err := readJSON(f.Path(resultFile), &file); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if digest(file.Result) != file.SHA256 || json.Unmarshal(file.Result, &s) != nil {
		return nil, Refuse("%s is damaged, as its checksum shows; `merge` or the command with --out writes it again", f.Path(resultFile))
	}
	r := render.Result{Version: s.Version, Title: s.Title, Command: s.Command, Partial: s.Partial, Settings: s.Settings, Config: s.Config, Cases: f.Cases}
	r.Tables = lists.Map(s.Tables, storedTable.restore)
	return &Stored{r, s.Experiment != f.Experiment, s.Attached}, nil
}

// Write stores a result and some files that go with it, and makes its tables, plots and report.
func (f *Folder) Write(r render.Result, attached []report.File) error {
	if err := f.Claim(); err != nil {
		return err
	}
	f.removeAbandoned()
	r.Command, r.Config, r.Cases = f.Reproduce, compact(f.Config), f.Cases // as it will be read back
	if err := f.store(r, lists.Map(attached, func(file report.File) string { return file.Name })); err != nil {
		return err
	}
	return f.writeDerived(r, attached, nil)
}

// markOutdated makes the stored result a partial one, before the experiment is extended.
// The new work may be killed or left to shards, and then nothing else would mark its files.
func (f *Folder) markOutdated() error {
	s, err := f.Result()
	if err != nil || s == nil || s.Partial != "" || s.Outdated {
		return err
	}
	s.Partial = "the experiment has been extended since these figures; `tritnet status` tells what is missing"
	if err := f.store(s.Result, s.attached); err != nil {
		return err
	}
	return f.Redraw(s)
}

func (f *Folder) store(r render.Result, attached []string) error {
	s := storedResult{
		Experiment: f.Experiment, Version: r.Version, Title: r.Title, Command: r.Command, Partial: r.Partial, Settings: r.Settings,
		Config: r.Config, Attached: attached, Tables: lists.Map(r.Tables, storeTable),
	}
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return f.update(resultFile, true, slices.Concat([]byte(`{"sha256":"`+digest(text)+`","result":`), text, []byte("}\n")))
}

func compact(valid json.RawMessage) json.RawMessage {
	text, _ := json.Marshal(valid)
	return text
}

// Redraw makes the tables, plots and report again from a stored result.
func (f *Folder) Redraw(s *Stored) error { return f.writeDerived(s.Result, nil, s.attached) }
