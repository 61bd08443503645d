package tracefile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tritnet/tritnet/internal/lists"
)

// role is what a column holds.
type role int

const (
	cycle role = iota
	source
	destination
	flits
	rate
	roles

	ignored = roles
	unnamed = roles + 1 // and so it must be empty
)

var roleNames = [roles]string{"cycle", "source", "destination", "flits", "rate"}

// synonyms match a heading in lower case, with only its letters and digits.
var synonyms = [roles]*regexp.Regexp{
	regexp.MustCompile(`^(inject(ion)?|start|send)?(cycles?|time(stamp)?|ticks?|clock|t)((in)?cycles)?$`),
	regexp.MustCompile(`^(source|src|from|sender)(node)?(id)?$`),
	regexp.MustCompile(`^(destination|dest|dst|to|target|receiver)(node)?(id)?$`),
	regexp.MustCompile(`^(packet|pkt|num|n)?(flits?|flitcount|size|length|len)((in)?flits)?$`),
	regexp.MustCompile(`^((flow|flit)?(rate|load|demand|weight)((in)?flits(per)?cycle)?|flits(per)?cycle)$`),
}

// format is a kind of file.
type format struct {
	columns []role // in the order of a file without a header; the first are required

	// For messages:
	file, row    string
	needs, cells string // the required columns, and how many a row has
	most         string
}

const required = 3

var (
	traceFormat = &format{[]role{cycle, source, destination, flits}, "trace", "packet", "cycle, source and destination", "three or four whole numbers", "four"}
	flowsFormat = &format{[]role{source, destination, rate}, "table", "flow", "source, destination and rate", "three numbers", "three"}
)

func isSign(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (f *format) roleOf(heading string) role {
	if isBlank(heading) {
		return unnamed
	}
	name := strings.Join(strings.FieldsFunc(strings.ToLower(heading), isSign), "")
	if i := slices.IndexFunc(f.columns, func(r role) bool { return synonyms[r].MatchString(name) }); i >= 0 {
		return f.columns[i]
	}
	return ignored
}

func (f *format) rolesOf(headings []string) []role { return lists.Map(headings, f.roleOf) }

// missing names the first column that a header needs and lacks, or is empty.
func (f *format) missing(columns []role) string {
	for _, r := range f.columns[:required] {
		if !slices.Contains(columns, r) {
			return roleNames[r]
		}
	}
	return ""
}

func (f *format) headerRemedy() string {
	names := lists.Map(f.columns, func(r role) string { return roleNames[r] })
	return "write a header such as " + strings.Join(names, ",") + " right above the " + f.row + "s"
}

func (f *format) errEmpty() error {
	return mistake(0, "the %s holds no %ss; give it rows of %s", f.file, f.row, f.needs)
}
