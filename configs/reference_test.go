package configs

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/template"

	js "github.com/google/jsonschema-go/jsonschema"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

var update = flag.Bool("update", false, "write docs/experiment.md anew")

// reference writes docs/experiment.md from the descriptions that the JSON Schema is made of.
type reference struct {
	*testing.T
	known *catalogue
	top   *js.Schema
}

func newReference(t *testing.T) reference {
	known, err := newCatalogue(Builtin())
	if err != nil {
		t.Fatal(err)
	}
	return reference{t, known, schema(&settings{Experiment: faults.DefaultExperiment()}, known).describe(known)}
}

func TestTheReferenceIsWhatTheDeclarationsGive(t *testing.T) {
	const path = "../docs/experiment.md"
	r := newReference(t)
	var page strings.Builder
	functions := template.FuncMap{"section": r.section, "protocols": r.protocols}
	if err := template.Must(template.New("experiment.md.tmpl").Funcs(functions).ParseGlob("testdata/*.tmpl")).Execute(&page, nil); err != nil {
		t.Fatal(err)
	}
	for _, name := range r.top.PropertyOrder {
		if !strings.Contains(page.String(), "\n## "+name+"\n") {
			t.Errorf("the template lacks the section %s", name)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if kept, err := os.ReadFile(path); strings.ReplaceAll(string(kept), "\r", "") != page.String() {
		t.Errorf("%s is out of date (%v); run go test ./configs -run Reference -update", path, err)
	}
}

const tableHead = "| Key | Default | Values | Meaning |\n|---|---|---|---|"

func (r reference) section(name string) string {
	s := r.top.Properties[name]
	text := fmt.Sprintf("## %s\n\n%s%s.", name, strings.ToUpper(s.Description[:1]), s.Description[1:])
	if s.Default != nil {
		text += " The default is " + defaultOf(s) + "."
	}
	if rows := r.innerRows("", s); rows != "" {
		text += "\n\n" + tableHead + strings.ReplaceAll(rows, "| `N.", "| `") // the keys of a list's items
	}
	return text
}

// rows has a row for a key, and for each key within it.
func (r reference) rows(name string, s *js.Schema) string {
	if s.Description == "" {
		r.Errorf("the key %s has no help", name)
	}
	return fmt.Sprintf("\n| `%s` | %s | %s | %s |", name, defaultOf(s), valuesOf(s), s.Description) + r.innerRows(name+".", s)
}

func (r reference) innerRows(prefix string, s *js.Schema) (rows string) {
	if s == nil {
		return ""
	}
	for _, name := range s.PropertyOrder {
		rows += r.rows(prefix+name, s.Properties[name])
	}
	for _, form := range s.AnyOf {
		rows += r.innerRows(prefix, form)
	}
	return rows + r.innerRows(prefix+"N.", s.Items) + r.innerRows(prefix+"NAME.", s.AdditionalProperties)
}

// protocols describes a key in full only where it first appears. After that it gives a default only if that differs.
func (r reference) protocols() string {
	type origin struct{ kind, usual string }
	first := map[string]origin{}
	identity := func(name string, s *js.Schema) string { return name + valuesOf(s) + s.Description }
	common := bindTo(&protocol.Options{Channel: protocol.NewChannel(protocol.FIFO), MessageFlits: 1}).describe(r.known)
	for name, s := range common.Properties {
		first[identity(name, s)] = origin{"", defaultOf(s)}
	}
	text := tableHead + r.innerRows("", common)
	for _, kind := range r.known.protocols.Kinds() {
		spec, _ := r.known.protocols.New(kind)
		keys := protocolEntry{&spec}.keys()[1:].describe(r.known)
		var rows string
		shared := map[string][]string{} // by the kind that describes them
		for _, name := range keys.PropertyOrder {
			s := keys.Properties[name]
			switch o, seen := first[identity(name, s)]; {
			case !seen:
				first[identity(name, s)] = origin{kind, defaultOf(s)}
				rows += r.rows(name, s)
			case o.usual != defaultOf(s):
				shared[o.kind] = append(shared[o.kind], fmt.Sprintf("`%s` (default %s)", name, cmp.Or(defaultOf(s), "none")))
			case o.kind != "":
				shared[o.kind] = append(shared[o.kind], "`"+name+"`")
			}
		}
		var sentences []string
		for _, other := range slices.Sorted(maps.Keys(shared)) {
			where := "As in `" + other + "`"
			if other == "" {
				where = "As in all kinds"
			}
			sentences = append(sentences, where+": "+strings.Join(shared[other], ", ")+".")
		}
		lacking := slices.DeleteFunc(slices.Clone(common.PropertyOrder), func(name string) bool { return keys.Properties[name] != nil })
		if len(lacking) > 0 {
			sentences = append(sentences, "It has no `"+strings.Join(lacking, "` or `")+"`.")
		}
		text += "\n\n### " + kind
		if rows != "" {
			text += "\n\n" + tableHead + rows
		}
		if sentences != nil {
			text += "\n\n" + strings.Join(sentences, " ")
		}
	}
	return text
}

func defaultOf(s *js.Schema) string {
	if s.Default == nil {
		return ""
	}
	return "`" + strings.ReplaceAll(string(s.Default), `"`, "") + "`"
}

func valuesOf(s *js.Schema) string {
	number := func(x *float64) string {
		if text := fmt.Sprint(*x); strings.HasPrefix(text, "1e+") {
			return strings.NewReplacer("1e+0", "10^", "1e+", "10^").Replace(text)
		}
		return strconv.FormatFloat(*x, 'f', -1, 64)
	}
	var values []string
	for _, form := range formsOf(s) {
		switch {
		case form != "integer" && form != "number":
		case s.Maximum != nil:
			form = number(s.Minimum) + " to " + number(s.Maximum)
		case s.Minimum != nil:
			form = number(s.Minimum) + " or more"
		}
		if !slices.Contains(values, form) {
			values = append(values, form)
		}
	}
	return strings.Join(values, ", ")
}

// formsOf lists the choices and the main types of a value.
func formsOf(s *js.Schema) (forms []string) {
	for _, choice := range s.Enum {
		forms = append(forms, fmt.Sprintf("`%s`", choice))
	}
	for _, form := range s.AnyOf {
		forms = append(forms, formsOf(form)...)
	}
	switch {
	case slices.Contains(forms, "boolean"):
		return []string{"boolean"}
	case len(s.AnyOf) > 0 && s.AnyOf[0].Items != nil && s.AnyOf[0].Items.Enum != nil:
		return []string{"list of " + strings.Join(formsOf(s.AnyOf[0].Items), ", ")}
	}
	name := map[string]string{"array": "list", "object": "map", "string": "text", "integer": "integer", "number": "number", "boolean": "boolean"}
	if main := name[cmp.Or(append([]string{s.Type}, s.Types...)...)]; main != "" {
		forms = append(forms, main)
	}
	return forms
}

// A value past each end must be refused by the package that uses it, with the declared range in the message.
func TestTheDeclaredRangesAreThoseThatAreEnforced(t *testing.T) {
	r, checked := newReference(t), 0
	// One of these makes any key be read.
	files := []string{
		"{traffic: {pattern: hotspot}, campaign: {precision: 0.1}}",
		"campaign: {model: lifetime, mttf: 900cycles}",
		"workload: {kind: goal, path: a.goal}",
		"sizing: {terminals: 9}",
		"verify: {subject: recovery}",
		"workload: {kind: stencil}",
		"workload: {kind: goal, path: a.goal}",
	}
	stated := regexp.MustCompile(`from (\S+) to ([^\s,]+)|use (\S+) or more`)
	for _, section := range r.top.PropertyOrder {
		for name, s := range r.top.Properties[section].Properties {
			if s.Minimum == nil {
				continue
			}
			checked++
			outside, want := *s.Minimum-2, []float64{*s.Minimum}
			if s.Maximum != nil {
				outside, want = 2**s.Maximum, append(want, *s.Maximum)
			}
			set := fmt.Sprintf("%s.%s=%s", section, name, strconv.FormatFloat(outside, 'f', -1, 64))
			if !slices.ContainsFunc(files, func(file string) bool {
				_, err := Load(Source{Name: "f", Text: []byte(file)}, Flags{Set: []string{set}}, Builtin())
				var got []float64
				for _, text := range stated.FindStringSubmatch(fmt.Sprint(err)) {
					if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(x, 1) {
						got = append(got, x)
					}
				}
				return slices.Equal(got, want)
			}) {
				t.Errorf("%s is not refused with the range %v", set, want)
			}
		}
	}
	if checked < 40 {
		t.Errorf("only %d keys have a range", checked)
	}
}
