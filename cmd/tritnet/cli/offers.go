package cli

import (
	"slices"

	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// offer is a table that --table may name, with what --columns may. The columns are nil if only the result tells them.
type offer struct {
	table   string
	columns []string
}

func tableNames(offered []offer) []string {
	return lists.Map(offered, func(o offer) string { return o.table })
}

func undeclared(name string) offer { return offer{table: name} }

// declared offers some tables, whose rows have these labels.
func declared(labels []string, schemas ...*table.Schema) []offer {
	return lists.Map(schemas, func(s *table.Schema) offer {
		columns := slices.Clone(labels)
		for _, e := range s.Entries {
			columns = append(columns, e.Names()...)
		}
		return offer{s.Name, columns}
	})
}

func labelsOf(points []study.Point) (labels []string) {
	for _, p := range points[:min(len(points), 1)] { // all have the same
		for _, f := range p.Fields() {
			labels = append(labels, f.Name)
		}
	}
	return labels
}

// offers lists the tables that a job may give for some points.
func (j job) offers(points []study.Point) []offer {
	labels := labelsOf(points)
	offered := declared(labels, j.tables...)
	for _, p := range points {
		for _, spec := range p.Experiment.Protocols {
			if j.protocols && !slices.Contains(tableNames(offered), spec.Kind()) {
				offered = append(offered, j.protocolOffer(spec, labels))
			}
		}
	}
	return append(offered, declared(labels, table.NotesTable)...)
}

func (j job) protocolOffer(spec protocol.Spec, labels []string) offer {
	tabulated, ok := spec.(protocol.Tabulated)
	if !ok {
		return undeclared(spec.Kind())
	}
	schema, campaign := table.ProtocolSchemas(spec.Kind(), tabulated.Columns())
	if j.tables[0] == table.CampaignTable {
		schema = campaign
	}
	return declared(labels, schema)[0]
}
