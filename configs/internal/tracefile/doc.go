// Package tracefile reads lists of packets or of flows from CSV files, for [switchnet.Traffic].
//
// A row is a packet: its cycle, its source and destination nodes, and perhaps its size in flits.
// Or it is a flow: its source and destination nodes, and its rate.
// docs/experiment.md describes the format. What could be misread is a [*graphfile.Error] with its line.
package tracefile
