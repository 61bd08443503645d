package configs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// This file holds the values that can be written in more than one form.

// word reads one of a few words. Other describes the value's other form.
func word(name string, n *tree.Node, other string, words ...string) (string, error) {
	w := notation.Fold(n.Text)
	if n.Kind == tree.Scalar && slices.Contains(words, w) {
		return w, nil
	}
	problem := n.Mismatch(strings.Join(words, ", ") + " or " + other)
	if isWord(n) {
		problem = fmt.Errorf("%w%s", problem, notation.Suggest(w, slices.Values(words)))
	}
	return "", mistake(name, n, problem)
}

func isWord(n *tree.Node) bool {
	return n.Kind == tree.Scalar && strings.IndexFunc(notation.Fold(n.Text), unicode.IsLetter) == 0
}

// partNames is one name or a list. Its minus signs may be pasted from a paper.
type partNames struct{ names *[]string }

func (p partNames) read(r *reader, name string, n *tree.Node) error {
	err := bindTo(p.names).read(r, name, n)
	plainSigns(*p.names)
	return err
}

func (p partNames) write() *tree.Node { return bindTo(p.names).write() }

func plainSigns(names []string) {
	for i, name := range names {
		names[i] = notation.PlainSigns(name)
	}
}

// backups is none, auto or a map.
type backups struct{ *virtualnode.Backups }

func (b backups) read(r *reader, name string, n *tree.Node) error {
	if n.Kind == tree.Map {
		b.Auto = false
		err := bindTo(&b.Listed).read(r, name, n)
		for _, names := range b.Listed {
			plainSigns(names)
		}
		return err
	}
	w, err := word(name, n, "a map such as {3: [proc/1(0)]}", "none", "auto")
	b.Auto = w == "auto"
	return err
}

func (b backups) write() *tree.Node {
	switch {
	case b.Auto:
		return tree.Text("auto")
	case b.Listed == nil:
		return tree.Text("none")
	}
	return bindTo(&b.Listed).write()
}

// probability is one number, or one for each kind of part.
type probability struct{ *faults.Campaign }

func (p probability) form(byKind bool) value {
	if byKind {
		return bindTo(&p.ProbabilityByKind)
	}
	return bindTo(&p.Probability)
}

func (p probability) read(r *reader, name string, n *tree.Node) error {
	return p.form(n.Kind == tree.Map).read(r, name, n)
}

func (p probability) write() *tree.Node { return p.form(p.ProbabilityByKind != nil).write() }

// offeredLoad is a number or saturation.
type offeredLoad struct{ *faults.Experiment }

func (l offeredLoad) read(r *reader, name string, n *tree.Node) error {
	l.FindSaturation = isWord(n)
	l.ScaleFlows = l.Traffic.Pattern == switchnet.Flows && !l.FindSaturation
	if !l.FindSaturation {
		return bindTo(&l.Traffic.Load).read(r, name, n)
	}
	_, err := word(name, n, notation.AReal, "saturation")
	return err
}

func (l offeredLoad) write() *tree.Node {
	if l.FindSaturation {
		return tree.Text("saturation")
	}
	if l.RatesAsWritten() {
		return nil
	}
	return bindTo(&l.Traffic.Load).write()
}

// strike is auto, during, start or a cycle.
type strike struct{ *faults.Strike }

func (s strike) read(r *reader, name string, n *tree.Node) error {
	*s.Strike = faults.Strike{}
	if n.Kind == tree.Scalar && !isWord(n) {
		return bindTo(&s.At).read(r, name, n)
	}
	w, err := word(name, n, "a cycle", "auto", "during", "start")
	s.Auto = w == "auto"
	s.During = s.Auto || w == "during"
	return err
}

func (s strike) write() *tree.Node {
	switch {
	case s.During && s.Auto:
		return tree.Text("auto")
	case s.During:
		return tree.Text("during")
	case s.At == 0:
		return tree.Text("start")
	}
	return bindTo(&s.At).write()
}

// corruption is all or a list of nodes.
type corruption struct{ *faults.Event }

func (c corruption) read(r *reader, name string, n *tree.Node) error {
	if n.Kind == tree.List {
		return bindTo(&c.Corrupt).read(r, name, n)
	}
	_, err := word(name, n, "a list of nodes such as [0, -3]", "all")
	c.CorruptAll = true
	return err
}

func (c corruption) write() *tree.Node {
	if c.CorruptAll {
		return tree.Text("all")
	}
	return bindTo(&c.Corrupt).write()
}

// topLevelOnly stands for cases and sweep, which are taken out of the file before it is read.
type topLevelOnly struct{}

func (topLevelOnly) read(_ *reader, name string, n *tree.Node) error {
	return n.Errorf("%s cannot stand in a case or a sweep; move it to the top level of the file", name)
}

func (topLevelOnly) write() *tree.Node { return nil }

// choice is one of some words. It is checked as it is read, since it decides which other keys are.
type choice[T ~string] struct {
	field     *T
	choices   []T
	spellings map[T]T // other ways to write a choice
}

func (c choice[T]) read(r *reader, name string, n *tree.Node) error {
	if err := bindTo(c.field).read(r, name, n); err != nil {
		return err
	}
	*c.field = cmp.Or(c.spellings[*c.field], *c.field)
	if err := setting.CheckChoice(name, *c.field, c.choices...); err != nil {
		return n.Errorf("%v", err)
	}
	return nil
}

func (c choice[T]) write() *tree.Node { return bindTo(c.field).write() }
