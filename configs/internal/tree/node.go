package tree

import (
	"fmt"
	"strconv"
	"strings"
)

// Place is where a user wrote something: a line of a file, or a flag.
type Place struct {
	Source string // a file name, or a flag with its value
	Line   int    // from 1; 0 for a flag
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Source
	}
	return p.Source + ":" + strconv.Itoa(p.Line)
}

// Errorf returns an Error at this place.
func (p Place) Errorf(format string, args ...any) error {
	return &Error{Place: p, Problem: fmt.Sprintf(format, args...)}
}

// Error is a user's mistake.
type Error struct {
	Place
	Problem string // what is wrong, and the remedy
}

func (e *Error) Error() string { return e.String() + ": " + e.Problem }

// Kind says what a node holds.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a value. Nodes are shared between trees and never change.
type Node struct {
	Place
	Kind    Kind
	Text    string  // of a scalar; of a null, how it was spelled, which is empty if it was left out
	Joined  string  // in a list, the number that this item and the one before spell if their comma is a decimal comma
	Literal bool    // a scalar that the program made, which JSON writes without quotes
	Items   []*Node // of a list
	Entries []Entry // of a map, in the order written
}

// Entry is a key of a map with its value.
type Entry struct{ Key, Value *Node }

// Text returns a scalar that is text.
func Text(s string) *Node { return &Node{Kind: Scalar, Text: s} }

// Literal returns a scalar that is a number or a boolean in JSON's spelling.
func Literal(s string) *Node { return &Node{Kind: Scalar, Text: s, Literal: true} }

// Fold returns the form in which keys and choices are compared.
func Fold(s string) string { return strings.ToLower(PlainSigns(strings.TrimSpace(s))) }

// PlainSigns replaces the minus signs and dashes of typeset text with the keyboard's.
func PlainSigns(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\u2212' || r >= '\u2010' && r <= '\u2014' {
			return '-'
		}
		return r
	}, s)
}

// Describe names a value in a message.
func (n *Node) Describe() string {
	switch n.Kind {
	case Scalar:
		return Quote(n.Text)
	case List:
		return "a list"
	case Map:
		return "a map"
	default:
		return "nothing"
	}
}

// Quote quotes a user's text for a message, cutting it short if it is long.
func Quote(s string) string { return strconv.Quote(Shorten(s)) }

// Shorten cuts text to a length that suits a message.
func Shorten(s string) string {
	const most = 80
	if r := []rune(s); len(r) > most {
		return string(r[:most]) + "..."
	}
	return s
}

// Size counts the nodes of a tree.
func (n *Node) Size() int {
	size := 1
	for _, item := range n.Items {
		size += item.Size()
	}
	for _, e := range n.Entries {
		size += 1 + e.Value.Size()
	}
	return size
}
