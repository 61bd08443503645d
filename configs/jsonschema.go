package configs

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	js "github.com/google/jsonschema-go/jsonschema"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults"
)

// JSONSchema describes the experiment file to editors, with all that a registry adds. It knows the keys, their
// meanings, types, ranges, choices and defaults, in their usual spelling. Load checks names of parts and which keys go together.
func JSONSchema(r Registry) ([]byte, error) {
	known, err := newCatalogue(r)
	if err != nil {
		return nil, err
	}
	keys := schema(&settings{Experiment: faults.DefaultExperiment()}, known)
	s := keys.describe(known)
	s.Schema, s.Title = "https://json-schema.org/draft/2020-12/schema", "tritnet experiment"
	dotted := dottedKeys(keys)
	for name, changes := range map[string]*js.Schema{keyCases: mapOf(nil, mapOf(dotted, &js.Schema{})), keySweep: mapOf(dotted.CloneSchemas(), &js.Schema{})} {
		changes.Description = s.Properties[name].Description
		s.Properties[name] = changes
	}
	text, err := json.MarshalIndent(s, "", "  ")
	return append(text, '\n'), err
}

// dottedKeys describes the keys of a case or a sweep. They may reach into any value that is not a section.
func dottedKeys(keys section) *js.Schema {
	var all, leaves []string
	var walk func(name string, s section)
	walk = func(name string, s section) {
		for _, k := range s {
			all = append(all, join(name, k.name))
			if inner, ok := k.value.(section); ok {
				walk(join(name, k.name), inner)
			} else {
				leaves = append(leaves, regexp.QuoteMeta(join(name, k.name)))
			}
		}
	}
	walk("", keys)
	return either(words(all...), &js.Schema{Pattern: `^(` + strings.Join(leaves, "|") + `)\.`})
}

func either(forms ...*js.Schema) *js.Schema { return &js.Schema{AnyOf: forms} }

func ofType(names ...string) *js.Schema { return &js.Schema{Types: names} }

func orNull(s *js.Schema) *js.Schema { return either(s, ofType("null")) }

func listOf(item *js.Schema) *js.Schema { return &js.Schema{Type: "array", Items: item} }

func mapOf(names, value *js.Schema) *js.Schema {
	return &js.Schema{Types: []string{"object", "null"}, PropertyNames: names, AdditionalProperties: value}
}

func words[T ~string](choices ...T) *js.Schema {
	s := new(js.Schema)
	for _, c := range choices {
		s.Enum = append(s.Enum, string(c))
	}
	return s
}

// number also takes 1_000, which YAML leaves as text.
func number(kind string) *js.Schema {
	return &js.Schema{Types: []string{kind, "string"}, Pattern: `^[-+]?[0-9][0-9_]*$`}
}

func describeType[T any](known *catalogue) *js.Schema { return bindTo(new(T)).describe(known) }

func (s section) describe(known *catalogue) *js.Schema {
	d := &js.Schema{Types: []string{"object", "null"}, Properties: map[string]*js.Schema{}, AdditionalProperties: &js.Schema{Not: &js.Schema{}}}
	for _, k := range s {
		d.Properties[k.name] = k.describe(known)
		d.PropertyOrder = append(d.PropertyOrder, k.name)
	}
	return d
}

func (k *key) describe(known *catalogue) *js.Schema {
	d := k.value.describe(known)
	phrases := []string{k.help}
	for _, c := range k.conditions {
		phrases = append(phrases, c.describe())
	}
	if k.chosen != nil {
		phrases = append(phrases, "required without `sizing`")
	} else if k.noDefault {
		phrases = append(phrases, "required")
	} else if usual := k.value.write(); usual != nil && (usual.Text != "" && usual.Kind == tree.Scalar || len(usual.Items) > 0) {
		d.Default, _ = usual.MarshalJSON() // a tree always marshals
	}
	d.Description = strings.TrimPrefix(strings.Join(phrases, "; "), "; ")
	if k.low < k.high {
		d.Minimum = &k.low
		if !math.IsInf(k.high, 1) {
			d.Maximum = &k.high
		}
	}
	return d
}

