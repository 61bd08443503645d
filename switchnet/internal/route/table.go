package route

// Sizes beyond which routes are found on demand. Routes with shortcuts do not follow from the codes, and take far longer to find.
const (
	maxTableBytes         = 512 << 20
	maxShortcutTableBytes = 1 << 30
)

// TableBytes returns about the size of a machine's Table, or 0 if it is too large to have one.
// There is about one row for each processor, with a bit for each channel.
func TableBytes(processors, channels int, shortcuts bool) int {
	if bytes := processors * channels / 8; bytes <= maxTableBytes || shortcuts && bytes <= maxShortcutTableBytes {
		return bytes
	}
	return 0
}

// Table is the Router that keeps all best routes.
type Table struct {
	table
	view       *View
	first      []int32 // Graph.First
	renumberer renumberer
	ports      []portRange // by device
}

// portRange holds a device's first channel, and a bit for each of its channels unless they are over 32.
type portRange struct{ first, all uint32 }

// NewTable returns a table that computes its rows as packets need them.
func NewTable(v *View, when Repair) *Table {
	ports := make([]portRange, len(v.First)-1)
	for d := range ports {
		ports[d].first = uint32(v.First[d])
		if count := v.First[d+1] - v.First[d]; count <= 32 {
			ports[d].all = 1<<count - 1
		}
	}
	return &Table{view: v, first: v.First, ports: ports, renumberer: renumberer{when: when}}
}

// Fill computes all rows that are missing, and returns the table's bits and how many rows were ready.
func (t *Table) Fill() (rows [][]uint64, wereReady int) {
	for _, ready := range t.ready {
		if ready {
			wereReady++
		}
	}
	for target := range int32(len(t.ready)) {
		t.need(target)
		rows = append(rows, t.rowOf(target)[:(t.view.columns+63)/64])
	}
	return rows, wereReady
}

// Update implements Router.
func (t *Table) Update() { t.renumberer.update(&t.table, t.view) }

// Follow is Update for another view of the same graph and policy.
func (t *Table) Follow(v *View) {
	t.view = v
	t.Update()
}

// Next implements Router.
func (t *Table) Next(p *Packet) (channel int32, class int) {
	if !p.InTransit() {
		if c, pinned := t.nextOfExit(p); pinned {
			return c, AnyClass
		}
	}
	return t.Onward(p), AnyClass
}

// First is Next for a packet at its sender, bound for another node.
func (t *Table) First(p *Packet) int32 {
	v := t.view
	r := &v.roles[p.Role]
	if r.onlyPort == 0 || !t.ready[p.Target] {
		c, _ := t.nextOfExit(p)
		if r.exits.len() == 1 && r.outlets == (outlets{ready: true}) && !p.pinned {
			r.onlyPort = c + 1
		}
		return c
	}
	p.pinned = false
	return r.onlyPort - 1
}

// Onward is Next for a packet that is InTransit. It is small enough to be inlined.
func (t *Table) Onward(p *Packet) int32 {
	return t.pick(p.Target, t.first[p.At], t.first[p.At+1], p.Ahead, p.Salt)
}

// Ways returns the first channel of a packet's device, and a bit for each channel among which Onward chooses.
// It returns no bits for a device of over 32 channels. With Among, it lets a loop do the usual case of Onward without a call.
func (t *Table) Ways(p *Packet) (first int32, ways uint64) {
	r := t.ports[uint32(p.At)]
	return int32(r.first), t.bitsFrom(uint32(p.Target), r.first) & uint64(r.all)
}

// Redirect implements Router.
func (t *Table) Redirect(p *Packet) bool {
	if !t.view.retarget(p) {
		return false
	}
	t.need(p.Target)
	return true
}

// Resume implements Router.
func (*Table) Resume(p *Packet) bool {
	p.pinned = false
	return true
}

// PrefetchExit loads what First will read, so that the cache misses of many packets overlap.
// The caller must use the result, or the compiler would drop the load.
func (t *Table) PrefetchExit(p *Packet) uint64 {
	r := &t.view.roles[p.Role]
	if r.onlyPort != 0 {
		return 0
	}
	outlet := uint8(0)
	if s, via := r.outlets.spread, t.view.targets[p.Target].via; s != nil && uint(via) < uint(len(s.assigned)) {
		outlet = s.assigned[via]
	}
	return uint64(outlet) + t.words[int(p.Target)*t.width+int(r.column>>6)]
}

// nextOfExit returns the next channel of a packet's exit or assigned access, and false if the packet has got past that.
// Packet.path is where the exit stands in View.paths, or else the complement of the access's channel out of its relay.
func (t *Table) nextOfExit(p *Packet) (int32, bool) {
	v := t.view
	if p.Hops == 0 {
		t.need(p.Target)
		p.path = -1
		if p.From == p.To {
			p.path = v.pathWithin(p.Role, p.Target)
		}
		if p.path < 0 && v.mayAssign(&v.roles[p.Role], p.Target) {
			if way, ok := v.assignedAccess(p); ok {
				p.path, p.pinned = ^way.relay, way.relay >= 0
				return way.port, true
			}
		}
		if p.path < 0 {
			p.path = t.exitPath(p)
		}
		if p.path < 0 {
			return NoChannel, true
		}
	} else if p.path < 0 {
		p.pinned = p.Hops == 1
		return ^p.path, p.pinned
	}
	c := v.paths[p.path+p.Hops]
	// Most exits are one channel long, and then the next hop need not look.
	p.pinned = c >= 0 && (p.Hops > 0 || v.paths[p.path+1] >= 0)
	return c, c >= 0
}

// exitPath returns where in View.paths a best exit for a packet stands, or -1.
func (t *Table) exitPath(p *Packet) int32 {
	v := t.view
	r := &v.roles[p.Role]
	switch r.exits.len() {
	case 0:
		return -1
	case 1:
		return v.exits[r.exits.from].path
	}
	column := t.pick(p.Target, r.column, r.column+r.exits.len(), NoPort, p.Salt)
	if column < 0 {
		return -1
	}
	return v.exits[r.exits.from+column-r.column].path
}

// WordOf returns the place of what Onward will read.
func (t *Table) WordOf(p *Packet) int { return int(p.Target)*t.width + int(t.ports[p.At].first>>6) }

// Touch loads some places, so that their cache misses overlap. The caller must use the result, or the compiler would drop the loads.
func (t *Table) Touch(places []int) (sum uint64) {
	for _, i := range places {
		sum += t.words[i]
	}
	return sum
}
