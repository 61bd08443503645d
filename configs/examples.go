package configs

import (
	"cmp"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/notation"
)

// The first line of an example describes it, and the second gives its command.
//
//go:embed examples/*.yaml
var exampleFiles embed.FS

// Example is a built-in experiment file.
type Example struct {
	Name        string
	Command     string // the command line that it was written for
	Description string
	Text        []byte
}

// Examples lists the built-in examples by name.
func Examples() []Example {
	files, _ := fs.Glob(exampleFiles, "examples/*.yaml") // the pattern is valid
	examples := lists.Map(files, func(file string) Example {
		text, _ := exampleFiles.ReadFile(file) // it is embedded
		lines := strings.SplitN(string(text), "\n", 3)
		return Example{
			Name:        strings.TrimSuffix(path.Base(file), ".yaml"),
			Description: strings.Trim(lines[0], "# \r"),
			Command:     strings.Trim(lines[1], "# \r"),
			Text:        text,
		}
	})
	slices.SortFunc(examples, func(a, b Example) int { return strings.Compare(a.Name, b.Name) })
	return examples
}

// FindExample returns the built-in example with this name, in any letter case.
func FindExample(name string) (Example, bool) {
	examples := Examples()
	if i := slices.IndexFunc(examples, func(e Example) bool { return strings.EqualFold(e.Name, name) }); i >= 0 {
		return examples[i], true
	}
	return Example{}, false
}

// ExampleAdvice ends a sentence that says that there is no built-in example of some name.
func ExampleAdvice(name string) string {
	names := lists.Map(Examples(), func(e Example) string { return e.Name })
	return cmp.Or(notation.Suggest(strings.TrimSpace(name), slices.Values(names)), ";") + " `tritnet examples` lists them all"
}
