package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	js "github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/internal/lists"
)

// completeLoadFlags lets the shell complete --set, --sweep and --case, if a command has them.
func (a *app) completeLoadFlags(c *cobra.Command) {
	_ = c.RegisterFlagCompletionFunc("set", a.completeSetting) // an error means that there is no such flag
	_ = c.RegisterFlagCompletionFunc("sweep", a.completeSetting)
	_ = c.RegisterFlagCompletionFunc("case", func(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, p := range a.pointsSoFar(args, configs.Flags{Compare: c.Name() == "compare"}) {
			if len(p.Labels) > 0 && p.Labels[0].Name == "case" {
				names = append(names, p.Labels[0].Value.String())
			}
		}
		return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
	})
}

// completeTables offers the tables of a command, with those of its file's protocols.
func (a *app) completeTables(c *cobra.Command, f *loadFlags, choose func() (job, error)) {
	_ = c.RegisterFlagCompletionFunc("table", func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		j, _ := choose() // the line is not finished, so flags may be missing
		return tableNames(j.offers(a.pointsSoFar(args, configs.Flags{Set: f.changes.Set}))), cobra.ShellCompDirectiveNoFileComp
	})
}

// pointsSoFar loads the file of an unfinished command line. One with a mistake has no points.
func (a *app) pointsSoFar(args []string, changes configs.Flags) []study.Point {
	if plan, err := a.load(args, changes); err == nil {
		return plan.Points
	}
	return nil
}

// completeSetting offers dotted keys, and after the = or a comma the words that the key takes.
func (a *app) completeSetting(_ *cobra.Command, _ []string, typed string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	var schema js.Schema
	if text, err := configs.JSONSchema(a.registry); err != nil || json.Unmarshal(text, &schema) != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	words := keyWords{}
	words.add("", &schema)
	if key, _, ok := strings.Cut(typed, "="); ok {
		for _, word := range words[key] {
			offers = append(offers, typed[:strings.LastIndexAny(typed, "=,")+1]+word)
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
	for _, key := range slices.Sorted(maps.Keys(words)) {
		offers = append(offers, key+"=")
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// keyWords has every dotted key that takes a value, with the words among those values.
type keyWords map[string][]string

func (w keyWords) add(key string, s *js.Schema) {
	for name, inner := range s.Properties {
		w.add(strings.TrimPrefix(key+"."+name, "."), inner)
	}
	if s.Properties != nil {
		return
	}
	w[key] = append(w[key], lists.Map(s.Enum, func(word any) string { return fmt.Sprint(word) })...)
	for _, form := range s.AnyOf {
		w.add(key, form)
	}
	if s.Items != nil {
		for _, protocol := range s.Items.AllOf { // a dotted key names one by its kind
			kind := fmt.Sprint(key, ".", protocol.If.Properties["kind"].Enum[0])
			w.add(kind, protocol.Then)
			delete(w, kind+".kind")
		}
	}
}
