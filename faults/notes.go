package faults

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/internal/saturation"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// CampaignNotes tells of the campaign's settings that do nothing on this machine.
func (p *Plan) CampaignNotes() []virtualnode.Note {
	notes := noteList(slices.Concat(p.groupNotes, p.Campaign.Model.impl().notes(p)))
	c := &p.Campaign
	if c.Method == Structural && c.Strike.At > 0 {
		notes.add("campaign.strike", "ignored, since a structural trial has no cycles")
	}
	if c.Method == Structural && p.HasWorkload() {
		notes.add("workload", "ignored, since a structural trial has no cycles; use `method: emulate` for the job's completion time")
	}
	if p.SearchesTrials() {
		return append(notes, p.searchNotes()...)
	}
	for _, spec := range p.Protocols {
		if p.followsProtocols() && !p.HasWorkload() && c.Method == Emulate && !c.Model.Traits().Timed && p.startsLate(spec) {
			notes.add("protocols."+spec.Kind()+".start",
				"the random faults strike before cycle %d, so it starts on a damaged machine; start it earlier, or raise run.cycles", p.Run.firstHalf().until)
		}
	}
	if c.Corrupt > 0 && len(p.Protocols) == 0 {
		notes.add("campaign.corrupt", noStateToCorrupt)
	} else if c.Corrupt > 0 && c.Method == Structural {
		notes.add("campaign.corrupt", "ignored, since a structural trial runs no protocols")
	}
	return notes
}

// searchNotes tells of the settings that a search for each trial's saturation load leaves out.
func (p *Plan) searchNotes() (notes noteList) {
	if c := &p.Campaign; c.Strike.At > 0 || c.Strike.During && !c.Strike.Auto {
		notes.add("campaign.strike", "ignored, since a search for saturation knows of all faults from cycle 0")
	}
	if p.Campaign.Corrupt > 0 {
		notes.add("campaign.corrupt", "ignored in a search for saturation")
	}
	if len(p.Protocols) > 0 {
		notes.add("protocols", "they load the network during the search for saturation, but are not judged; give traffic.load a number for that")
	}
	return notes
}

// TrafficNotes tells of traffic that an emulation will not offer, or offers too unevenly to measure.
func (p *Plan) TrafficNotes() []virtualnode.Note {
	var notes noteList
	t, h := p.Traffic, p.Machine.Hardware()
	if t.Pattern == switchnet.Traced {
		var late int64
		for _, packet := range t.Trace {
			if packet.Cycle >= p.Run.End() {
				late++
			}
		}
		if late > 0 {
			notes.add("traffic.trace", "%d of its %d packets lie past the run's last cycle, %d, and are not sent; %s",
				late, len(t.Trace), p.Run.End()-1, p.lengthen())
		}
		return notes
	}
	if t.Load == 0 && !p.FindSaturation {
		return nil
	}
	if t.Pattern == switchnet.Flows && p.ScaleFlows && !p.FindSaturation {
		notes.add("traffic.load", "it scales the flows to %.4g times their rates; remove it to run them as written", t.Load/t.WrittenLoad(h))
	}
	t, _ = p.offeredTraffic(context.Background()) // an emulation reports the error
	if w := t.Worst; w != nil && w.Floor < w.Load {
		routes := ""
		if r := p.Network.Routing; r.ChoosesRoutes() {
			routes = "; both hold for the shortest routes, and not for " + string(r)
		}
		notes.add("traffic.pattern", "too many channels come close to rule them all out: the worst permutation found has a throughput bound of %.3g, "+
			"and none has one below %.3g%s", w.Load, w.Floor, routes)
	}
	if silent := t.Silent(h, p.Network, p.Seed); silent > 0 {
		notes.add("traffic.pattern", "%d of the %d terminals offer nothing, as %s leaves them only their own node, so offered is below the load; "+
			"traffic.include_self lets them send", silent, len(h.Terminals), t.Pattern)
	}
	const bursts = 64 // in which a queue near its limit can fill and drain
	if need := math.Ceil(bursts * p.queueing().BurstMemory()); !p.FindSaturation && float64(p.Run.Cycles) < need {
		notes.add("traffic.burst_cycles", "the run sees too few bursts to show their mean effect, or whether they saturate the network; %s to %.0f", p.lengthen(), need)
	}
	return notes
}

// lengthen says how to make the run longer.
func (p *Plan) lengthen() string {
	if p.HasWorkload() {
		return "raise the workload's length in cycles"
	}
	if p.MostSteps > 0 {
		return "raise run.cycles and optimize.effort"
	}
	return "raise run.cycles"
}

// noteList collects notes.
type noteList []virtualnode.Note

func (l *noteList) add(key, format string, args ...any) {
	*l = append(*l, virtualnode.Note{Key: key, Text: fmt.Sprintf(format, args...)})
}

