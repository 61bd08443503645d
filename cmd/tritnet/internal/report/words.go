package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

func capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}

// given drops the empty sentences.
func given(sentences ...string) []string {
	return slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
}

// count writes a number of things, such as "1,000 trials". The plural adds an s.
func count[N int | float64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return amount(float64(n)) + " " + thing
}

// list joins at most five names, and counts the rest.
func list(names []string) string { return listUpTo(names, 5) }

func listUpTo(names []string, most int) string {
	if len(names) > most {
		names = append(names[:most-1:most-1], amount(float64(len(names)-most+1))+" others")
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// amount writes a whole number in full, and any other to three digits.
func amount(v float64) string { return rounded(v, 3) }

var superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// rounded keeps so many significant digits, and more if the figure would otherwise turn into 1.
func rounded(v float64, digits int) string {
	if v != 0 && math.Abs(v) < 1e-3 {
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits-1, 64), "e")
		return mantissa + "×10" + superscripts.Replace(strings.Replace(exponent, "-0", "-", 1))
	}
	decimals := 0
	if v != math.Trunc(v) {
		decimals = max(digits-1-int(math.Floor(math.Log10(math.Abs(v)))), 0)
	}
	for v < 1 && strconv.FormatFloat(v, 'f', decimals, 64)[0] == '1' {
		decimals++
	}
	return message.NewPrinter(language.English).Sprintf("%.*f", decimals, v)
}

// say writes a row's figure with its unit and interval.
func (r row) say(column string) string {
	e, unit := r.estimate(column), string(r.column(column).Unit)
	switch table.Unit(unit) {
	case "", table.UnitProbability, table.UnitShare, table.UnitCost:
		unit = ""
	case table.UnitP:
	default:
		unit = " " + unit
	}
	switch {
	case math.IsNaN(e.high) && e.low <= e.value:
		return fmt.Sprintf("%s%s [%s or more]", amount(e.value), unit, amount(e.low))
	case math.IsNaN(e.low) && e.value <= e.high:
		return fmt.Sprintf("%s%s [%s or less]", amount(e.value), unit, amount(e.high))
	case !(e.low < e.high):
		return amount(e.value) + unit
	case e.unseen() && e.low == 0:
		return "below " + amount(e.high) + unit
	}
	digits := 3
	for digits < 8 && rounded(e.low, digits) == rounded(e.high, digits) {
		digits++
	}
	return fmt.Sprintf("%s%s [%s, %s]", rounded(e.value, digits), unit, rounded(e.low, digits), rounded(e.high, digits))
}

// name says what a row is about, in quotes if it could be read as part of the sentence.
func (r row) name(keys ...string) string {
	if len(keys) > 1 || slices.Contains(keys, "case") {
		return "“" + r.shortName(keys...) + "”"
	}
	return r.shortName(keys...)
}

// names returns what each row is about, for a list.
func (rs rows) names(keys ...string) []string {
	return lists.Map(rs, func(r row) string { return r.name(keys...) })
}

// aside says in brackets what a row is about, if it is one of several.
func (r row) aside() string {
	if len(r.labels) == 0 {
		return ""
	}
	return " (" + r.about(r.labels...) + ")"
}
