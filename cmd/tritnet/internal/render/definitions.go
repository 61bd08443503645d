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
	"traffic.pattern":      {Title: "traffic pattern"},
	"traffic.burst_load":   {Unit: table.UnitLoad},
	"campaign.probability": {Title: FaultProbabilityOf(), Unit: table.UnitProbability},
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
	if kind, ok := strings.CutPrefix(key, "campaign.probability."); ok && partWords[kind] != "" {
		d.Title, d.Unit = FaultProbabilityOf(kind), table.UnitProbability
	}
	d.Name, d.Title = key, cmp.Or(d.Title, keyWords(key))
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

// keyWords names a dotted key in words, without its section where the rest is clear alone.
func keyWords(key string) string {
	section, rest, dotted := strings.Cut(key, ".")
	if dotted && rest == "kind" {
		key = section
	} else if dotted && rest != "path" && slices.Contains([]string{"topology", "nodes", "network", "traffic", "campaign", "verify", "protocols"}, section) {
		key = rest
	}
	return strings.NewReplacer(".", " ", "_", " ").Replace(key)
}

// FaultProbabilityOf names the probability that one of some kinds of part fails, which are values of campaign.parts.
func FaultProbabilityOf(kinds ...string) string {
	part := ""
	if len(kinds) == 1 {
		part = partWords[kinds[0]]
	}
	return "fault probability of " + cmp.Or(part, "a part")
}

var partWords = map[string]string{
	"switch": "a switch", "proc": "a processor", "vns": "a VNS", "inner": "an inner network",
	"link": "a link", "switch-link": "a link between switches", "node-link": "a link to a processor or VNS",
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