func (b bound) describe(known *catalogue) *js.Schema {
	of := func(t reflect.Type) *js.Schema { return bind(reflect.New(t).Elem()).describe(known) }
	switch kind := b.Kind(); {
	case b.CanInt() || b.CanUint():
		return number("integer")
	case b.CanFloat():
		return number("number")
	case kind == reflect.Bool:
		return either(ofType("boolean"), words("yes", "no", "on", "off"))
	case kind == reflect.String:
		return b.describeText()
	case kind == reflect.Pointer:
		return of(b.Type().Elem())
	case kind == reflect.Map:
		return mapOf(of(b.Type().Key()), of(b.Type().Elem()))
	case kind == reflect.Array:
		list := listOf(of(b.Type().Elem()))
		list.MinItems, list.MaxItems = new(b.Len()), new(b.Len())
		return list
	}
	forms := []*js.Schema{listOf(of(b.Type().Elem()))}
	if b.Len() == 0 {
		forms = append(forms, ofType("null"))
	}
	if b.Type().Elem().Kind() == reflect.String {
		forms = append(forms, of(b.Type().Elem()))
	}
	return either(forms...)
}

// describeText takes the choices of a named type from its method `Choices() []T`, if it has one.
func (b bound) describeText() *js.Schema {
	list := b.MethodByName("Choices")
	if !list.IsValid() {
		return ofType("string", "number", "boolean")
	}
	var choices []string
	for _, c := range list.Call(nil)[0].Seq2() {
		choices = append(choices, c.String())
	}
	return words(choices...)
}

func (z nullable) describe(known *catalogue) *js.Schema { return orNull(z.bound.describe(known)) }

func (c choice[T]) describe(*catalogue) *js.Schema {
	return words(slices.Concat(c.choices, slices.Sorted(maps.Keys(c.spellings)))...)
}

func (protocolEntry) describe(known *catalogue) *js.Schema {
	kinds := known.protocols.Kinds()
	s := &js.Schema{Type: "object", Required: []string{"kind"}, Properties: map[string]*js.Schema{"kind": words(kinds...)}}
	for _, kind := range kinds {
		spec, _ := known.protocols.New(kind)
		s.AllOf = append(s.AllOf, &js.Schema{
			If: &js.Schema{Properties: map[string]*js.Schema{"kind": words(kind)}}, Then: protocolEntry{&spec}.keys().describe(known),
		})
	}
	return s
}

func (c channel) describe(known *catalogue) *js.Schema {
	kind := c.find("kind").describe(known)
	d := either(c.section.describe(known), kind)
	d.Default = kind.Default
	return d
}

func (partNames) describe(known *catalogue) *js.Schema { return describeType[[]string](known) }

func (b backups) describe(known *catalogue) *js.Schema {
	listed := bindTo(&b.Listed).describe(known)
	listed.Types = []string{"object"}
	return either(words("none", "auto"), listed)
}

func (p probability) describe(known *catalogue) *js.Schema {
	return either(p.form(false).describe(known), p.form(true).describe(known))
}

func (offeredLoad) describe(*catalogue) *js.Schema {
	return either(number("number"), words("saturation"))
}

func (strike) describe(*catalogue) *js.Schema {
	return either(words("auto", "during", "start"), number("integer"))
}

func (corruption) describe(*catalogue) *js.Schema {
	return either(words("all"), listOf(number("integer")))
}

func (topLevelOnly) describe(*catalogue) *js.Schema { return new(js.Schema) }

func (filePath) describe(*catalogue) *js.Schema { return ofType("string", "number") }

func (*numbers[T]) describe(*catalogue) *js.Schema {
	return either(number("integer"), listOf(number("integer")), ofType("null"))
}

func (g *gridSize) describe(known *catalogue) *js.Schema {
	return either(g.numbers.describe(known), &js.Schema{Type: "string", Pattern: product.String()})
}

func (packetSizes) describe(known *catalogue) *js.Schema {
	return either(describeType[int](known), describeType[[]int](known), describeType[map[int]float64](known))
}

func (g groups) describe(known *catalogue) *js.Schema {
	return mapOf(nil, g.keys(new(faults.Group)).describe(known))
}

func (s span) describe(*catalogue) *js.Schema {
	forms := either(&js.Schema{Type: "string", Pattern: `^[0-9.].*[A-Za-z]$`}, ofType("null"))
	if s.none != "" {
		forms.AnyOf = append(forms.AnyOf, words(s.none))
	}
	return forms
}

func (positive[T]) describe(known *catalogue) *js.Schema { return orNull(describeType[T](known)) }

func (b byKind[T]) describe(known *catalogue) *js.Schema {
	one := func() *js.Schema { return b.form(new(T)).describe(known) }
	return either(one(), mapOf(describeType[faults.PartKind](known), one()))
}

func (a automatic) describe(known *catalogue) *js.Schema { return orNull(a.bound.describe(known)) }
