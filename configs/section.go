package configs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/notation"
)

// key declares one key. The loader, the JSON Schema and docs/experiment.md all come from it.
type key struct {
	name       string
	value      value
	help       string      // its meaning, as a phrase in Markdown
	low, high  float64     // its range, unless both are 0
	conditions []condition // under which it is read
	noDefault  bool
	chosen     func() bool // whether a key without a default may be left out after all
	given      bool        // by the tree that was read
}

func field[T any](name string, p *T, help string) *key { return custom(name, bindTo(p), help) }

func custom(name string, v value, help string) *key { return &key{name: name, value: v, help: help} }

// within states a number's range. The package that uses the number enforces it, for library users too,
// and a test holds the two together.
func (k *key) within(low, high float64) *key {
	k.low, k.high = low, high
	return k
}

// nullable lets null stand for the field's zero value, whose meaning depends on other keys.
func (k *key) nullable() *key {
	k.value = nullable{k.value.(bound)}
	return k
}

// auto lets null stand for switchnet.Auto, where 0 means 0.
func (k *key) auto() *key {
	k.value = automatic{k.value.(bound)}
	return k
}

// required marks a key that has no default. It is written only if given, so a section that is
// made afresh for writing needs giveAll.
func (k *key) required() *key {
	k.noDefault = true
	return k
}

// requiredUnless marks a key that has no default, but that may be chosen for the user.
func (k *key) requiredUnless(chosen func() bool) *key {
	k.chosen = chosen
	return k.required()
}

// only limits a key to some kinds or models.
func (k *key) only(conditions ...condition) *key {
	k.conditions = conditions
	return k
}

// unmet returns the first condition that keeps the key from being read, or nil.
func (k *key) unmet() condition {
	if i := slices.IndexFunc(k.conditions, func(c condition) bool { return !c.holds() }); i >= 0 {
		return k.conditions[i]
	}
	return nil
}

// section is a map with fixed keys.
type section []*key

func (s section) find(name string) *key {
	if i := slices.IndexFunc(s, func(k *key) bool { return k.name == name }); i >= 0 {
		return s[i]
	}
	return nil
}

// lookUp follows a path through sections. It returns the last key reached, which is nil if that step is unknown,
// with its section and its position in the path.
func (s section) lookUp(path tree.Path) (k *key, in section, depth int) {
	for depth = 0; ; depth++ {
		k = s.find(path[depth])
		if k == nil {
			return nil, s, depth
		}
		inner, ok := k.value.(section)
		if !ok || depth == len(path)-1 {
			return k, s, depth
		}
		s = inner
	}
}

// giveAll makes write include the keys that have no default.
func (s section) giveAll() section {
	for _, k := range s {
		k.given = true
	}
	return s
}

func (s section) read(r *reader, name string, n *tree.Node) error {
	if n.Kind != tree.Map && n.Kind != tree.Null {
		return mistake(name, n, n.Mismatch(fmt.Sprintf("keys such as `%s: ...`, with a space after each colon", s[0].name)))
	}
	entries := make(map[*key]tree.Entry, len(n.Entries))
	for _, e := range n.Entries {
		k := s.find(notation.Fold(e.Key.Text))
		if k == nil {
			return s.unknown(name, e.Key)
		}
		entries[k], k.given = e, true
		r.spell(e.Key, func() *tree.Node { return tree.Text(k.name) })
	}
	for _, k := range s {
		if err := k.read(r, join(name, k.name), entries[k], n); err != nil {
			return err
		}
	}
	return nil
}

func (k *key) read(r *reader, name string, e tree.Entry, parent *tree.Node) error {
	unmet := k.unmet()
	switch {
	case !k.given:
		if k.noDefault && !r.allKeys && unmet == nil && (k.chosen == nil || !k.chosen()) {
			return parent.Errorf("%s is missing and has no default; add it", name)
		}
		return nil
	case r.allKeys || k.conditions == nil:
	case unmet != nil:
		r.ignore(e.Key, func() string {
			if e.Value.Kind == tree.Null {
				return "" // nothing is lost
			}
			remedy := "remove it"
			if e.Key.Line > 0 {
				remedy += " (--set " + name + "=null does that for one run)"
			}
			return fmt.Sprintf("%s is not read %s, or %s", name, unmet.explain(), remedy)
		})
		return nil
	default:
		r.use(e.Key)
	}
	return r.read(k.value, name, e.Value)
}

func (s section) write() *tree.Node {
	n := &tree.Node{Kind: tree.Map}
	for _, k := range s {
		if v := k.value.write(); v != nil && (k.given || !k.noDefault) {
			n.Add(k.name, v)
		}
	}
	return n
}

