package scene

import (
	"math"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// The limits of a recording.
const (
	MostFrames = plainFrames - eventFrames + mostEventFrames + waveFrames // apart from moments
	MostEvents = 400

	plainFrames    = evenFrames + eventFrames + detailFrames + settlingFrames + 1
	evenFrames     = 100     // share the warm-up and the measured cycles
	eventFrames    = 40      // start at events
	detailFrames   = 34      // are short, and follow those
	settlingFrames = 25      // grow ever longer
	maxCounts      = 120_000 // frames times parts; a scene with many parts gets fewer frames

	// Further frames show recoveries as they spread, from the first on. Any scene can afford about one recovery.
	waveFrames, fewestWaveFrames = 200, 30
	maxWaveCounts                = 60_000

	// A scene with few parts can afford a frame at more of its events.
	mostEventFrames, maxEventCounts = 240, 60_000

	shortest = 40 // cycles in a frame that no event cuts short; fewer would show single packets, and no load
)

// Recorder is a faults.Watcher that adds the frames of a run to a scene.
type Recorder struct {
	builder *Builder
	end     switchnet.Cycle // of the traffic
	even    switchnet.Cycle // a frame's usual length

	events, detailFrames, settling int // frames left
	wave                           wave

	counting   int             // the frame that is under way
	due        switchnet.Cycle // the start of the next frame
	event      switchnet.Cycle // the last one
	changed    bool            // perhaps, since the last frame
	recovering bool            // at the last look
	delivered  int64           // before the last frame

	drops     []int32 // the parts at which packets were dropped in dropCycle
	dropCycle switchnet.Cycle
}

// Record starts to record a run of the builder's machine, which must show all of its hardware.
func (s *Builder) Record() *Recorder {
	return &Recorder{
		builder:      s,
		events:       max(s.afford(eventFrames), min(mostEventFrames, maxEventCounts/len(s.Parts))),
		detailFrames: s.afford(detailFrames), settling: s.afford(settlingFrames), changed: true, event: None,
		wave: wave{
			frames: max(fewestWaveFrames, min(waveFrames, maxWaveCounts/len(s.Parts))),
			shown:  make([]switchnet.Progress, len(s.machine.Hardware().Devices)),
		},
	}
}

func (s *Builder) afford(frames int) int {
	return max(2, min(frames, frames*maxCounts/plainFrames/len(s.Parts)))
}

// spaceFrames takes the length of the run from its network, since no plan knows that of a workload.
func (r *Recorder) spaceFrames(n *switchnet.Network) {
	s := r.builder
	s.Warmup, r.end = n.MeasuredCycles()
	s.Cycles, r.even = r.end-s.Warmup, roundUp(max(shortest, divideUp(int(r.end), s.afford(evenFrames))))
}

// roundUp keeps two digits, so that frames start at cycles that are easy to read.
func roundUp(cycles int) switchnet.Cycle {
	unit := 1
	for cycles >= 100*unit {
		unit *= 10
	}
	return switchnet.Cycle(divideUp(cycles, unit) * unit)
}

// Look starts a frame if one is due.
func (r *Recorder) Look(m faults.Moment) switchnet.Cycle {
	now := m.Network.Now()
	if r.even == 0 {
		r.spaceFrames(m.Network)
	}
	if m.Eventful {
		r.event, r.wave.enough = now, 1
	}
	step, recovering := m.Network.Recovering()
	r.changed, r.recovering = r.changed || m.Eventful || r.recovering, recovering
	switch {
	case m.Last || now >= r.due:
		r.nextFrame(m)
		r.schedule(now)
	case m.Eventful && r.events > 0:
		r.events--
		r.nextFrame(m)
		r.schedule(now)
	case r.wave.frames > 0 && r.wave.due(m.Network, !recovering || step-now >= shortest):
		r.nextFrame(m)
	case m.Eventful:
		r.show(m)
	}
	if recovering && r.wave.frames > 0 {
		return min(r.due, max(step, now)+1)
	}
	return r.due
}

// nextFrame ends a frame and starts the next.
func (r *Recorder) nextFrame(m faults.Moment) {
	s, now, traffic := r.builder, m.Network.Now(), m.Network.Tally().Traffic
	if len(s.Frames) > 0 {
		last := r.frame()
		last.Cycles, last.Delivered = now-last.Start, traffic.Delivered-r.delivered
	}
	early := r.pending(now)
	if r.changed {
		r.wave.read(m.Network)
		r.show(m)
	} else {
		s.Frames = append(s.Frames, Frame{Start: now, NodesServed: r.frame().NodesServed})
	}
	r.delivered, r.changed, r.counting = traffic.Delivered, false, len(s.Frames)-1
	frame := r.frame()
	frame.Clocks = r.clocks(m.Host)
	if !m.Last {
		frame.Flits, frame.Tunnelled, frame.Dropped = make([]int64, len(s.Parts)), make([]int64, len(s.Parts)), early
	}
}

// show adds a frame with the states alone. Its progress is that which the wave last read.
func (r *Recorder) show(m faults.Moment) {
	r.builder.show(m.Network.Now(), m.Network.Failed(), m.Roles, r.held(m.Network, m.Roles), r.wave.shown)
}

// held returns the roles that working processors have now. One whose roles are not the agreed ones splits its time equally.
func (r *Recorder) held(n *switchnet.Network, agreed virtualnode.Service) serversOf {
	m := r.builder.machine
	servers, roles := make([][]virtualnode.Role, len(m.Nodes())), make([]int, len(m.Hardware().Devices))
	for a := range servers {
		for _, c := range m.Nodes()[a].Candidates {
			if !n.Failed().Has(switchnet.Part(c.Processor)) && n.Serves(c.Processor, switchnet.Address(a)) {
				servers[a] = append(servers[a], virtualnode.Role{Processor: c.Processor})
				roles[c.Processor]++
			}
		}
	}
	for a, ofNode := range servers {
		planned := agreed.Servers(switchnet.Address(a))
		for i := range ofNode {
			held := &ofNode[i]
			held.Roles = roles[held.Processor]
			held.Share = virtualnode.NewFraction(1, int64(held.Roles))
			for _, role := range planned {
				if role.Processor == held.Processor && role.Roles == held.Roles {
					held.Share = role.Share
				}
			}
		}
	}
	return func(a switchnet.Address) []virtualnode.Role { return servers[a] }
}

// schedule sets the start of the next frame. After an event frames are short and then grow, as long as enough frames are left.
func (r *Recorder) schedule(now switchnet.Cycle) {
	switch {
	case now < r.end:
		r.due = min(now-now%r.even+r.even, r.end)
	case r.settling > 1:
		r.due, r.settling = now+min(max(r.even, (now-r.end)/3), switchnet.MaxCycle), r.settling-1
	default:
		r.due = math.MaxInt32
		return
	}
	if soon := now + max(shortest, now-r.event); r.event != None && r.detailFrames > 0 && soon <= r.due-shortest {
		r.due, r.detailFrames = soon, r.detailFrames-1
	}
}

func (r *Recorder) frame() *Frame { return &r.builder.Frames[r.counting] }

// Hop counts a packet on its link, and at the device that sends it.
func (r *Recorder) Hop(h switchnet.Hop) {
	s, frame := r.builder, r.frame()
	link, from := s.part[s.machine.Hardware().LinkPart(h.Link)], s.part[h.From]
	if link != from {
		frame.Flits[link] += int64(h.Flits)
		frame.Flits[from] += int64(h.Flits)
	}
	if !h.Tunnel {
		return
	}
	if link != from {
		frame.Tunnelled[link] += int64(h.Flits)
	}
	if spec := s.machine.Hardware().Devices[h.From]; spec.Relay && !h.First && spec.Address != h.Source && spec.Address != h.Destination {
		frame.Tunnelled[from] += int64(h.Flits)
	}
}

// Drop counts a packet at a device.
func (r *Recorder) Drop(now switchnet.Cycle, _ uint32, at switchnet.Device) {
	if now != r.dropCycle {
		r.dropCycle, r.drops = now, r.drops[:0]
	}
	part := r.builder.part[at]
	r.drops = append(r.drops, part)
	r.frame().Dropped[part]++
}

// pending returns the drops for a frame that starts now. A fault drops packets before the frame
// that shows it has started, so they are moved over.
func (r *Recorder) pending(now switchnet.Cycle) []int64 {
	dropped := make([]int64, len(r.builder.Parts))
	if now == r.dropCycle {
		for _, part := range r.drops {
			r.frame().Dropped[part]--
			dropped[part]++
		}
	}
	r.drops = r.drops[:0]
	return dropped
}

// clocks reads the synchronizer, if there is one, unless nodes form blocks.
func (r *Recorder) clocks(h *host.Host) (clocks []Clock) {
	for a := range r.builder.node {
		view, ok := h.View(switchnet.Address(a))
		if !ok || r.builder.node[a] != a {
			return nil
		}
		c := Clock{None, None, int(view.Advances)}
		if view.Presence == protocol.Running {
			c.Parent, c.Phase = int(view.Parent), view.Phase
		}
		clocks = append(clocks, c)
	}
	return clocks
}

// End takes the links' utilization and the run's log.
func (r *Recorder) End(result *faults.Result) {
	if result.Usage != nil {
		r.builder.measure(result.Usage.Links, result.MeasuredCycles)
	}
	r.builder.addEvents(result.Log)
	r.builder.DropMoments()
}
