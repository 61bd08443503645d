package notation

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

var (
	decimal   = regexp.MustCompile(`^[-+]?(\d+(_\d+)*(\.(\d+(_\d+)*)?)?|\.\d+(_\d+)*)(e[-+]?\d{1,3})?$`)
	withComma = regexp.MustCompile(`^[-+]?[\d.]*(,[\d.]+)+(e[-+]?\d+)?$`)
	grouped   = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,.' \x{a0}\x{2009}\x{202f}]\d{3})+$`)
	nonDigit  = regexp.MustCompile(`[^-+\d]`)
)

// longestNumber keeps the exact arithmetic on a number cheap.
const longestNumber = 100

// What Real and Whole expect, for messages.
const (
	AReal  = "a number such as 0.05 or 1e-3"
	AWhole = "a whole number"
)

// plain returns a number in a form that strconv and math/big both read.
func plain(text, want string) (string, error) {
	switch s := Fold(text); {
	case len(s) > longestNumber:
	case decimal.MatchString(s):
		return strings.ReplaceAll(s, "_", ""), nil
	case withComma.MatchString(s):
		return "", CommaError(s)
	case grouped.MatchString(s):
		return "", fmt.Errorf("%s has separators between its digits; write %s", Quote(text), ungroup(s))
	case strings.HasSuffix(s, "%"):
		return "", fmt.Errorf("%s is a percentage; write a plain number, such as 0.05 for 5%%", Quote(text))
	}
	return "", fmt.Errorf("expected %s, found %s", want, Quote(text))
}

func ungroup(s string) string { return nonDigit.ReplaceAllString(s, "_") }

// CommaError says what is wrong with digits that have commas between them.
func CommaError(s string) error {
	switch point := strings.Replace(s, ",", ".", 1); {
	case grouped.MatchString(s):
		return fmt.Errorf("the comma in %s could be a decimal comma or separate thousands; write %s, or use a decimal point", s, ungroup(s))
	case decimal.MatchString(Fold(point)):
		return fmt.Errorf("%s looks like a number with a decimal comma; write %s", s, point)
	default:
		return fmt.Errorf("%s has a comma; write one number, with a decimal point and no separators", Shorten(s))
	}
}

func tooLarge(s string) error { return errors.New(s + " is too large; write a smaller number") }

// Real reads a finite number.
func Real(text string) (float64, error) {
	if n, ok := quickInt(text); ok {
		return float64(n), nil
	}
	s, err := plain(text, AReal)
	if err != nil {
		return 0, err
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, tooLarge(s)
	}
	if f == 0 {
		return 0, nil // never -0
	}
	return f, nil
}

// RealCell is Real for a cell of a table, where a comma that cannot separate thousands is a decimal comma.
func RealCell(text string) (float64, error) {
	if strings.Contains(text, ",") && !grouped.MatchString(Fold(text)) {
		if f, err := Real(strings.Replace(text, ",", ".", 1)); err == nil {
			return f, nil
		}
	}
	return Real(text)
}

// Whole reads a whole number exactly.
func Whole(text string) (*big.Int, error) {
	s, err := plain(text, AWhole)
	if err != nil {
		return nil, err
	}
	if grouped.MatchString(s) {
		return nil, fmt.Errorf("the point in %s could be a decimal point or separate thousands; write a whole number without it, such as %s", s, ungroup(s))
	}
	r, _ := new(big.Rat).SetString(s) // s matched `decimal`
	if !r.IsInt() {
		below := new(big.Int).Div(r.Num(), r.Denom())
		return nil, fmt.Errorf("%s is not a whole number; write %d or %d", s, below, new(big.Int).Add(below, big.NewInt(1)))
	}
	return r.Num(), nil
}

// Int is Whole for numbers that fit 64 bits. It is fast on the forms that programs write by the million.
func Int(text string) (int64, error) {
	if n, ok := quickInt(text); ok {
		return n, nil
	}
	n, err := Whole(text)
	switch {
	case err != nil:
		return 0, err
	case !n.IsInt64():
		return 0, tooLarge(strings.TrimSpace(text))
	}
	return n.Int64(), nil
}

// quickInt reads 12, 12.0 and 1.200000000000000000e+01. A float64 is exact for up to 15 digits.
func quickInt(text string) (int64, bool) {
	if len(text) > longestNumber {
		return 0, false
	}
	point, exponent := -1, len(text)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '.':
			point = i
		case c == 'e' || c == 'E':
			exponent = i
		case (c < '0' || c > '9') && c != '-' && c != '+':
			return 0, false
		}
	}
	if point < 0 && exponent == len(text) {
		n, err := strconv.ParseInt(text, 10, 64)
		return n, err == nil
	}
	// Three decimals could be thousands, and a longer exponent could underflow.
	if point >= 0 && point == len(text)-4 || len(text)-exponent > 4 || len(strings.TrimRight(text[:exponent], "0")) > 15 {
		return 0, false
	}
	f, err := strconv.ParseFloat(text, 64)
	return int64(f), err == nil && f == math.Trunc(f) && math.Abs(f) < 1e15 && (f != 0 || strings.Trim(text[:exponent], "+-.0") == "")
}
