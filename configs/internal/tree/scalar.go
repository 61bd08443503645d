package tree

import (
	"errors"
	"fmt"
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

// number returns the decimal digits of a scalar, in a form that strconv and math/big both read.
func (n *Node) number(want string) (string, error) {
	s := Fold(n.Text)
	switch {
	case n.Kind != Scalar || len(s) > longestNumber:
	case decimal.MatchString(s):
		return strings.ReplaceAll(s, "_", ""), nil
	case withComma.MatchString(s):
		return "", errors.New(commaProblem(s))
	case grouped.MatchString(s):
		return "", fmt.Errorf("%s has separators between its digits; write %s", n.Describe(), ungroup(s))
	case strings.HasSuffix(s, "%"):
		return "", fmt.Errorf("%s is a percentage; write a plain number, such as 0.05 for 5%%", n.Describe())
	}
	return "", n.Mismatch(want)
}

func ungroup(s string) string { return nonDigit.ReplaceAllString(s, "_") }

func commaProblem(s string) string {
	switch point := strings.Replace(s, ",", ".", 1); {
	case grouped.MatchString(s):
		return fmt.Sprintf("the comma in %s could be a decimal comma or separate thousands; write %s, or use a decimal point", s, ungroup(s))
	case decimal.MatchString(Fold(point)):
		return fmt.Sprintf("%s looks like a number with a decimal comma; write %s", s, point)
	default:
		return fmt.Sprintf("%s has a comma; write one number, with a decimal point and no separators", Shorten(s))
	}
}

// Mismatch returns the problem of a value that is not of the wanted type.
func (n *Node) Mismatch(want string) error {
	if n.Kind == Null {
		return fmt.Errorf("the value is missing; write %s, or remove the key", want)
	}
	return fmt.Errorf("expected %s, found %s", want, n.Describe())
}

// Real reads a finite decimal number.
func (n *Node) Real() (float64, error) {
	s, err := n.number("a number such as 0.05 or 1e-3")
	if err != nil {
		return 0, err
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, fmt.Errorf("%s is too large; write a smaller number", s)
	}
	if f == 0 {
		return 0, nil // never -0
	}
	return f, nil
}

// Whole reads a whole number, exactly and in base ten.
func (n *Node) Whole() (*big.Int, error) {
	s, err := n.number("a whole number")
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

// Bool reads true or false, also as yes, no, on or off.
func (n *Node) Bool() (bool, error) {
	switch Fold(n.Text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, n.Mismatch("true or false")
}
