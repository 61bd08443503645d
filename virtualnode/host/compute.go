package host

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// workUnits counts work in fractions of a cycle. Whole numbers keep results the same on every computer.
type workUnits int64

// unitsPerCycle can be divided by every number up to 12.
const unitsPerCycle workUnits = 27720

// workDone is protocol.Work in workUnits.
type workDone struct{ all, measured, steady workUnits }

func (e *workDone) add(f workDone) {
	*e = workDone{e.all + f.all, e.measured + f.measured, e.steady + f.steady}
}

// job is a computation. The part that a server has done is lost if that server dies.
type job struct {
	owner   *instance
	alarm   uint32
	goal    workUnits
	running bool
	parts   []workDone // by server
	kept    workDone   // from former servers, and now in the host's memory
}

func (j *job) done() workDone {
	sum := j.kept
	for _, part := range j.parts {
		sum.add(part)
	}
	return sum
}

// nodeJobs is a node's running jobs and, while there are any, its servers.
type nodeJobs struct {
	jobs    []*job
	servers []server
	roles   []virtualnode.Role // in the present service, once they have been asked for
}

func (h *Host) roles(a switchnet.Address) []virtualnode.Role {
	c := &h.computing[a]
	if c.roles == nil {
		c.roles = h.service.Servers(a)
	}
	return c.roles
}

type server struct {
	virtualnode.Role
	idle bool            // it is dead, or does not have its role now
	own  switchnet.Cycle // how many of its cycles have been credited to jobs
}

// rate returns what the server gives to each job in one of its own cycles.
func (s *server) rate(jobs int) workUnits {
	if s.idle {
		return 0
	}
	return unitsPerCycle * workUnits(s.Share.Num) / workUnits(s.Share.Den*int64(jobs))
}

func (in *instance) address() switchnet.Address { return switchnet.Address(in.node) }

func (in *instance) Servers() int  { return len(in.host.roles(in.address())) }
func (in *instance) Switches() int { return len(in.host.machine.Nodes()[in.node].Switches) }

func (in *instance) Compute(t protocol.Timer, cycles int64) {
	if cycles < 0 || cycles > protocol.MaxWork {
		panic("host: a computation is out of range")
	}
	if in.runner.halted != 0 {
		return
	}
	h, a, tag := in.host, in.address(), in.alarmOf(t)
	j := h.alarms[tag].job // reused
	h.abandon(tag)
	h.advance(a)
	c := &h.computing[a]
	if len(c.jobs) == 0 {
		c.servers = h.serversOf(a, c.servers[:0])
	}
	if j == nil {
		j = new(job)
	}
	j.parts = append(j.parts[:0], make([]workDone, len(c.servers))...)
	*j = job{owner: in, alarm: tag, goal: workUnits(cycles) * unitsPerCycle, running: true, parts: j.parts}
	h.alarms[tag].job, c.jobs = j, append(c.jobs, j)
	h.scheduleEnds(a)
	h.awaitEdge()
}

func (h *Host) serversOf(a switchnet.Address, servers []server) []server {
	for _, r := range h.roles(a) {
		idle := h.net.Failed().Has(switchnet.Part(r.Processor)) || !h.net.Serves(r.Processor, a)
		servers = append(servers, server{r, idle, h.net.OwnCycles(r.Processor)})
	}
	return servers
}

// advance credits a node's jobs with the cycles that its servers have had since the last call.
// It must precede any change of their rate, and the start and end of the measured cycles.
func (h *Host) advance(a switchnet.Address) {
	c := &h.computing[a]
	if len(c.jobs) == 0 {
		return
	}
	now := protocol.Cycle(h.net.Now())
	for i := range c.servers {
		s := &c.servers[i]
		cycles := max(0, h.net.OwnCycles(s.Processor)-s.own)
		s.own += cycles
		if !h.placements[a].running {
			continue
		}
		e := workDone{all: workUnits(cycles) * s.rate(len(c.jobs))}
		if now > h.span.From && now <= h.span.Until {
			e.measured, e.steady = e.all, e.all
		}
		for _, j := range c.jobs {
			j.parts[i].add(e)
		}
	}
}

// scheduleEnds sets each job's alarm for when it would end without any relaying.
func (h *Host) scheduleEnds(a switchnet.Address) {
	c := &h.computing[a]
	for _, j := range c.jobs {
		rate := workUnits(0)
		for i := range c.servers {
			rate += c.servers[i].rate(len(c.jobs))
		}
		rate = max(rate, 1)
		wait := (j.goal - j.done().all + rate - 1) / rate
		h.setAlarm(j.alarm, switchnet.Cycle(min(max(wait, 1), longestWait)))
	}
}

