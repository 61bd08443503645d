// Package table holds the named, typed tables that every command produces and
// every output format renders. It knows nothing of formats or of how a figure is computed.
//
// A producer lists the fields of a row and adds it to a table:
//
//	t.Add(table.Show("survived", table.Int(998)), table.Keep("exact", table.Bool(false)))
//
// Every format holds every column, except that the terminal shows only those added with Show.
package table
