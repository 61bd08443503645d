package scene

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// The largest machines that are shown part by part, and the most nodes of an overview.
const (
	ringSwitches, gridSwitches = 36, 100
	devicesPerSwitch           = 6 // on average, at those sizes
	mostLinks                  = 1200
	ringNodes, gridSide        = 128, 16
	detailNodes, tierBlocks    = 64, 16 // on a ring
)

// hidden stands for a part of the machine that a scene leaves out.
const hidden = -1

// Builder builds the scene of a machine.
type Builder struct {
	*Scene
	machine *virtualnode.Machine
	node    []int   // by address: its part in the scene
	part    []int32 // by part of the machine: the one that shows it, which may be its node
	states  []State // as of the last frame
}

// New describes a machine in a scene without frames. With the scope SwitchesOnly it shows no other device.
// It takes linear time in the machine's parts.
func New(m *virtualnode.Machine, scope virtualnode.Scope) *Builder {
	h, spec := m.Hardware(), m.Graph().Spec()
	s := &Builder{Scene: &Scene{Machine: describe(m), Topology: spec.Kind, Points: 1}, machine: m, part: slices.Repeat([]int32{hidden}, h.Parts())}
	most := ringSwitches
	if grid, _ := spec.Grid(); grid != nil && len(spec.Size) == 2 {
		s.Columns, most = spec.Size[0], gridSwitches
	}
	devices, links := len(h.Devices), len(h.Links)
	if scope == virtualnode.SwitchesOnly {
		devices, links = h.Switches, len(m.Graph().Links())
	}
	s.Overview = h.Switches > most || devices > most*devicesPerSwitch || links > mostLinks || s.Columns > 0 && slices.Max(spec.Size) > gridSide
	if !m.Graph().OneTerminalEach() {
		s.Overview = s.Overview || h.Switches > ringSwitches || len(m.Nodes()) > detailNodes
		if !s.Overview { // a cell of the grid has room for one node
			s.Columns = 0
		}
	}
	s.addNodes()
	s.addDevices(devices)
	s.addLinks(links)
	s.states = make([]State, len(s.Parts))
	return s
}

func describe(m *virtualnode.Machine) string {
	var layouts []string
	for _, layout := range virtualnode.Layouts() {
		if slices.ContainsFunc(m.Nodes(), func(n virtualnode.Node) bool { return n.Layout == layout }) {
			layouts = append(layouts, string(layout))
		}
	}
	return fmt.Sprintf("%s, %s; switches: %d, nodes: %d, processors: %d",
		m.Graph().Spec().Title(), strings.Join(layouts, " and "), m.Graph().Order(), len(m.Nodes()), m.Count(virtualnode.ProcessorClass))
}