// longestWait keeps an alarm within the range of a Cycle, and bounds how long an outdated one stays queued.
const longestWait = 1 << 16

// completes reports whether a job whose alarm has expired is done. If not, it sets the alarm again.
func (h *Host) completes(j *job) bool {
	a := j.owner.address()
	h.advance(a)
	if j.done().all < j.goal {
		h.scheduleEnds(a)
		return false
	}
	h.removeJob(j)
	return true
}

func (h *Host) removeJob(j *job) {
	a := j.owner.address()
	j.running, h.computing[a].jobs = false, slices.DeleteFunc(h.computing[a].jobs, func(k *job) bool { return k == j })
	h.scheduleEnds(a)
}

// abandon forgets the computation on an alarm, if there is one.
func (h *Host) abandon(tag uint32) {
	j := h.alarms[tag].job
	if j != nil && j.running {
		h.advance(j.owner.address())
		j.waste(j.done())
		h.removeJob(j)
	}
	h.alarms[tag].job = nil
}

func (in *instance) abandonAll() {
	for i := range in.alarms() {
		in.host.abandon(in.stepAlarm + uint32(i))
	}
}

func (j *job) waste(e workDone) { j.owner.runner.wasted += float64(e.all) / float64(unitsPerCycle) }

// moveJobs moves all jobs to their nodes' present servers. What was done on a gone processor is lost.
func (h *Host) moveJobs(gone func(switchnet.Device) bool) {
	for i := range h.computing {
		a, c := switchnet.Address(i), &h.computing[i]
		if len(c.jobs) == 0 {
			continue
		}
		h.advance(a)
		old := c.servers
		c.servers = h.serversOf(a, nil)
		for _, j := range c.jobs {
			parts := j.parts
			j.parts = make([]workDone, len(c.servers))
			for k, s := range old {
				switch to := slices.IndexFunc(c.servers, func(t server) bool { return t.Processor == s.Processor }); {
				case gone(s.Processor):
					j.waste(parts[k])
				case to < 0:
					j.kept.add(parts[k])
				default:
					j.parts[to], c.servers[to].own = parts[k], s.own
				}
			}
		}
		h.scheduleEnds(a)
	}
	h.restartSteady()
}

func (h *Host) resetWork() {
	for i := range h.alarms {
		h.alarms[i].job = nil
	}
	for a := range h.computing {
		h.computing[a].jobs = h.computing[a].jobs[:0]
	}
	from, until := h.net.MeasuredCycles()
	h.span = protocol.Span{
		From: protocol.Cycle(from), Steady: protocol.Cycle(from), Until: protocol.Cycle(until), Limit: protocol.Cycle(until + h.run.Settle),
	}
}

// edgeAlarm expires at the start and end of the measured cycles, once anything has been computed.
func (h *Host) edgeAlarm() uint32 { return uint32(len(h.placements)) }

func (h *Host) awaitEdge() {
	for _, edge := range []protocol.Cycle{h.span.From, h.span.Until} {
		if wait := switchnet.Cycle(edge) - h.net.Now(); wait > 0 && h.alarms[h.edgeAlarm()].at == never {
			h.setAlarm(h.edgeAlarm(), wait)
		}
	}
}

func (h *Host) passEdge() {
	for a := range h.computing {
		h.advance(switchnet.Address(a))
	}
	h.alarms[h.edgeAlarm()].at = never
	h.awaitEdge()
}

// restartSteady begins the steady cycles afresh. All jobs have just advanced.
func (h *Host) restartSteady() {
	now := protocol.Cycle(h.net.Now())
	if now <= h.span.From || now >= h.span.Until {
		return
	}
	h.span.Steady = now
	for _, al := range h.alarms {
		if j := al.job; j != nil {
			j.kept.steady = 0
			for i := range j.parts {
				j.parts[i].steady = 0
			}
		}
	}
}

func (p *runner) Span() protocol.Span { return p.host.span }
func (p *runner) Wasted() float64     { return p.wasted }

func (p *runner) Progress(n protocol.Node, t protocol.Timer) (protocol.Work, bool) {
	j := p.host.alarms[p.instances[n].alarmOf(t)].job
	if j == nil {
		return protocol.Work{}, false
	}
	p.host.advance(switchnet.Address(n))
	e := j.done()
	cycles := func(g workUnits) float64 { // without what the last cycle did beyond the goal
		if e.all > j.goal {
			return float64(g) / float64(e.all) * float64(j.goal) / float64(unitsPerCycle)
		}
		return float64(g) / float64(unitsPerCycle)
	}
	return protocol.Work{All: cycles(e.all), Measured: cycles(e.measured), Steady: cycles(e.steady)}, !j.running
}
