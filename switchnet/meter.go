package switchnet

import (
	"github.com/tritnet/tritnet/switchnet/internal/route"
	"github.com/tritnet/tritnet/switchnet/internal/traffic"
)

// meter turns the flits on channels into the time for which resources are busy.
// The resources are the channels, and then the sending, receiving and relaying of each processor.
type meter struct {
	parts       []Part // by resource
	channels    []metered
	relayCycles float64 // per flit

	busy  []traffic.Load
	place []int32 // by resource: 1 + its index in busy, or 0
}

type metered struct {
	cycles   float64 // per flit
	replays  float64 // cycles per flit that go to damaged copies
	from, to int32   // the first resource of the processor at each end, or 0
}

// The resources of a processor.
const (
	sendingTime = iota
	receivingTime
	relayingTime
)

func (n *Network) newMeter() *meter {
	h := n.hardware
	m := &meter{channels: make([]metered, len(h.ports)), relayCycles: 1 + float64(n.config.ProcessorCycles)/n.generator.usual}
	credits, replayShare := float64(n.config.credits()), n.replayShare()
	for c, port := range h.ports {
		ch := &n.channels[c]
		replays := replayShare(ch)
		m.parts, m.channels[c] = append(m.parts, h.LinkPart(port.Link)), metered{cycles: 1 + replays, replays: replays}
		if ch.class == transit { // a credit cannot be spent again before it has come back
			m.channels[c].cycles = max(1+replays, float64(ch.bothWays())/credits)
		}
	}
	for d, spec := range h.Devices {
		if spec.Kind != Processor {
			continue
		}
		for c := h.first[d]; c < h.first[d+1]; c++ {
			m.channels[c].from, m.channels[h.reverse[c]].to = int32(len(m.parts)), int32(len(m.parts))
		}
		m.parts = append(m.parts, Part(d), Part(d), Part(d))
	}
	m.place = make([]int32, len(m.parts))
	return m
}

// read empties some loads, and lists the resources that they kept busy. The result is valid until the next call.
func (m *meter) read(loads *route.Loads) []traffic.Load {
	m.busy = m.busy[:0]
	for _, l := range loads.Take() {
		ch := &m.channels[l.Channel]
		m.busy = append(m.busy, traffic.Load{Resource: l.Channel, Busy: l.Flits * ch.cycles})
		if ch.from > 0 {
			m.add(ch.from+sendingTime, l.Flits*(1+ch.replays))
			m.add(ch.from+relayingTime, l.Passed*(m.relayCycles+ch.replays))
		}
		if ch.to > 0 {
			m.add(ch.to+receivingTime, l.Flits*(1+ch.replays))
		}
	}
	for _, l := range m.busy {
		m.place[l.Resource] = 0
	}
	return m.busy
}

func (m *meter) add(resource int32, busy float64) {
	if busy == 0 {
		return
	}
	if m.place[resource] == 0 {
		m.busy = append(m.busy, traffic.Load{Resource: resource})
		m.place[resource] = int32(len(m.busy))
	}
	m.busy[m.place[resource]-1].Busy += busy
}