// unknown returns the error for a key that the section lacks.
func (s section) unknown(name string, written *tree.Node) error {
	text := notation.Fold(written.Text)
	names := lists.Map(s, func(k *key) string { return k.name })
	remedy := "the keys here are " + strings.Join(names, ", ")
	if near := notation.NearMiss(text, slices.Values(names)); near != "" {
		remedy = fmt.Sprintf("did you mean %s? The keys here are %s", join(name, near), strings.Join(names, ", "))
	}
	outer, inner, dotted := strings.Cut(text, ".")
	switch homes := homesOf(text); {
	case strings.ContainsAny(text, ":="):
		remedy = "write `key: value`, with a space after the colon"
	case dotted && s.find(outer) != nil:
		remedy = fmt.Sprintf("write `%s: {%s: ...}`, since dotted keys belong in cases, sweep and --set", outer, notation.Shorten(inner))
	case len(homes) > 0:
		remedy = fmt.Sprintf("it belongs elsewhere; did you mean %s?", strings.Join(homes, " or "))
	}
	return written.Errorf("unknown key %s; %s", notation.Quote(join(name, written.Text)), remedy)
}

// homesOf finds the places in the schema where a misplaced key would be right.
func homesOf(name string) []string {
	var homes []string
	for _, k := range bareSchema() {
		if k.name == name {
			homes = append(homes, name+" at the top level")
		}
		if inner, ok := k.value.(section); ok && inner.find(name) != nil {
			homes = append(homes, join(k.name, name))
		}
	}
	return homes
}

func join(section, key string) string {
	if section == "" {
		return key
	}
	return section + "." + key
}

// condition says when a key is read. It depends on a key of the same section.
// Every point of a sweep builds all conditions anew, so each is one small allocation.
type condition interface {
	holds() bool
	// explain completes "the key is not read ...", up to the last remedy.
	explain() string
	// describe states the condition for the manual, as in "not with `pool`".
	describe() string
}

// oneOf is the condition that a key has one of some choices.
type oneOf[T ~string] struct {
	selector string
	p        *T
	choices  []T
}

func when[T ~string](selector string, p *T, choices ...T) condition {
	return oneOf[T]{selector, p, choices}
}

func (c oneOf[T]) holds() bool { return slices.Contains(c.choices, *c.p) }

func (c oneOf[T]) explain() string {
	return fmt.Sprintf("under `%s: %s`; use %s", c.selector, *c.p, alternatives(c.selector+": ", " or ", c.choices))
}

func (c oneOf[T]) describe() string {
	return "only with `" + c.selector + ": " + strings.TrimPrefix(alternatives("", ", ", c.choices), "`")
}

func alternatives[T ~string](prefix, separator string, choices []T) string {
	quoted := lists.Map(choices, func(c T) string { return fmt.Sprintf("`%s%s`", prefix, c) })
	return strings.Join(quoted, separator)
}

// noneOf is the opposite of oneOf.
type noneOf[T ~string] oneOf[T]

func unless[T ~string](selector string, p *T, choices ...T) condition {
	return noneOf[T]{selector, p, choices}
}

func (c noneOf[T]) holds() bool { return !slices.Contains(c.choices, *c.p) }

func (c noneOf[T]) explain() string {
	return fmt.Sprintf("under `%s: %s`; use another %[1]s", c.selector, *c.p)
}

func (c noneOf[T]) describe() string {
	return "not with " + alternatives(c.selector+": ", " or ", c.choices)
}

// nonzero is the condition that a number is not 0, or that a choice has been made.
type nonzero[T int | float64 | ~string] struct {
	selector string
	p        *T
}

func with[T int | float64 | ~string](selector string, p *T) condition { return nonzero[T]{selector, p} }

func (c nonzero[T]) holds() bool      { return *c.p != *new(T) }
func (c nonzero[T]) explain() string  { return fmt.Sprintf("without `%s`; add that", c.selector) }
func (c nonzero[T]) describe() string { return fmt.Sprintf("only with `%s`", c.selector) }

// isZero is the opposite of nonzero.
type isZero nonzero[int]

func lacking(selector string, p *int) condition { return isZero{selector, p} }

func (c isZero) holds() bool { return *c.p == 0 }
func (c isZero) explain() string {
	return fmt.Sprintf("beside `%s`, which decides it; drop `%[1]s`", c.selector)
}
func (c isZero) describe() string { return fmt.Sprintf("not with `%s`", c.selector) }
