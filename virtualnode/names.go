package virtualnode

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// Name returns a part's name: switch/0T, proc/-1(0), vns/1(0), inner/1(0), or a link as switch/TT~switch/0T.
// A second link between the same two switches ends in #2.
// A link's ends are in order of kind, then of code or node, then of index, so a part has the same name in
// every design that has it.
func (m *Machine) Name(p switchnet.Part) string {
	h := m.hardware
	name := make([]byte, 0, 64)
	l, isLink := h.PartLink(p)
	if !isLink {
		return string(m.appendDevice(name, switchnet.Device(p), h.Devices[p]))
	}
	a, b := h.Links[l].A, h.Links[l].B
	name = append(m.appendDevice(name, a, h.Devices[a]), '~')
	name = m.appendDevice(name, b, h.Devices[b])
	if earlier := m.Parallel(l); earlier > 0 {
		name = strconv.AppendInt(append(name, '#'), int64(earlier+1), 10)
	}
	return string(name)
}

// Parallel returns how many links before this one join the same two devices.
func (m *Machine) Parallel(l switchnet.Link) int {
	if int(l) >= len(m.graph.Links()) {
		return 0
	}
	return m.graph.Parallel(int(l))
}

// parallelPattern matches the end of the name of one among several links.
var parallelPattern = regexp.MustCompile(`#\s*([1-9]\d{0,8})\s*$`)

// cutOrdinal takes a trailing #N off a link's second end, unless it is part of a switch's name. The first link is 1.
func (m *Machine) cutOrdinal(end string) (rest string, ordinal int) {
	found := parallelPattern.FindStringSubmatch(end)
	if found == nil || m.lookUp(end).problem == "" {
		return end, 1
	}
	ordinal, _ = strconv.Atoi(found[1])
	return strings.TrimSuffix(end, found[0]), ordinal
}

// prefixes holds the start of a device's name, by kind.
var prefixes = []string{switchnet.Switch: "switch", switchnet.Processor: "proc", switchnet.VNS: "vns", switchnet.InnerNetwork: "inner"}

func (m *Machine) appendDevice(name []byte, d switchnet.Device, spec switchnet.DeviceSpec) []byte {
	name = append(append(name, prefixes[spec.Kind]...), '/')
	if spec.Kind == switchnet.Switch {
		return append(name, m.graph.Name(int(d))...)
	}
	n := &m.nodes[spec.Address]
	name = append(strconv.AppendInt(name, int64(n.Number), 10), '(')
	return append(strconv.AppendInt(name, int64(d-n.units(spec.Kind)[0]), 10), ')')
}

// units returns the node's devices of a kind other than switches.
func (n *Node) units(kind switchnet.Kind) []switchnet.Device {
	switch kind {
	case switchnet.VNS:
		return n.VNS
	case switchnet.InnerNetwork:
		return n.InnerNetwork
	default:
		return n.Processors
	}
}

// NameError is a name that denotes no part of a machine.
type NameError struct {
	Name string // as it was given
	// Absent is true if the name is well formed, so that another design may have the part.
	Absent  bool
	Problem string
	Nearest string // the name of a part that this machine has, or empty if none is near
}

func (e *NameError) Error() string {
	text := fmt.Sprintf("%q is not a part name: %s", e.Name, e.Problem)
	if e.Absent {
		text = fmt.Sprintf("%q is not in this machine: %s", e.Name, e.Problem)
	}
	if e.Nearest != "" {
		text += "; did you mean " + e.Nearest + "?"
	}
	return text
}

// Part returns the part with this name, or a *NameError. Letter case and spaces around the pieces do not matter,
// a missing index means (0), and a link's ends may come in either order. switch/@N and proc/@N are those of terminal N.
func (m *Machine) Part(name string) (switchnet.Part, error) {
	first, second, isLink := strings.Cut(name, "~")
	if !isLink {
		d, err := m.device(name)
		return switchnet.Part(d), err
	}
	if strings.Contains(second, "~") {
		return 0, &NameError{Name: name, Problem: "a link has two ends, as in switch/TT~switch/0T"}
	}
	second, ordinal := m.cutOrdinal(second)
	a, b := m.lookUp(first), m.lookUp(second)
	l, linked := m.nearestLink(a.device, b.device)
	flaw := a.nameFault
	if b.worse(flaw) {
		flaw = b.nameFault
	}
	switch {
	case flaw.problem != "":
	case linked && m.Parallel(l+switchnet.Link(ordinal-1)) == ordinal-1:
		return m.hardware.LinkPart(l + switchnet.Link(ordinal-1)), nil
	case linked:
		flaw = absent("these two devices have fewer than %d links", ordinal)
	case a.device == b.device:
		flaw.problem = "a link joins two different devices"
	default:
		flaw = absent("these two devices are not linked")
	}
	err := flaw.about(name)
	if l >= 0 {
		err.Nearest = m.Name(m.hardware.LinkPart(l))
	}
	return 0, err
}

