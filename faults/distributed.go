package faults

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// supervision follows a machine that recovers by itself.
type supervision struct {
	// The service that was last worked out for an epoch. As a rule it is the next to be committed.
	planned    virtualnode.Service
	plannedFor switchnet.PartSet

	open      switchnet.Incident                     // the first that routes do not follow yet
	committed switchnet.Incident                     // the first of those that the latest commit closed
	resumed   map[switchnet.Incident]switchnet.Cycle // when the last processor took up a node after it
	twice     string                                 // tells of the first node that was served under two views at once
}

// supervisor is a trial as its network sees it.
type supervisor struct{ *trial }

// Serve implements switchnet.Supervisor.
func (s supervisor) Serve(failed switchnet.PartSet) switchnet.View { return s.serve(failed).View() }

func (s supervisor) serve(failed switchnet.PartSet) virtualnode.Service {
	if !slices.Equal(failed, s.plannedFor) {
		s.planned, s.plannedFor = s.plan.Serve(failed), failed
	}
	return s.planned
}

// Commit implements switchnet.Supervisor.
func (s supervisor) Commit(a switchnet.Agreement) {
	for s.committed = s.open; s.open < a.Incidents; s.open++ {
		s.rerouted(s.open, a.Installed)
	}
	s.adopt(s.serve(a.Failed))
	// A node may go on with fewer servers, so that no processor takes it up.
	for node := range s.plan.Machine.Nodes() {
		s.checkServers(switchnet.Address(node))
	}
}

// Role implements switchnet.Supervisor.
func (s supervisor) Role(processor switchnet.Device, a switchnet.Address, serves bool) {
	if serves {
		s.checkServers(a)
		if s.resumed == nil {
			s.resumed = map[switchnet.Incident]switchnet.Cycle{}
		}
		for i := s.committed; i < s.open; i++ {
			s.resumed[i] = s.net.Now()
		}
	}
	s.host.Role(processor, a, serves)
	if s.job != nil {
		s.job.Role(processor, a)
	}
}

// Suspend implements switchnet.Supervisor.
func (s supervisor) Suspend(processor switchnet.Device, why switchnet.Suspension) {
	if !s.record.Log {
		return
	}
	kind, reason := LeaseEnds, "its lease has run out"
	if why == switchnet.NoQuorum {
		kind, reason = NoQuorum, "its island has no quorum"
	}
	s.log(s.net.Now(), kind, "%s stops serving, since %s", s.plan.Machine.Name(switchnet.Part(processor)), reason).Parts = []switchnet.Part{switchnet.Part(processor)}
}

// checkServers is the observer of the rule that no node runs twice: all who serve it must do so in the latest view.
func (s supervisor) checkServers(a switchnet.Address) {
	m, servers := s.plan.Machine, Servers(s.roles, a)
	node := m.Nodes()[a]
	for _, c := range node.Candidates {
		if s.twice == "" && !slices.Contains(servers, switchnet.Part(c.Processor)) && s.net.Serves(c.Processor, a) {
			s.twice = fmt.Sprintf("%s served node %d in cycle %d, against the latest view", m.Name(switchnet.Part(c.Processor)), node.Number, s.net.Now())
		}
	}
}

// closeUnseen closes the incidents that no device with a quorum could notice, once the machine is at rest.
// They lie among parts that had failed or were cut off already.
func (t *trial) closeUnseen() {
	incidents := switchnet.Incident(len(t.result.Recoveries) - t.fromStart)
	if t.plan.Network.Recovery != switchnet.Distributed || t.open == incidents {
		return
	}
	if _, recovering := t.net.Recovering(); recovering || t.net.Halted() {
		return
	}
	for ; t.open < incidents; t.open++ {
		r := t.recoveryOf(t.open)
		t.rerouted(t.open, r.At+r.Detected)
	}
	t.committed = t.open
}

// lacksQuorum reports whether the machine has come to rest with no quorum in its main island.
func (t *trial) lacksQuorum() bool {
	_, recovering := t.net.Recovering()
	return !recovering && t.actual.Island != switchnet.NoDevice && !t.net.HasRoutes(t.actual.Island)
}
