package virtualnode

import (
	"iter"
	"math/big"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// Service is what a machine still does with some parts failed. It never changes.
type Service struct {
	Island      switchnet.Device // the first switch of the main island, or NoDevice if no switch lives
	Survives    bool             // every node is served
	NodesServed int
	// Performance is that of the whole machine, in units of one processor's speed P.
	// A processor's shares add up to 1, so this is the number of processors that have a role.
	Performance int

	machine *Machine
	failed  switchnet.PartSet
	states  []candidateState // by candidate, in the order of the nodes
	roles   []int32          // by processor, from the first: the nodes that it serves
}

// candidateState is what a candidate does for its node.
type candidateState uint8

const (
	unable  candidateState = iota
	standby                // it can serve the node, and does not
	serving
)

// Role is a processor's work for one node.
type Role struct {
	Processor switchnet.Device
	Roles     int // the nodes that it serves, this one included; each gets 1/Roles of its speed
}

// Serve finds the main island and hands out roles. The result depends on the set of failed parts alone,
// which may be nil and is copied. Tunnels says whether the routing may pass through relays;
// see switchnet.Routing.TakesTunnels. It takes about linear time in the parts.
func (m *Machine) Serve(failed switchnet.PartSet, tunnels bool) Service {
	own := m.hardware.NewPartSet()
	copy(own, failed)
	is := m.findIslands(own, tunnels)
	main := is.main()
	return m.serveIn(main, own, func(a switchnet.Address, candidate int) bool {
		return is.canServe(m.nodes[a].Candidates[candidate], a, main)
	})
}

// serveIn hands out roles to the candidates that can serve their nodes in an island. It keeps failed.
func (m *Machine) serveIn(island switchnet.Device, failed switchnet.PartSet, able func(a switchnet.Address, candidate int) bool) Service {
	s := Service{
		Island:  island,
		machine: m,
		failed:  failed,
		states:  make([]candidateState, m.candidates),
		roles:   make([]int32, m.Count(ProcessorClass)),
	}
	for a := range m.nodes {
		n := &m.nodes[a]
		statesOf := s.statesOf(n)
		for i, c := range m.eligible(n) {
			switch {
			case !able(switchnet.Address(a), i):
			case i < len(n.Processors):
				statesOf[i] = serving
				*s.rolesOf(c.Processor)++
			default:
				statesOf[i] = standby
			}
		}
	}
	s.replace()
	for a := range m.nodes {
		if s.Served(switchnet.Address(a)) {
			s.NodesServed++
		}
	}
	s.Survives = s.NodesServed == len(m.nodes)
	for _, roles := range s.roles {
		s.Performance += int(min(roles, 1))
	}
	return s
}

// eligible lists the candidates that count under the replacement policy.
func (m *Machine) eligible(n *Node) []Candidate {
	if m.replacement == NoReplacement {
		return n.Candidates[:len(n.Processors)]
	}
	return n.Candidates
}

func (s Service) statesOf(n *Node) []candidateState {
	return s.states[n.firstCandidate:][:len(n.Candidates)]
}

func (s Service) rolesOf(p switchnet.Device) *int32 {
	return &s.roles[int(p)-s.machine.hardware.Switches]
}

// Served reports whether a node has a server.
func (s Service) Served(a switchnet.Address) bool {
	return slices.Contains(s.statesOf(&s.machine.nodes[a]), serving)
}

// Honour counts the nodes and the processors that still work under other roles, such as those from before a fault.
// A role counts only if its processor can serve that node in s.
func (s Service) Honour(hasRole func(switchnet.Device, switchnet.Address) bool) (nodesServed, performance int) {
	working := map[switchnet.Device]bool{}
	for a := range s.machine.nodes {
		n, served := &s.machine.nodes[a], false
		for i, state := range s.statesOf(n) {
			if p := n.Candidates[i].Processor; state != unable && hasRole(p, switchnet.Address(a)) {
				working[p], served = true, true
			}
		}
		if served {
			nodesServed++
		}
	}
	return nodesServed, len(working)
}

// Shares reports whether some processor serves more than one node.
func (s Service) Shares() bool {
	return slices.ContainsFunc(s.roles, func(roles int32) bool { return roles > 1 })
}

// Servers lists who serves a node: its own processors in index order, or else one backup, or nobody.
func (s Service) Servers(a switchnet.Address) []Role {
	var servers []Role
	n := &s.machine.nodes[a]
	for i, states := range s.statesOf(n) {
		if p := n.Candidates[i].Processor; states == serving {
			servers = append(servers, Role{p, int(*s.rolesOf(p))})
		}
	}
	return servers
}

// NodePerformance returns the exact sum of a node's shares, in units of P.
func (s Service) NodePerformance(a switchnet.Address) *big.Rat { return SumOfShares(s.Servers(a)) }

// SumOfShares returns the exact speed that some servers give a node, in units of P.
func SumOfShares(servers []Role) *big.Rat {
	var sum, share big.Rat
	for _, role := range servers {
		sum.Add(&sum, share.SetFrac64(1, int64(role.Roles)))
	}
	return &sum
}

// View returns what the network needs for its routes. A node's endpoints are its servers, as Servers lists them,
// and then on standby every other processor that can serve it. The view's Failed and Ports are read only.
func (s Service) View() switchnet.View {
	nodes := s.machine.nodes
	view := switchnet.View{Failed: s.failed, Endpoints: make([][]switchnet.Endpoint, len(nodes))}
	all := make([]switchnet.Endpoint, 0, len(s.states))
	for a := range nodes {
		n, from := &nodes[a], len(all)
		for _, wanted := range [...]candidateState{serving, standby} {
			for i, states := range s.statesOf(n) {
				if states != wanted {
					continue
				}
				e := switchnet.Endpoint{Processor: n.Candidates[i].Processor, Ports: n.Candidates[i].Ports}
				if states == serving {
					e.Share = 1 / float64(*s.rolesOf(e.Processor))
				}
				all = append(all, e)
			}
		}
		view.Endpoints[a] = slices.Clip(all[from:])
	}
	return view
}

// replace lets each node without a server take a backup, in ascending order.
func (s Service) replace() {
	m := s.machine
	for a := range m.nodes {
		n := &m.nodes[a]
		if len(n.Backups) == 0 || s.Served(switchnet.Address(a)) {
			continue
		}
		statesOf, best := s.statesOf(n), -1
		for i, c := range n.Candidates {
			if statesOf[i] == standby && (best < 0 || *s.rolesOf(c.Processor) < *s.rolesOf(n.Candidates[best].Processor)) {
				best = i
			}
		}
		if best < 0 {
			continue
		}
		backup := n.Candidates[best].Processor
		statesOf[best] = serving
		*s.rolesOf(backup)++
		if m.replacement == GiveAway {
			s.giveAway(backup)
		}
	}
}

// giveAway takes a backup from its own node if the node's other servers reach every switch of it that the backup does.
func (s Service) giveAway(backup switchnet.Device) {
	m := s.machine
	home := &m.nodes[m.hardware.Devices[backup].Address]
	own := s.statesOf(home)[:len(home.Processors)]
	index := backup - home.Processors[0]
	if own[index] != serving {
		return
	}
	own[index] = standby
	var others []switchnet.Device
	for i, p := range home.Processors {
		if own[i] == serving {
			others = append(others, p)
		}
	}
	covered := s.reached(home, others)
	spared := len(others) > 0
	for i, reached := range s.reached(home, []switchnet.Device{backup}) {
		spared = spared && (covered[i] || !reached)
	}
	if spared {
		*s.rolesOf(backup)--
	} else {
		own[index] = serving
	}
}

// reached says, for each of a node's switches, whether any of these own processors reaches it over live parts,
// directly or through one of the node's VNS units.
func (s Service) reached(n *Node, processors []switchnet.Device) []bool {
	reached := make([]bool, len(n.Switches))
	var entered [MaxVNS]bool
	for _, p := range processors {
		for i := range s.livePeers(p, n.Switches) {
			reached[i] = true
		}
		for i := range s.livePeers(p, n.VNS) {
			entered[i] = true
		}
	}
	for j, vns := range n.VNS {
		if entered[j] {
			for i := range s.livePeers(vns, n.Switches) {
				reached[i] = true
			}
		}
	}
	return reached
}

// livePeers yields the place, in an ascending list, of each device to which d has a working link.
func (s Service) livePeers(d switchnet.Device, among []switchnet.Device) iter.Seq[int] {
	return func(yield func(int) bool) {
		h := s.machine.hardware
		for _, port := range h.Ports(d) {
			if i, found := slices.BinarySearch(among, port.Peer); found && h.Carries(port.Link, s.failed) && !yield(i) {
				return
			}
		}
	}
}
