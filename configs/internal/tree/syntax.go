package tree

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/tritnet/tritnet/internal/notation"
)

var tooDeep = fmt.Sprintf("values are nested deeper than the limit of %d levels; remove the extra brackets", MaxDepth)

// remedies pairs a piece of the YAML library's message with what to do about it.
var remedies = [][2]string{
	{"UTF-", "save the file as UTF-8 text"},
	{"Unicode character", "save the file as UTF-8 text"},
	{"control characters", "save the file as plain UTF-8 text"},
	{"incompatible YAML", "remove the %YAML line"},
	{"tab character", "indent with spaces, not tabs"},
	{"cannot start any token", "indent with spaces, not tabs, and quote text that starts with @, % or `"},
	{"',' or ']'", "separate the items with commas and close the list with ]"},
	{"',' or '}'", "separate the keys with commas and close the map with }"},
	{"expected node content", "close every [ and {, and remove any doubled comma"},
	{"mapping values are not allowed", "line up the keys of a section, put a space after each colon, and quote text that holds a colon"},
	{"expected ':'", "write `key: value`, with a space after the colon"},
	{"end of stream", "close the quotes"},
	{"unknown anchor", "define it first with &, or quote text that starts with *"},
	{"escape", "use single quotes around text that holds a backslash"},
	{"", "line up the keys of each section and the dashes of each list, and quote text with special characters"},
}

var libraryError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

func splitError(err error) (line int, problem string) {
	m := libraryError.FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(m[1]) // 0 where the library names no line
	return line, m[2]
}

// explain turns a syntax error into a line and a problem with its remedy.
func explain(data []byte, err error) (int, string) {
	line, problem := splitError(err)
	if strings.Contains(problem, "max depth") {
		return line, tooDeep
	}
	lines := bytes.SplitAfter(bytes.TrimRight(data, "\r\n"), []byte("\n"))
	where := "this"
	line = min(max(line, 1), len(lines))
	if len(data) <= searchable {
		line = firstBadLine(lines, line, problem)
	} else {
		where = "this line or a later one"
	}
	remedy := remedies[slices.IndexFunc(remedies, func(r [2]string) bool { return strings.Contains(problem, r[0]) })][1]
	// Text copied from a web page brings these two, and the library names neither.
	misspaced := func(line []byte) bool { return bytes.ContainsRune(line, '\u00a0') && noBreakSpace.Match(line) }
	if i := slices.IndexFunc(lines[:line], misspaced); i >= 0 {
		line, remedy = i+1, "this line has a no-break space (U+00A0), so retype its spaces"
	} else if bytes.HasPrefix(lines[line-1], []byte("```")) {
		remedy = "remove the code fence"
	}
	return line, fmt.Sprintf("%s is not valid YAML (%s); %s", where, notation.Shorten(problem), remedy)
}

// noBreakSpace matches one where YAML needs a plain space.
var noBreakSpace = regexp.MustCompile(`^[ -]*\x{a0}|^[^#]*:\x{a0}`)

// searchable is the most bytes in which firstBadLine looks, since it parses them a dozen times.
const searchable = 64 << 10

// firstBadLine finds the shortest start of the text that has the same problem. The library's own
// line is only a lower bound: it may be missing, one too low, or the start of the enclosing section.
func firstBadLine(lines [][]byte, from int, problem string) int {
	return from + sort.Search(len(lines)-from, func(i int) bool {
		_, err := documents(bytes.Join(lines[:from+i], nil))
		if err == nil {
			return false
		}
		_, same := splitError(err)
		return same == problem
	})
}

// checkCommas refuses [0,05] and [0,1, 0,2], which YAML would split at their decimal commas.
func (c *converter) checkCommas(list *yaml.Node) error {
	items := list.Content
	spaced := false
	for i := 1; i < len(items); i++ {
		a, b := items[i-1], items[i]
		spaced = spaced || a.Kind == yaml.ScalarNode && a.Style == 0 && a.Line == b.Line && !adjacent(a, b)
	}
	for i := 1; i < len(items); i++ {
		a, b := items[i-1], items[i]
		if touching(a, b) && (spaced || zeroThenDigit.MatchString(b.Value)) {
			return c.commaError(a, b)
		}
	}
	return nil
}

var (
	digits        = regexp.MustCompile(`^[0-9]+$`)
	fraction      = regexp.MustCompile(`^[0-9]+([eE][-+]?[0-9]+)?$`)
	zeroThenDigit = regexp.MustCompile(`^0[0-9]`)
)

// adjacent reports whether nothing but a comma stands between two items.
func adjacent(a, b *yaml.Node) bool {
	return a.Line == b.Line && b.Column == a.Column+len([]rune(a.Value))+1
}

// touching reports whether two scalars could be the halves of one number.
func touching(a, b *yaml.Node) bool {
	return a.Style == 0 && b.Style == 0 && adjacent(a, b) &&
		digits.MatchString(strings.TrimPrefix(notation.PlainSigns(a.Value), "-")) && fraction.MatchString(b.Value)
}

func (c *converter) commaError(a, b *yaml.Node) error {
	return c.at(a.Line).Errorf("%v; for two values, put a space after every comma", notation.CommaError(a.Value+","+b.Value))
}
