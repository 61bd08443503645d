package workload

import (
	"bytes"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

const auditCycles = 1000 // between audits, besides those at each fault; more for a large space

// partitionObserver audits the replicas of one partition.
type partitionObserver struct {
	*tupleObserver
	name      string
	id        replicated.SpaceID
	template  ts.Template // of all its tuples
	converged bool        // as of the last change
	spaceHistory
}

// spaceHistory accounts for every tuple that has been written and not taken.
type spaceHistory struct {
	tuples    map[int64]*record
	issued    int64
	sessions  [][]session    // by client's node, then life, up to the latest that has one
	progress  [][][]progress // by server, then as sessions; nil if it holds nothing
	nextAudit protocol.Cycle
	audits    int64

	spare []*record
}

// record is a tuple's history.
type record struct {
	writer       protocol.Node // -1 for one that was there at the start
	life         int
	acknowledged bool
	safe         bool // a majority has held it, or it was written by vote
	writerLost   bool // its writer has lost its memory
	holders      []protocol.Node
	audit        int64 // that listed them
}

// session is the last of a client's operations that any server has applied.
type session struct {
	number int32
	took   uint64
}

// progress is how far a server has come with a client's operations.
type progress struct{ held, applied int32 }

func (l *spaceHistory) reset(nodes, tuples int) {
	*l = spaceHistory{tuples: map[int64]*record{}, sessions: make([][]session, nodes), progress: make([][][]progress, nodes)}
	for range tuples {
		l.acknowledge(l.issue(-1, 0), true)
	}
}

func (l *spaceHistory) issue(writer protocol.Node, life int) int64 {
	if len(l.spare) == 0 {
		l.spare = append(l.spare, new(record))
	}
	r := l.spare[len(l.spare)-1]
	*r, l.spare = record{writer: writer, life: life, holders: r.holders}, l.spare[:len(l.spare)-1]
	l.tuples[l.issued] = r
	l.issued++
	return l.issued - 1
}

func (l *spaceHistory) acknowledge(id int64, safe bool) {
	if r := l.tuples[id]; r != nil {
		r.acknowledged, r.safe = true, r.safe || safe
	}
}

// inLife returns the entry of a life, and first extends the list to it.
func inLife[T any](list *[]T, life int) *T {
	if life >= len(*list) {
		*list = append(*list, make([]T, life+1-len(*list))...)
	}
	return &(*list)[life]
}

// session returns that of a life, which is empty if no server has applied any of its operations.
func (l *spaceHistory) session(n protocol.Node, life int) session {
	if life >= len(l.sessions[n]) {
		return session{}
	}
	return l.sessions[n][life]
}

// forget notes that a node's memory is gone.
func (l *spaceHistory) forget(n protocol.Node) {
	for _, r := range l.tuples {
		r.writerLost = r.writerLost || r.writer == n
	}
	l.progress[n] = nil
}

func digest(entries []ts.Entry) (sum uint64) {
	for _, e := range entries {
		sum = sum*0x9e3779b97f4a7c15 + uint64(numberOf(e.Tuple)) + 1
	}
	return sum
}

// follow checks the order of operations at each server, and records a take where it is first applied.
func (o *partitionObserver) follow(u *replicated.Update) {
	o.converged = false
	if o.progress[u.Server] == nil {
		o.progress[u.Server] = make([][]progress, len(o.nodes))
	}
	client, life := u.Client.Node, int(u.Client.Life)
	isNew := u.Number > o.session(client, life).number
	if u.Outdated { // it may only repeat what has been done
		o.flag(inOrder, u.Stage != replicated.Held && isNew)
		return
	}
	at := inLife(&o.progress[u.Server][client], life)
	if u.Stage == replicated.Held {
		o.flag(inOrder, u.Number <= at.applied || u.Number > max(at.held, at.applied)+1)
		at.held = u.Number
		return
	}
	o.flag(inOrder, u.Number < at.applied || u.Stage == replicated.Applied && u.Number != at.applied+1)
	at.applied = u.Number
	if !isNew {
		return
	}
	s := inLife(&o.sessions[client], life)
	s.number = u.Number
	if takes(u.Kind) {
		entries := u.Entries()
		s.took = digest(entries)
		for _, e := range entries {
			r := o.tuples[numberOf(e.Tuple)]
			o.flag(takenOnce, r == nil)
			if r != nil {
				delete(o.tuples, numberOf(e.Tuple))
				o.spare = append(o.spare, r)
			}
		}
	}
}

// hasAll reports whether a server has applied all that any has. It asks only about the lives that a space
// remembers, since a checkpoint tells of no others.
func (l *spaceHistory) hasAll(server protocol.Node) bool {
	at := l.progress[server]
	for n, lives := range l.sessions {
		for life := max(0, len(lives)-replicated.KeptLives); life < len(lives); life++ {
			if number := lives[life].number; number > 0 && (at == nil || life >= len(at[n]) || at[n][life].applied < number) {
				return false
			}
		}
	}
	return true
}

// audit looks into every replica. Those at one step must agree. No tuple may be there without its
// writer's earlier ones, and none that was safe may be missing from all.
func (o *partitionObserver) audit() {
	o.compare()
	o.audits++
	o.nextAudit = o.world.Now() + protocol.Cycle(max(auditCycles, 10*len(o.tuples)))
	latest := make([]int64, len(o.nodes)) // by writer, its last tuple at one replica
	for c := range o.cluster.Copies(o.world, o.name) {
		if c.ID != o.id {
			continue
		}
		clear(latest)
		note := func(t ts.Tuple) {
			if r := o.tuples[numberOf(t)]; r != nil {
				if r.audit != o.audits {
					r.audit, r.holders = o.audits, r.holders[:0]
				}
				r.holders = append(r.holders, c.Server)
				if r.writer >= 0 {
					latest[r.writer] = max(latest[r.writer], numberOf(t))
				}
			}
		}
		for e := range c.Tuples.Matches(o.template) {
			note(e.Tuple)
		}
		for t := range c.Weak() {
			note(t)
		}
		for id, r := range o.tuples {
			o.flag(inOrder, r.writer >= 0 && id < latest[r.writer] && r.life == o.tuples[latest[r.writer]].life && !o.holds(c.Server, r))
		}
	}
	newest, ok := o.cluster.Newest(o.world, o.name)
	if !ok || newest.ID != o.id || !o.cluster.Survives(o.world, o.name) {
		return
	}
	// A server that is behind may hold a tuple only in a batch that it has accepted.
	current := o.hasAll(newest.Server)
	if current {
		o.findTaken(newest)
	}
	for _, r := range o.tuples {
		r.safe = r.safe || newest.Majority(o.world, func(n protocol.Node) bool { return o.holds(n, r) })
		o.flag(noneLost, r.safe && current && (r.audit != o.audits || o.converged && !o.holds(newest.Server, r)))
	}
}

func (l *spaceHistory) holds(server protocol.Node, r *record) bool {
	return r.audit == l.audits && slices.Contains(r.holders, server)
}

// awaited reports whether, at the last audit, a living client had a write that no server had.
func (l *spaceHistory) awaited() bool {
	for _, r := range l.tuples {
		if r.acknowledged && !r.writerLost && r.audit != l.audits {
			return true
		}
	}
	return false
}

// weakWritesLost counts the acknowledged writes that no majority held, and no node has any more.
func (o *partitionObserver) weakWritesLost() (lost int64) {
	held := map[int64]bool{}
	for c := range o.cluster.Copies(o.world, o.name) {
		for e := range c.Tuples.Matches(o.template) {
			held[numberOf(e.Tuple)] = true
		}
		for t := range c.Weak() {
			held[numberOf(t)] = true
		}
	}
	for id, r := range o.tuples {
		if r.acknowledged && r.writerLost && !r.safe && !held[id] {
			lost++
		}
	}
	return lost
}

// inStep reports whether every served member has rejoined, and has every operation.
func (o *partitionObserver) inStep() bool {
	newest, ok := o.cluster.Newest(o.world, o.name)
	if !ok || newest.ID != o.id || newest.Leaving || !o.cluster.Survives(o.world, o.name) {
		return false
	}
	owed := 0
	for _, n := range newest.Servers().Members {
		if o.world.Presence(n) != protocol.Lost {
			owed++
		}
	}
	for c := range o.cluster.Copies(o.world, o.name) {
		if c.ID != o.id {
			continue
		}
		for range c.Weak() {
			return false
		}
		if c.Group == newest.Group && c.Step == newest.Step && newest.Intact(o.world, c.Server) {
			owed--
		}
	}
	return owed == 0 && o.hasAll(newest.Server)
}

// compare checks that replicas at one step are equal. That holds at every moment, whether or not they ever converge.
func (o *partitionObserver) compare() {
	copies := slices.Collect(o.cluster.Copies(o.world, o.name))
	for i, c := range copies {
		if first := slices.IndexFunc(copies[:i], c.Mirrors); first >= 0 {
			o.states[0], o.states[1] = copies[first].Checkpoint(o.states[0][:0]), c.Checkpoint(o.states[1][:0])
			o.flag(agreement, !bytes.Equal(o.states[0], o.states[1]))
		}
	}
}

// findTaken checks that a replica that has applied every take holds no tuple that was taken, and none twice.
func (o *partitionObserver) findTaken(c replicated.Copy) {
	seen := map[int64]bool{}
	for e := range c.Tuples.Matches(o.template) {
		id := numberOf(e.Tuple)
		o.flag(takenOnce, o.tuples[id] == nil || seen[id])
		seen[id] = true
	}
}
