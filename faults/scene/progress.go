package scene

import (
	"github.com/tritnet/tritnet/switchnet"
)

// Progress is how far the working devices that a part stands for have come in recovering by themselves.
type Progress struct {
	Epoch int // the latest that one of them has joined
	// The others count devices.
	Agreeing  int // await their epoch's view
	Computing int // have the view, and not yet its routes
	Installed int // have its routes, and await the commit
	NoRoutes  int // have no quorum, or have just been repaired
	NoLease   int // processors, which serve nothing until a commit
}

// Counts lists the counts of devices in the order of their fields.
func (p Progress) Counts() [5]int {
	return [...]int{p.Agreeing, p.Computing, p.Installed, p.NoRoutes, p.NoLease}
}

// add counts a device.
func (p *Progress) add(device switchnet.Progress) {
	count := func(devices *int, yes bool) {
		if yes {
			*devices++
		}
	}
	p.Epoch = max(p.Epoch, int(device.Epoch))
	count(&p.Agreeing, device.Agreeing)
	count(&p.Computing, device.Computing)
	count(&p.Installed, device.Installed)
	count(&p.NoRoutes, !device.HasRoutes)
	count(&p.NoLease, device.NoLease)
}

// progressOf returns that of a device. One that has failed counts as at rest.
func progressOf(n *switchnet.Network, d switchnet.Device) switchnet.Progress {
	if n.Failed().Has(switchnet.Part(d)) {
		return atRest
	}
	return n.Progress(d)
}

var atRest = switchnet.Progress{HasRoutes: true}

// wave chooses the frames that show a recovery as it spreads. They follow how many devices have moved on,
// and not the cycles, so a recovery takes about as many frames on any machine.
type wave struct {
	frames int                  // left
	shown  []switchnet.Progress // by device, in the last frame
	enough int                  // devices that must have moved on for the next
}

// framesPerSweep is how many frames show a step that all devices take, apart from its first few devices.
const framesPerSweep = 4

// due reports whether a frame should start now, and counts it. With lull, nothing will happen for a while.
func (w *wave) due(n *switchnet.Network, lull bool) bool {
	var before, now Progress
	moved := 0
	for d, shown := range w.shown {
		p := progressOf(n, switchnet.Device(d))
		before.add(shown)
		now.add(p)
		if p != shown {
			moved++
		}
	}
	// The first device to take a step gets a frame, and so does the last.
	edge := false
	for i, count := range now.Counts() {
		edge = edge || (count == 0) != (before.Counts()[i] == 0)
	}
	if moved == 0 || moved < w.enough && !edge && !lull {
		return false
	}
	w.frames--
	w.enough = min(3*moved, len(w.shown)/framesPerSweep)
	return true
}

// read notes the progress that a new frame shows.
func (w *wave) read(n *switchnet.Network) {
	for d := range w.shown {
		w.shown[d] = progressOf(n, switchnet.Device(d))
	}
}
