package switchnet

// After calls the Listener's Timer in a later cycle. The delay is at least 1.
func (n *Network) After(delay Cycle, tag uint32) {
	var id int32
	if last := len(n.idle) - 1; last >= 0 {
		id, n.idle = n.idle[last], n.idle[:last]
		n.timerTags[int(id)-1-len(n.streams)] = tag
	} else {
		id = int32(len(n.agenda.alarms))
		n.agenda.alarms, n.timerTags = append(n.agenda.alarms, alarm{}), append(n.timerTags, tag)
	}
	n.agenda.set(id, n.now+min(max(delay, 1), MaxCycle))
}

func (n *Network) ring(id int32) {
	n.idle = append(n.idle, id)
	n.run.Listener.Timer(n.timerTags[int(id)-1-len(n.streams)])
}

// QuietUntil returns the first cycle from Now on in which anything happens, unless the network is told something first.
// It takes time in proportion to the sources and timers if the network is empty.
func (n *Network) QuietUntil() Cycle {
	if !n.empty() || n.now < n.busyUntil || len(n.refills)+len(n.hungry)+len(n.losses.items) > 0 {
		return n.now
	}
	until := min(n.nextRecovery, n.agenda.earliest())
	if retries := n.retries.waiting(); len(retries) > 0 {
		until = min(until, retries[0].due)
	}
	return max(until, n.now)
}