func (s *Builder) add(p Part) int32 {
	p.Utilization = Unmeasured
	s.Parts = append(s.Parts, p)
	return int32(len(s.Parts) - 1)
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// addNodes joins the nodes of a very large machine into runs of numbers or, in a grid, into tiles.
// An overview keeps the nodes of one switch together.
func (s *Builder) addNodes() {
	nodes := s.machine.Nodes()
	run := divideUp(len(nodes), ringNodes)
	blocks := make([]int, len(nodes))
	for a, size := 1, 1; a < len(nodes); a++ {
		blocks[a] = blocks[a-1]
		if size >= run && (!s.Overview || nodes[a].Switches[0] != nodes[a-1].Switches[0]) {
			blocks[a], size = blocks[a]+1, 0
		}
		size++
	}
	block := func(a int) int { return blocks[a] }
	if width := s.Columns; width > 0 {
		across, down := divideUp(width, gridSide), divideUp(s.machine.Graph().Order()/width, gridSide)
		s.Columns = divideUp(width, across)
		block = func(a int) int {
			v := int(nodes[a].Switches[0])
			return v%width/across + v/width/down*s.Columns
		}
	}
	s.node = make([]int, len(nodes))
	last := make([]topology.Node, block(len(nodes)-1)+1)
	for a, n := range nodes {
		b := block(a)
		if b == len(s.Parts) {
			label := strconv.Itoa(int(n.Number))
			s.add(Part{Kind: Node, Name: "node " + label, Label: label})
		}
		s.node[a], last[b] = b, n.Number
		s.Parts[b].Size++
	}
	for b := range s.Parts {
		if p := &s.Parts[b]; p.Size > 1 {
			p.Name = fmt.Sprintf("%d nodes, from %s to %d", p.Size, p.Label, last[b])
		}
	}
}

func (s *Builder) addDevices(count int) {
	m := s.machine
	tiers := tiersOf(m.Graph())
	for d, spec := range m.Hardware().Devices[:count] {
		a := max(spec.Address, 0)
		s.part[d] = int32(s.node[a])
		if s.Overview {
			continue
		}
		p := Part{Name: m.Name(switchnet.Part(d)), Node: s.node[a], Size: 1}
		switch n := &m.Nodes()[a]; spec.Kind {
		case switchnet.Switch:
			p.Kind, p.Label, p.Tier = Switch, m.Graph().Name(d), tiers[d]
		case switchnet.Processor:
			p.Kind, p.Label = Processor, strconv.Itoa(d-int(n.Processors[0]))
		case switchnet.VNS:
			p.Kind, p.Label = VNS, strconv.Itoa(d-int(n.VNS[0]))
		case switchnet.InnerNetwork:
			p.Kind, p.Label = InnerNetwork, "IN"
		}
		s.part[d] = s.add(p)
	}
	if s.Overview {
		s.addSwitchBlocks(tiers)
	}
}

func (s *Builder) addLinks(count int) {
	h := s.machine.Hardware()
	type bundle struct {
		a, b     int32
		use      Use
		parallel int
	}
	bundles := map[bundle]int32{}
	for l, ends := range h.Links[:count] {
		part, a, b := h.LinkPart(switchnet.Link(l)), s.part[ends.A], s.part[ends.B]
		if a == b {
			s.part[part] = a
			continue
		}
		key := bundle{min(a, b), max(a, b), s.useOf(ends), 0}
		if !s.Overview {
			key.parallel = s.machine.Parallel(switchnet.Link(l))
		}
		shown, ok := bundles[key]
		if !ok {
			shown = s.add(Part{Kind: Link, Name: s.machine.Name(part), A: int(key.a), B: int(key.b), Use: key.use, Width: int(ends.Width)})
			bundles[key] = shown
		}
		s.part[part] = shown
		s.Parts[shown].Size++
	}
	for i := range s.Parts {
		if p := &s.Parts[i]; p.Kind == Link && p.Size > 1 {
			p.Name, p.Width = fmt.Sprintf("%d links between %s and %s", p.Size, s.endName(p.A), s.endName(p.B)), 0
		}
	}
}

// endName is short for a node, and tells a block of switches from one.
func (s *Builder) endName(part int) string {
	if s.Parts[part].Kind == Node {
		return s.Parts[part].Label
	}
	return s.Parts[part].Name
}

// useOf returns Backup for a link that serves both a tunnel and a backup.
func (s *Builder) useOf(l switchnet.LinkSpec) Use {
	h := s.machine.Hardware()
	switch b := h.Devices[l.B]; {
	case b.Kind == switchnet.Switch:
		return Network
	case h.BelongsTo(l.A, b.Address):
		return Inner
	case s.backs(l.A, l.B) || s.backs(l.B, l.A):
		return Backup
	}
	return Tunnel
}

// backs reports whether d backs the node of a switch or VNS, or one that has gained that switch by a tunnel.
func (s *Builder) backs(d, end switchnet.Device) bool {
	h, nodes := s.machine.Hardware(), s.machine.Nodes()
	if spec := h.Devices[end]; spec.Kind != switchnet.Switch {
		return spec.Kind == switchnet.VNS && slices.Contains(nodes[spec.Address].Backups, d)
	}
	// A relay's links to its partners' switches belong to the tunnel.
	own, tunnel := h.Devices[d], false
	for _, t := range h.TerminalsAt(end) {
		n := &nodes[t.Address]
		if n.Layout == virtualnode.Simple && slices.Contains(n.Backups, d) {
			return true
		}
		tunnel = tunnel || own.Relay && slices.Contains(n.Partners, own.Address)
	}
	return !tunnel
}

// Follow shows the way of a packet, on a builder that has all of the hardware.
func (s *Builder) Follow(from, to topology.Node, j switchnet.Journey) {
	if !j.Reachable {
		s.RouteText = fmt.Sprintf("no route from node %d to node %d", from, to)
		return
	}
	s.RouteText = fmt.Sprintf("route from node %d to node %d: %d cycles", from, to, j.Latency)
	h := s.machine.Hardware()
	s.Route = []int{int(s.part[j.Steps[0].Device])}
	for _, step := range j.Steps[1:] {
		if shown := s.part[h.LinkPart(step.Link)]; s.Parts[shown].Kind == Link {
			s.Route = append(s.Route, int(shown))
		}
	}
}

// measure gives the links their utilization, from the flits that entered each at either end in so many cycles.
func (s *Builder) measure(flits [][2]int64, cycles switchnet.Cycle) {
	for l, both := range flits {
		if shown := s.part[s.machine.Hardware().LinkPart(switchnet.Link(l))]; shown != hidden && s.Parts[shown].Kind == Link {
			p := &s.Parts[shown]
			room := float64(cycles) * float64(s.machine.Hardware().Links[l].Channels())
			p.Utilization = max(p.Utilization, float64(max(both[0], both[1]))/room)
		}
	}
}

// Show adds a frame of a machine at rest, with some parts failed.
func (s *Builder) Show(at switchnet.Cycle, failed switchnet.PartSet, roles virtualnode.Service) {
	s.show(at, failed, roles, roles.Servers, nil)
}

// serversOf lists the processors that hold a node.
type serversOf func(switchnet.Address) []virtualnode.Role

// show adds a frame. During a recovery the roles that are held differ from those that were last agreed. Progress is by device.
func (s *Builder) show(at switchnet.Cycle, failed switchnet.PartSet, agreed virtualnode.Service, held serversOf, progress []switchnet.Progress) {
	frame := Frame{Start: at, NodesServed: len(s.node)}
	states := make([]State, len(s.Parts))
	for _, part := range failed.List() {
		if shown := s.part[part]; shown != hidden {
			states[shown].Failed++
		}
	}
	s.markRoles(states, agreed, held)
	for d, p := range progress {
		states[s.part[d]].Progress.add(p)
	}
	for part, state := range states {
		frame.NodesServed -= state.Lost + state.Down
		if state != s.states[part] {
			frame.Changes = append(frame.Changes, Change{part, state})
		}
	}
	s.states, s.Frames = states, append(s.Frames, frame)
}

func (s *Builder) markRoles(states []State, agreed virtualnode.Service, held serversOf) {
	m := s.machine
	h := m.Hardware()
	serving := make([]bool, len(h.Devices))
	for i := range m.Nodes() {
		a, n, shown := switchnet.Address(i), &m.Nodes()[i], s.node[i]
		servers := held(a)
		switch {
		case len(servers) > 0:
		case len(agreed.Servers(a)) == 0:
			states[shown].Lost++
		default:
			states[shown].Down++
		}
		usual := len(servers) == len(n.Processors)
		for _, server := range servers {
			serving[server.Processor] = true
			own := h.Devices[server.Processor].Address == a
			usual = usual && own && server.Roles == 1
			if !own {
				s.markBackup(states, server, a)
			}
		}
		if !usual && len(servers) > 0 && s.Parts[shown].Size == 1 {
			if speed := virtualnode.SumOfShares(servers); speed.Cmp(big.NewRat(int64(len(n.Processors)), 1)) != 0 {
				states[shown].Speed = formatSpeed(speed)
			}
		}
	}
	for d, shown := range s.part[:len(h.Devices)] {
		if shown != hidden && s.Parts[shown].Kind == Processor && !serving[d] && states[shown].Failed == 0 {
			states[shown].Role = Idle
		}
	}
}

// markBackup marks a backup that serves a node, its links to that node, and the node.
func (s *Builder) markBackup(states []State, backup virtualnode.Role, a switchnet.Address) {
	role, n := Borrowed, &s.machine.Nodes()[a]
	if backup.Roles > 1 {
		role = Shared
	}
	states[s.node[a]].Role = role
	if shown := s.part[backup.Processor]; shown != hidden && s.Parts[shown].Kind == Processor {
		state := &states[shown]
		state.Role, state.Serves = role, strings.TrimSpace(state.Serves+" "+strconv.Itoa(int(n.Number)))
	}
	i := slices.IndexFunc(n.Candidates, func(c virtualnode.Candidate) bool { return c.Processor == backup.Processor })
	for _, l := range n.Candidates[i].Ports {
		if shown := s.part[s.machine.Hardware().LinkPart(l)]; shown != hidden && s.Parts[shown].Kind == Link {
			states[shown].Role = role
		}
	}
}

// formatSpeed writes a speed as the paper does, such as 3P/2.
func formatSpeed(speed *big.Rat) string {
	above, below, _ := strings.Cut(speed.String(), "/")
	if above == "1" {
		above = ""
	}
	return strings.TrimSuffix(above+"P/"+below, "/1")
}
