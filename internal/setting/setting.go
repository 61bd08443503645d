// Package setting checks the values of an experiment, and blames a bad one on its key.
package setting

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/notation"
)

// Error is a setting that cannot be used. Key is its dotted name in the experiment file.
type Error struct {
	Key     string
	Problem string // what is wrong, and the remedy
}

func (e *Error) Error() string { return e.Key + ": " + e.Problem }

// CheckChoice returns an *Error that lists the choices, unless value is one of them.
func CheckChoice[T ~string](key string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	names := lists.Strings(choices)
	return &Error{key, fmt.Sprintf("%q is not one of %s%s",
		value, strings.Join(names, ", "), notation.Suggest(string(value), slices.Values(names)))}
}

// Word is a setting that is one of a few words. Its zero value can list them too.
type Word[T any] interface {
	~string
	Choices() []T
}

// CheckWord is CheckChoice with the choices of the value's type.
func CheckWord[T Word[T]](key string, value T) error {
	return CheckChoice(key, value, value.Choices()...)
}

// CheckRange returns an *Error unless a value lies from low to high. The highest value of its type is no limit.
func CheckRange[T ~int | ~int32 | ~int64 | ~float64](key string, v, low, high T) error {
	switch {
	case v >= low && v <= high:
		return nil
	case float64(high) >= math.MaxInt64:
		return &Error{key, fmt.Sprintf("%v is out of range; use %v or more", v, low)}
	}
	return &Error{key, fmt.Sprintf("%v is out of range; use a value from %v to %v", v, low, high)}
}
