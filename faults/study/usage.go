package study

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// partRows is the most rows that a table of parts may have, over all points, without being asked for.
const partRows = 10_000

// partTable has a row for each part of some kind.
type partTable struct {
	name    string
	columns []string
	rows    func(*virtualnode.Machine) int
	row     func(u usage, index int) []table.Cell
}

var partTables = []partTable{
	{
		"links", slices.Concat(channelColumns, []string{"flits", "utilization"}),
		func(m *virtualnode.Machine) int { return 2 * len(m.Hardware().Links) }, usage.linkCells,
	},
	{
		"vns", []string{"vns", "node", "ports", "flits", "utilization", "port_utilization_max"},
		func(m *virtualnode.Machine) int { return m.Count(virtualnode.VNSClass) }, usage.vnsCells,
	},
	{
		"processors", []string{"processor", "node", "received", "relay_cycles", "relay_share"},
		func(m *virtualnode.Machine) int { return m.Count(virtualnode.ProcessorClass) }, usage.processorCells,
	},
}

// addParts adds no rows for a run that ended early.
func (r *report) addParts(point int, t partTable, u usage) {
	r.declare(t.name, point, shown(t.columns, nil)...)
	r.table(t.name).Detail = true
	if u.Usage == nil {
		return
	}
	for i := range t.rows(u.machine) {
		r.add(t.name, point, shown(t.columns, t.row(u, i))...)
	}
}

// wantedParts lists the tables of parts that were asked for or are small.
func (r *report) wantedParts() (wanted []partTable) {
	for _, t := range partTables {
		rows := 0
		for _, p := range r.plans {
			rows += t.rows(p.Machine)
		}
		if t.name == r.options.Table || rows > 0 && rows <= partRows {
			wanted = append(wanted, t)
		}
	}
	return wanted
}

// usage turns the counts of a run into figures.
type usage struct {
	*faults.Usage
	machine *virtualnode.Machine
	cycles  int64
}

func (u usage) name(d switchnet.Device) table.Cell {
	return table.Text(u.machine.Name(switchnet.Part(d)))
}

func (u usage) node(d switchnet.Device) table.Cell {
	return table.Int(u.machine.Nodes()[u.machine.Hardware().Devices[d].Address].Number)
}

var channelColumns = []string{"link", "from", "to"}

func channelCells(m *virtualnode.Machine, c switchnet.Channel) []table.Cell {
	h := m.Hardware()
	l, _ := h.Between(c.From, c.To)
	return []table.Cell{table.Text(m.Name(h.LinkPart(l))), table.Text(m.Name(switchnet.Part(c.From))), table.Text(m.Name(switchnet.Part(c.To)))}
}

// linkCells describes one direction of a link. Link l has the indexes 2l and 2l+1.
func (u usage) linkCells(index int) []table.Cell {
	l, flits := u.machine.Hardware().Links[index/2], u.Links[index/2][index%2]
	ends := [2]switchnet.Device{l.A, l.B}
	return append(channelCells(u.machine, switchnet.Channel{From: ends[index%2], To: ends[1-index%2]}), table.Int(flits), mean(flits, u.cycles))
}

func (u usage) processor(index int) switchnet.Device {
	return switchnet.Device(u.machine.Hardware().Switches + index)
}

func (u usage) processorCells(index int) []table.Cell {
	d := u.processor(index)
	return []table.Cell{u.name(d), u.node(d), table.Int(u.Received[d]), table.Int(u.RelayCycles[d]), mean(u.RelayCycles[d], u.cycles)}
}

func (u usage) vns(index int) switchnet.Device {
	return u.processor(u.machine.Count(virtualnode.ProcessorClass) + index)
}

// vnsUtilization is the mean over its outputs.
func (u usage) vnsUtilization(index int) float64 {
	h, d := u.machine.Hardware(), u.vns(index)
	flits, _ := u.Sent(h, d)
	return float64(flits) / float64(u.cycles) / float64(len(h.Ports(d)))
}

func (u usage) vnsCells(index int) []table.Cell {
	h, d := u.machine.Hardware(), u.vns(index)
	flits, most := u.Sent(h, d)
	return []table.Cell{u.name(d), u.node(d), table.Int(len(h.Ports(d))), table.Int(flits), table.Float(u.vnsUtilization(index)), mean(most, u.cycles)}
}

// peak is the largest and the mean of some values, which are NaN if there are none.
type peak struct {
	max, mean float64
	at        int // the first with the largest value
}

func peakOf(count int, value func(int) float64) peak {
	p, sum := peak{max: math.NaN()}, 0.0
	for i := range count {
		v := value(i)
		if sum += v; i == 0 || v > p.max {
			p.max, p.at = v, i
		}
	}
	p.mean = sum / float64(count)
	return p
}

// summaryFields are null without counts.
func (u usage) summaryFields(relayCycles int64) []table.Field {
	size := func(classes ...virtualnode.Class) (parts int) {
		for _, c := range classes {
			if u.Usage != nil {
				parts += u.machine.Count(c)
			}
		}
		return parts
	}
	channel := func(i int) float64 { return float64(u.Links[i/2][i%2]) / float64(u.cycles) }
	links := peakOf(2*size(virtualnode.SwitchLinkClass, virtualnode.NodeLinkClass), channel)
	switchLinks := peakOf(2*size(virtualnode.SwitchLinkClass), channel)
	vns := peakOf(size(virtualnode.VNSClass), u.vnsUtilization)
	processors := size(virtualnode.ProcessorClass)
	relays := peakOf(processors, func(i int) float64 { return float64(u.RelayCycles[u.processor(i)]) / float64(u.cycles) })
	return fields(
		table.Keep("link_utilization_max", table.Float(links.max)),
		table.Keep("busiest_link", table.Text(u.machine.Name(u.machine.Hardware().LinkPart(switchnet.Link(links.at/2)))).If(links.max > 0)),
		table.Keep("switch_link_utilization_max", table.Float(switchLinks.max)),
		table.Keep("switch_link_utilization_mean", table.Float(switchLinks.mean)),
		table.Keep("vns_utilization_max", table.Float(vns.max)),
		table.Keep("relay_cycles", table.Int(relayCycles).If(u.Usage != nil)),
		table.Keep("relay_share", mean(relayCycles, int64(processors)*u.cycles)),
		table.Keep("relay_share_max", table.Float(relays.max)),
	)
}