// Parts is like Part, but also takes node/N for the own processors, VNS units and inner network of a node,
// and the switches that it shares with no other.
func (m *Machine) Parts(name string) ([]switchnet.Part, error) {
	prefix, rest, _ := strings.Cut(name, "/")
	if !strings.EqualFold(strings.TrimSpace(prefix), "node") {
		part, err := m.Part(name)
		return []switchnet.Part{part}, err
	}
	fields := unitPattern.FindStringSubmatch(strings.TrimSpace(rest))
	if fields == nil || fields[2] != "" {
		return nil, &NameError{Name: name, Problem: "write node/NUMBER, with the node's number and not a code, as in node/-1"}
	}
	number, _ := strconv.Atoi(fields[1])
	n := &m.nodes[m.nearestNode(topology.Node(number))]
	if n.Number != topology.Node(number) {
		return nil, &NameError{Name: name, Absent: true, Problem: fmt.Sprintf("there is no node %d", number), Nearest: fmt.Sprint("node/", n.Number)}
	}
	var parts []switchnet.Part
	for _, d := range slices.Concat(n.Switches, n.Processors, n.VNS, n.InnerNetwork) {
		if m.hardware.HasOneNode(d) {
			parts = append(parts, switchnet.Part(d))
		}
	}
	return parts, nil
}

// nameFault is what is wrong with a name. The zero value is nothing.
type nameFault struct {
	problem    string
	wellFormed bool
}

func absent(format string, args ...any) nameFault {
	return nameFault{fmt.Sprintf(format, args...), true}
}

// worse ranks a malformed name above an absent part, and that above no flaw.
func (f nameFault) worse(than nameFault) bool {
	return f.problem != "" && (than.problem == "" || than.wellFormed && !f.wellFormed)
}

func (f nameFault) about(name string) *NameError {
	return &NameError{Name: name, Absent: f.wellFormed, Problem: f.problem}
}

// match is the device that a name denotes or, with a flaw, the nearest one, which may be NoDevice.
type match struct {
	device switchnet.Device
	spec   switchnet.DeviceSpec
	nameFault
}

// device returns the device with this name, or a *NameError. It works before the links are made.
func (m *Machine) device(name string) (switchnet.Device, error) {
	found := m.lookUp(name)
	if found.problem == "" {
		return found.device, nil
	}
	err := found.about(name)
	if found.device != switchnet.NoDevice {
		err.Nearest = string(m.appendDevice(nil, found.device, found.spec))
	}
	return 0, err
}

// nearestLink returns the link between two devices and true, or else a's link to the peer
// whose name is most like b's, or -1.
func (m *Machine) nearestLink(a, b switchnet.Device) (switchnet.Link, bool) {
	if a == switchnet.NoDevice || b == switchnet.NoDevice || len(m.hardware.Ports(a)) == 0 {
		return -1, false
	}
	if l, linked := m.between(a, b); linked {
		return l, true
	}
	ports := m.hardware.Ports(a)
	peers := make([]string, len(ports))
	for i, port := range ports {
		peers[i] = m.Name(switchnet.Part(port.Peer))
	}
	nearest := notation.Nearest(m.Name(switchnet.Part(b)), slices.Values(peers))
	return ports[slices.Index(peers, nearest)].Link, false
}

