package optimize

import (
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// submachine is a cluster as a machine of its own. One more switch, the anchor, stands for the rest of
// the network. It never fails, and each of the cluster's switches has a link to it, as wide as the links that it stands for.
type submachine struct {
	*virtualnode.Machine
	switches []switchSite // by switch, except for the anchor, which is the last
}

// submachine returns false if the cluster is past the limits of any machine.
func (sp *space) submachine(d design, nodes []int) (submachine, bool) {
	var (
		m        submachine
		switches []topology.Switch
		links    []topology.Link
		longest  int
	)
	for _, a := range nodes {
		for _, k := range sp.sites[a].switches {
			v := slices.IndexFunc(switches, func(s topology.Switch) bool { return k.nodes > 1 && s.Name == k.name })
			if v < 0 {
				v = len(switches)
				m.switches, switches = append(m.switches, k), append(switches, topology.Switch{Name: k.name, Number: sp.sites[a].number})
			} else {
				m.switches[v].free += k.free
			}
			switches[v].Terminals = append(switches[v].Terminals, sp.sites[a].number)
			longest = max(longest, len(k.name))
		}
	}
	for v, k := range m.switches {
		links = append(links, topology.Link{A: int32(v), B: int32(len(switches)), Width: int32(min(k.links, topology.MaxWidth))})
	}
	anchor := topology.Switch{Name: strings.Repeat("#", longest+1), Number: sp.sites[len(sp.sites)-1].number + 1}
	spec := sp.spec(d, nodes)
	spec.Overrides[anchor.Number] = virtualnode.Override{Layout: virtualnode.Direct, Spares: new(0)}
	g, err := topology.New(append(switches, anchor), links)
	if err == nil {
		m.Machine, err = virtualnode.Build(g, spec)
	}
	return m, err == nil
}

// nodePorts counts those that the cluster takes at one of its switches.
func (m submachine) nodePorts(v int) int {
	return len(m.Hardware().Ports(switchnet.Device(v))) - m.Graph().Links()[v].Channels()
}

// price returns the cluster's score without its loss. It leaves out the anchor's node, and what the core has paid for.
func (m submachine) price(c virtualnode.Costs) score {
	h, s := m.Hardware(), score{loss: math.NaN()}
	anchor := m.Nodes()[len(m.Nodes())-1].Processors[0]
	s.cost = float64(float64(len(h.Links)-len(m.switches)-1) * c.Link)
	for d := switchnet.Device(h.Switches); int(d) < len(h.Devices); d++ {
		if d != anchor {
			s.cost += c.Device(h.Devices[d].Kind, len(h.Ports(d)))
		}
	}
	for v, k := range m.switches {
		// The switch's other nodes are taken to add as many ports each. No other case has dearer crosspoints in all.
		own, here := m.nodePorts(v), len(m.Graph().Terminals(v))
		all := (own*k.nodes + here - 1) / here
		added := c.Device(switchnet.Switch, k.links+all) - c.Device(switchnet.Switch, k.links)
		s.cost, s.ports = s.cost+added*float64(own)/float64(all), s.ports+own
	}
	return s
}

// fits reports whether every device keeps to the limit on its degree.
func (m submachine) fits(p *Problem) bool {
	for v, k := range m.switches {
		if m.nodePorts(v) > k.free {
			return false
		}
	}
	return m.MaxDegree(switchnet.Processor) <= p.DegreeLimit(switchnet.Processor) && m.MaxDegree(switchnet.VNS) <= p.DegreeLimit(switchnet.VNS)
}

func (m submachine) system(p *Problem) cuts.System {
	s, h, anchor := p.FaultsOn(m.Machine), m.Hardware(), &m.Nodes()[len(m.Nodes())-1]
	s.Chances[anchor.Switches[0]], s.Chances[anchor.Processors[0]], s.Chances[h.LinkPart(anchor.Candidates[0].Ports[0])] = 0, 0, 0
	for v, k := range m.switches {
		s.Chances[h.LinkPart(switchnet.Link(v))] = k.cutOff
	}
	return s
}
