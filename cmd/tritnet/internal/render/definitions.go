package render

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Definitions holds the declarations of a table's columns by name.
type Definitions map[string]table.Definition

// DefinitionsOf looks a table up by its name, since a stored result holds no units.
func DefinitionsOf(t *table.Table, protocols protocol.Registry) Definitions {
	schemas := []*table.Schema{table.SchemaOf(t)}
	if schemas[0].Entries == nil {
		var columns []protocol.Column
		spec, _ := protocols.New(t.Name) // nil if the table is no known protocol's
		if declared, ok := spec.(protocol.Tabulated); ok {
			columns = declared.Columns()
		}
		run, campaign := table.ProtocolSchemas(t.Name, columns)
		schemas = []*table.Schema{run, campaign}
	}
	known := Definitions{}
	for _, s := range schemas {
		for _, e := range s.Entries {
			known[e.Name] = e.Definition
		}
	}
	for _, c := range t.Columns {
		if c.Label {
			known[c.Name] = KeyDefinition(c.Name)
		}
	}
	return known
}

// sweptKeys describes the swept keys that have a title, or whose names do not end in their unit.
var sweptKeys = Definitions{
	"traffic.load":         {Title: "load", Unit: table.UnitLoad},
	"traffic.burst_load":   {Unit: table.UnitLoad},
	"campaign.probability": {Title: "fault probability of a part", Unit: table.UnitProbability},
	"campaign.count":       {Title: "random faults", Unit: table.UnitParts},
	"topology.rank":        {Title: "rank", Unit: "digits in a code"},
	"run.warmup":           {Unit: table.UnitCycles},
	"run.window":           {Unit: table.UnitCycles},
	"run.settle":           {Unit: table.UnitCycles},
	"optimize.budget":      {Unit: table.UnitCost},
}

// KeyDefinition describes `case` or a swept key as if it were a declared column.
func KeyDefinition(key string) table.Definition {
	d := sweptKeys[key]
	d.Name, d.Title = key, cmp.Or(d.Title, key)
	switch last := table.Unit(key[strings.LastIndexAny(key, "._")+1:]); {
	case strings.HasPrefix(key, "costs."):
		d.Unit = table.UnitCost
	case last == "at":
		d.Unit = table.UnitCycles
	case slices.Contains([]table.Unit{table.UnitCycles, table.UnitFlits, table.UnitPackets, table.UnitShare, "rounds"}, last):
		d.Unit = last
	}
	return d
}

var timeWord = regexp.MustCompile(`(^|_)(?:cycles|rounds)(_to_|$)`)

// Noun names a column or key in a sentence: by its declared title, or else by the words of its name.
func Noun(d table.Definition) string {
	if d.Title != "" {
		return Printable(d.Title)
	}
	name, mean := strings.CutSuffix(d.Name, "_mean")
	if d.Unit != "" && name != string(d.Unit) && !strings.Contains(name, "_per_") { // the unit follows anyway
		name = timeWord.ReplaceAllString(name, "${1}time$2")
	}
	if mean {
		name = "mean " + name
	}
	return Printable(strings.ReplaceAll(name, "_", " "))
}