func (m *Machine) lookUp(name string) match {
	prefix, rest, _ := strings.Cut(name, "/")
	prefix, rest = strings.ToLower(strings.TrimSpace(prefix)), strings.TrimSpace(rest)
	if rest == "" {
		return match{device: switchnet.NoDevice, nameFault: nameFault{problem: "write switch/NAME, proc/NODE(INDEX), vns/NODE(INDEX), inner/NODE, or two of these joined by ~"}}
	}
	meant := prefix
	if !slices.Contains(prefixes, prefix) {
		meant = notation.Nearest(prefix, slices.Values(prefixes))
	}
	var found match
	kind := switchnet.Kind(slices.Index(prefixes, meant))
	_, named := m.graph.Find(rest) // a graph file may give a switch any name
	switch number, ofTerminal := strings.CutPrefix(rest, "@"); {
	case ofTerminal && (kind != switchnet.Switch || !named):
		found = m.lookUpTerminal(kind, strings.TrimSpace(number))
	case kind == switchnet.Switch:
		found = m.lookUpSwitch(rest)
	default:
		found = m.lookUpUnit(kind, rest)
	}
	if meant != prefix {
		found.nameFault = nameFault{problem: "a device's name starts with switch/, proc/, vns/ or inner/"}
	}
	if !strings.HasPrefix(prefix, meant) && notation.NearMiss(prefix, slices.Values(prefixes)) == "" {
		found.device = switchnet.NoDevice // cpu/1 is no slip for vns/1
	}
	return found
}

// lookUpTerminal finds the switch or the processor of a terminal.
// A number past the last is a mistake and not an absent part, or the smallest of several rivals would be spared the fault.
func (m *Machine) lookUpTerminal(kind switchnet.Kind, number string) match {
	count := m.graph.TerminalCount()
	i, err := strconv.Atoi(number)
	if err != nil || i < 0 || i >= count || kind != switchnet.Switch && kind != switchnet.Processor {
		return match{device: switchnet.NoDevice, nameFault: nameFault{problem: fmt.Sprintf(
			"write switch/@N or proc/@N, where N is a terminal from 0 to %d", count-1)}}
	}
	t := m.hardware.Terminals[i]
	if kind == switchnet.Switch {
		return match{device: t.Switch, spec: switchnet.DeviceSpec{Kind: kind}}
	}
	n := &m.nodes[t.Address]
	return match{device: n.Processors[slices.Index(n.Switches, t.Switch)], spec: switchnet.DeviceSpec{Kind: kind, Address: t.Address}}
}

func (m *Machine) lookUpSwitch(name string) match {
	found := match{spec: switchnet.DeviceSpec{Kind: switchnet.Switch}}
	v, ok := m.graph.Find(name)
	if !ok {
		last := m.graph.Order() - 1
		found.nameFault = absent("its switches go from %s to %s", m.graph.Name(0), m.graph.Name(last))
		if m.graph.Spec().Kind == topology.Excess {
			name = strings.ReplaceAll(strings.ToUpper(name), "O", "0") // as copies of the paper print it
		}
		v, _ = m.graph.Find(notation.Nearest(name, func(yield func(string) bool) {
			for v := range m.graph.Order() {
				if !yield(m.graph.Name(v)) {
					return
				}
			}
		}))
	}
	found.device = switchnet.Device(v)
	return found
}

// unitPattern matches NODE(INDEX). It refuses leading zeros, since 01 is a code and not a number.
var unitPattern = regexp.MustCompile(`^([-+]?(?:0|[1-9]\d{0,17}))\s*(?:\(\s*(\d{1,9})\s*\))?$`)

// lookUpUnit finds a device other than a switch.
func (m *Machine) lookUpUnit(kind switchnet.Kind, text string) match {
	prefix := prefixes[kind]
	fields := unitPattern.FindStringSubmatch(strings.ReplaceAll(text, "\u2212", "-")) // a typeset minus
	if fields == nil {
		return match{device: switchnet.NoDevice, nameFault: nameFault{problem: fmt.Sprintf(
			"write %s/NODE or %s/NODE(INDEX), with the node's number and not a code, as in %s/1(0)", prefix, prefix, prefix)}}
	}
	number, _ := strconv.Atoi(fields[1])
	index, _ := strconv.Atoi(fields[2]) // 0 if it is missing
	a := m.nearestNode(topology.Node(number))
	n := &m.nodes[a]
	units := n.units(kind)
	found := match{device: switchnet.NoDevice, spec: switchnet.DeviceSpec{Kind: kind, Address: a}}
	if len(units) > 0 {
		found.device = units[min(index, len(units)-1)]
	}
	switch {
	case n.Number != topology.Node(number):
		found.nameFault = absent("there is no node %d", number)
	case len(units) == 0 && kind == switchnet.InnerNetwork:
		found.nameFault = absent("node %d has no inner network, which needs nodes.inner_network and two processors", number)
	case len(units) == 0:
		found.nameFault = absent("node %d is %s and has no VNS", number, n.Layout)
	case index >= len(units):
		found.nameFault = absent("the last index in node %d is %d", number, len(units)-1)
	}
	return found
}
