package switchnet

// damping keeps a flapping link out of use, as Autonet's skeptics do. Otherwise its epochs would overtake
// one another for ever: no routes would be installed, and every lease would run out.
type damping struct {
	histories  map[Link]history // of the links that have been mended
	probations queue[probation]
}

// history is what both ends remember of a link.
type history struct {
	mendedAt Cycle // when they last noticed it work, whether or not they believed it
	suspect  bool  // it last died within a lease of that
	works    bool
}

// probation is the time for which a suspect link must work before it is believed.
type probation struct {
	link        Link
	from, until Cycle
}

func (d *damping) resetDamping() {
	d.histories = map[Link]history{}
	d.probations.reset()
}

// believes notes a change of a link that its ends have just noticed, and reports whether they act on it now.
func (c *control) believes(l Link, works bool) bool {
	now, lease := c.n.now, Cycle(min(c.machine.Timing.Lease, int64(MaxRouteCycles)))
	h, known := c.histories[l]
	if !works {
		if known {
			c.histories[l] = history{h.mendedAt, now-h.mendedAt < lease, false}
		}
		return !c.n.noticedDead[l]
	}
	c.histories[l] = history{now, h.suspect, true}
	if h.suspect {
		c.probations.push(probation{l, now, now + lease})
	}
	return !h.suspect
}

func (c *control) endProbations() {
	for len(c.probations.waiting()) > 0 && c.probations.waiting()[0].until <= c.n.now {
		p := c.probations.pop()
		if h := c.histories[p.link]; h.works && h.mendedAt == p.from {
			c.n.noticeLink(p.link, true)
		}
	}
}
