package graphfile

import (
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the switches of a file and the links between them, each once, with A < B and sorted by A and then B.
// The notes tell of everything that was ignored or assumed. A mistake in the file is an *Error.
// Time and memory are about linear in the size of the file.
func Read(r io.Reader, f Format, w Weights) (n Network, notes []string, err error) {
	parse := map[Format]func(*draft, string){Edges: readEdges, DOT: readDOT, GraphML: readGraphML, Anynet: readAnynet}[f]
	if parse == nil {
		return Network{}, nil, unknownFormat(f)
	}
	text, err := readText(r)
	if err != nil {
		return Network{}, nil, err
	}
	d := &draft{format: f, weights: w, index: map[string]int32{}}
	parse(d, text)
	if n = d.finish(); d.failed() {
		return Network{}, nil, d.err
	}
	return n, d.notes.list(), nil
}

// readText returns the content with \n at the end of each line.
func readText(r io.Reader) (string, error) {
	tooLarge := &Error{Problem: fmt.Sprintf("the file is past the limit of %d MiB or %d lines; use a smaller graph, or a terser format such as edges",
		MaxBytes>>20, MaxLines)}
	var all strings.Builder
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > MaxBytes {
				return "", tooLarge
			}
			all.Grow(int(info.Size()))
		}
	}
	if _, err := io.Copy(&all, io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1)); err != nil {
		return "", err
	}
	text := all.String()
	switch {
	case len(text) > MaxBytes || max(strings.Count(text, "\n"), strings.Count(text, "\r")) > MaxLines:
		return "", tooLarge
	case strings.Contains(text, "\x00"):
		return "", &Error{Problem: "this is not a text file; unpack it if it is compressed, and save it as UTF-8"}
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}
