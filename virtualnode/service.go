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
	Survives    bool             // every node is served, and gets the least speed of Machine.WithMinSpeed
	NodesServed int
	// Performance is that of the whole machine, in units of one processor's speed P.
	// A processor's shares add up to 1, so this is the number of processors that have a role.
	Performance int

	machine *Machine
	failed  switchnet.PartSet
	states  []candidateState // by candidate, in the order of the nodes
	roles   []int32          // by processor, from the first: the nodes that it serves
	shares  []Fraction       // by candidate, under Fair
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
	Roles     int      // the nodes that it serves, this one included
	Share     Fraction // of its speed, that this one gets
}

// Serve finds the main island and hands out roles. The result depends on the set of failed parts alone,
// which may be nil and is copied. Tunnels says whether the routing may pass through relays;
// see switchnet.Routing.TakesTunnels. It takes about linear time in the parts, and under Fair some maximum flows.
func (m *Machine) Serve(failed switchnet.PartSet, tunnels bool) Service {
	own := m.hardware.NewPartSet()
	copy(own, failed)
	is := m.findIslands(own, tunnels)
	return is.serveIn(is.main())
}

// serveIn hands out roles to the candidates that can serve their nodes in an island.
func (is *islands) serveIn(island switchnet.Device) Service {
	m, r := is.Machine, is.newRoster(is.failed.Has)
	defer spareRosters.Put(r)
	s := Service{Island: island, machine: m, failed: is.failed, states: make([]candidateState, m.candidates), roles: r.roles}
	for a := range m.nodes {
		n := &m.nodes[a]
		for i, c := range m.eligible(n) {
			if is.canServe(c, switchnet.Address(a), island) {
				s.statesOf(n)[i], r.able[int(n.firstCandidate)+i] = standby, r.lane
			}
		}
	}
	keepsLevel := r.keepsLevel(r.everyNode)
	if m.replacement == Fair {
		s.shares = r.shareFairly()
		clear(s.roles)
		for i, share := range s.shares {
			r.held[i] = share.Num
			s.roles[r.processor[i]] += int32(min(share.Num, 1))
		}
	}
	for i, time := range r.held {
		if time > 0 {
			s.states[i] = serving
		}
	}
	for a := range m.nodes {
		if s.Served(switchnet.Address(a)) {
			s.NodesServed++
		}
	}
	s.Survives = s.ServesAll() && keepsLevel
	for _, roles := range s.roles {
		s.Performance += int(min(roles, 1))
	}
	return s
}

// ServesAll reports whether every node has a server, however slow.
func (s Service) ServesAll() bool { return s.machine != nil && s.NodesServed == len(s.machine.nodes) }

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

// Servers lists who serves a node: its own processors in index order, and then backups. Only under Fair can it have both, or several backups.
func (s Service) Servers(a switchnet.Address) []Role {
	var servers []Role
	n := &s.machine.nodes[a]
	for i, states := range s.statesOf(n) {
		if p := n.Candidates[i].Processor; states == serving {
			servers = append(servers, Role{p, int(*s.rolesOf(p)), s.shareOf(n, i)})
		}
	}
	return servers
}

// EachServer yields the processors of Servers.
func (s Service) EachServer(a switchnet.Address) iter.Seq[switchnet.Device] {
	return func(yield func(switchnet.Device) bool) {
		n := &s.machine.nodes[a]
		for i, state := range s.statesOf(n) {
			if state == serving && !yield(n.Candidates[i].Processor) {
				return
			}
		}
	}
}

// shareOf returns what a candidate that serves its node gives it.
func (s Service) shareOf(n *Node, candidate int) Fraction {
	if s.shares != nil {
		return s.shares[int(n.firstCandidate)+candidate]
	}
	return Fraction{1, int64(*s.rolesOf(n.Candidates[candidate].Processor))}
}

// NodePerformance returns the exact sum of a node's shares, in units of P.
func (s Service) NodePerformance(a switchnet.Address) *big.Rat { return SumOfShares(s.Servers(a)) }

// SumOfShares returns the exact speed that some servers give a node, in units of P.
func SumOfShares(servers []Role) *big.Rat {
	var sum, share big.Rat
	for _, role := range servers {
		sum.Add(&sum, share.SetFrac64(role.Share.Num, role.Share.Den))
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
					e.Share = s.shareOf(n, i).Float()
				}
				all = append(all, e)
			}
		}
		view.Endpoints[a] = slices.Clip(all[from:])
	}
	return view
}