// Notes tells of what was skipped, and of what a reader of the figures must know.
func (r *Result) Notes(p *Plan) []virtualnode.Note {
	p = p.lasting(r.MeasuredCycles)
	notes := noteList(slices.Concat(p.Notes, p.TrafficNotes()))
	if r.Job != nil && !r.Job.Finished {
		notes.add("workload", "%s", r.Job.Unfinished)
	} else if r.Job != nil && slices.ContainsFunc(r.Recoveries, func(e Recovery) bool { return e.At > r.Job.Completion }) {
		notes.add("faults", "the job ended in cycle %d, so the later events did not touch it", r.Job.Completion)
	}
	if !r.Settled && r.Deadlock == nil {
		notes.add("run.settle", "the run ended before routes, packets and protocols came to rest; raise it above %d", r.Spans.Settle)
	}
	if r.NoQuorum || r.Halted {
		notes.add("network.recovery", "the main island has lost its quorum and stopped; `instant` shows what its parts could still do")
	}
	if m := r.Measured; m.Escaped*20 > m.Traffic.Delivered {
		notes.add("network.virtual_channels", "over 5%% of the packets needed the slow escape route, so these figures depend on how deadlock is avoided; "+
			"try more virtual channels or a lower load")
	}
	if r.Saturation != nil && r.Halted {
		return notes
	}
	if r.Saturation != nil {
		return append(notes, r.Saturation.Notes(p)...)
	}
	if r.Trend == queueing.Drifting {
		notes.add("run.cycles", "the queues swing too slowly for this run, as they do near saturation, so its latency is rough; %s", p.lengthen())
	} else if latency := r.Figures(p).Delays[switchnet.Latency].Mean; r.Trend == queueing.Steady && !math.IsNaN(latency.Value) && math.IsNaN(latency.High) {
		notes.add("run.cycles", "the queues are too long for this run to give its latency an interval; %s", p.lengthen())
	}
	all := r.Total.Traffic
	if outside := all.Generated - all.LostTotal() - r.Measured.Traffic.Delivered; p.Traffic.Pattern == switchnet.Traced && outside > 0 && !p.HasWorkload() {
		long := ""
		if r.LongMessages.Delivered > 0 {
			long = ", though message latency does not"
		}
		notes.add("traffic.trace", "%d of its packets did not arrive in the measured cycles, so latency leaves them out%s; "+
			"to measure all, set run.warmup to 0 and let run.cycles outlast them", outside, long)
	}
	return notes
}

// Notes tells of whatever makes the load that a search found mean less than it seems to.
func (s *Saturation) Notes(p *Plan) []virtualnode.Note {
	var notes noteList
	note := func(format string, args ...any) { notes.add("traffic.load", format, args...) }
	accepted := func(probe saturation.Probe) float64 {
		return float64(probe.Tally.AcceptedFlits) / p.Capacity(probe.Cycles)
	}
	const coarse, collapse = 0.1, 0.8 // shares of the load
	load, probes := s.Load, s.Probes
	found := slices.IndexFunc(probes, func(p saturation.Probe) bool { return p.Verdict == saturation.Sustained && p.Load == load.Value })
	switch {
	case probes[len(probes)-1].Verdict == saturation.Idle:
		note("no packet can arrive, so there is no saturation load; the other figures are those of a run without traffic")
	case found < 0 && probes[len(probes)-1].Verdict == saturation.TooShort:
		note("the probes were too short beside a packet's life or a burst; %s. The other figures are those of a run without traffic", p.lengthen())
	case found < 0:
		note("no probe sustained its load; the other figures are those of a run without traffic")
	case math.IsNaN(load.High):
		note("no load up to traffic.burst_load was shown to saturate the network, so the limit may be higher")
	case load.High-load.Low > coarse*load.High && (!p.Brief || load.High-load.Low > 2*coarse*load.High):
		note("the probes were too short to find the limit closely; %s", p.lengthen())
	}
	if s.Saw(saturation.Deadlocked) {
		note("some probes deadlocked, and a longer run may deadlock at a lower load")
	}
	top := slices.MaxFunc(probes, func(a, b saturation.Probe) int { return cmp.Compare(a.Load, b.Load) })
	if found >= 0 && top.Verdict == saturation.Overloaded && accepted(top) < collapse*accepted(probes[found]) {
		note("throughput collapses past saturation, to %.3g at load %v, so a much longer run may tip over at a lower load", accepted(top), top.Load)
	}
	if found >= 0 && probes[found].Tally.Traffic.LostTotal() > 0 {
		t := probes[found].Tally.Traffic
		note("%.3g%% of the packets are lost at this load, and the network sustains only the rest", 100*float64(t.LostTotal())/float64(t.Generated))
	}
	if s.FromProbe() {
		note("run.warmup is shorter than a packet's latency, so throughput, delays and hops are those of the probe that sustained this load")
	}
	if slices.ContainsFunc(p.Script, func(e Event) bool { return e.At > 0 && len(e.Fail)+len(e.Repair) > 0 }) {
		note("the saturation load is that of the machine after all scripted faults; the summary of `run` also covers the time before")
	}
	return notes
}
