package study

import (
	"fmt"
	"math"
	"strings"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/sizing"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// notedMiss is the share of its target by which a machine may miss it without a note.
const notedMiss = 0.05

// addSizing tells what was chosen for each point with a target, and how near it came.
func (b *builder) addSizing() {
	for point, p := range b.plans {
		if !p.Sizing.Wanted() {
			if point == 0 && b.options.asked(table.SizingTable) {
				b.declare(table.SizingTable, point, sizingFields(p))
			}
			continue
		}
		b.add(table.SizingTable, point, sizingFields(p))
		b.note(point, p.SizingNotes...)
		terminals := p.Machine.Graph().TerminalCount()
		if miss := math.Abs(p.Sizing.Miss(terminals)); miss > notedMiss {
			b.note(point, virtualnode.Note{
				Key: sizing.KeyTerminals, Text: fmt.Sprintf("the machine has %d terminals, which is %.1f%% from the target of %d", terminals, 100*miss, p.Sizing.Terminals),
			})
		}
	}
}

func sizingFields(p *faults.Plan) table.Fields {
	g := p.Machine.Graph()
	return table.Join(
		table.Chosen.Of(strings.Join(p.Topology.SizeSettings(), " ")),
		table.SizedTerminals.Of(int64(g.TerminalCount())),
		table.TargetMiss.Of(p.Sizing.Miss(g.TerminalCount())),
		table.Nodes.Of(int64(len(p.Machine.Nodes()))),
		table.Switches.Of(int64(g.Order())),
		table.SwitchDegreeMax.Of(int64(p.Machine.MaxDegree(switchnet.Switch))),
		costField(p),
		table.UniformBound.Of(sizing.Bound(g)),
	)
}
