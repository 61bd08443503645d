package replicated

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

const (
	preVoteTicks = 8
	lockTicks    = 2 * preVoteTicks
)

// name is that of a group or a space.
type name struct {
	text    string
	ofGroup bool
}

// nameLock keeps a name for a group until the vote that needs it is over.
type nameLock struct {
	name
	group groupID
	ticks int32
}

// preVote asks servers, before a vote, whether they agree to a change.
type preVote struct {
	serial          int64 // or 0 before it has begun
	asked           bool  // in this tick
	ticks, life     int32 // the life is that of the last server to agree
	granted, denied []protocol.Node
}

// preVoteRequest asks a server to lock names for a group. Without names, it asks whether it has a step.
type preVoteRequest struct {
	serial, step int64
	group        groupID
	names        []name
}

func (v *preVote) pendingOrNoAnswer() refusal {
	if v.ticks > preVoteTicks {
		return noAnswer
	}
	return pending
}

func among(g *protocol.Group, nodes []protocol.Node) (set protocol.MemberSet) {
	for _, n := range nodes {
		if i := g.Place(n); i >= 0 {
			set = set.With(i)
		}
	}
	return set
}

func (e *Endpoint) askPreVote(env protocol.Env, r *replica, t *task, servers []protocol.Node, names []name) {
	if t.asked {
		return
	}
	t.asked = true
	if t.serial == 0 {
		t.serial = e.fresh()
	}
	q := preVoteRequest{t.serial, r.step, r.id, names}
	q.code(e.compose(tagPreVote))
	for _, n := range servers {
		if !slices.Contains(t.granted, n) && !slices.Contains(t.denied, n) {
			e.send(env, n)
		}
	}
}

// taken reports whether a name is in use here, other than by a group.
func (e *Endpoint) taken(n name, by groupID) bool {
	return !n.ofGroup && named(e.local, n.text) != nil ||
		slices.ContainsFunc(e.locks, func(l nameLock) bool { return l.name == n && l.group != by }) ||
		slices.ContainsFunc(e.replicas, func(r *replica) bool { return r.id != by && r.has(n) })
}

func (r *replica) has(n name) bool {
	return r.place >= 0 && (n.ofGroup && r.name == n.text || !n.ofGroup && named(r.spaces, n.text) != nil)
}

func (e *Endpoint) onPreVote(env protocol.Env, from protocol.Node, c *protocol.Codec) {
	var q preVoteRequest
	q.code(c)
	if r := e.replica(q.group); len(q.names) == 0 && (r == nil || !r.votes() || r.step < q.step) {
		return
	}
	agrees := from == e.self || !slices.ContainsFunc(q.names, func(n name) bool { return e.taken(n, q.group) })
	for i := 0; agrees && from != e.self && i < len(q.names); i++ {
		e.locks, e.dirty = append(e.locks, nameLock{q.names[i], q.group, lockTicks}), true
	}
	out := e.compose(tagPreVoteReply)
	protocol.Int(out, &q.serial)
	protocol.Int(out, &e.life)
	protocol.Bool(out, &agrees)
	e.send(env, from)
}

func (e *Endpoint) onPreVoteReply(from protocol.Node, c *protocol.Codec) {
	var serial int64
	protocol.Int(c, &serial)
	if len(e.tasks) == 0 || e.tasks[0].serial != serial {
		return
	}
	t, agrees := &e.tasks[0], false
	if slices.Contains(t.granted, from) || slices.Contains(t.denied, from) {
		return
	}
	protocol.Int(c, &t.life)
	protocol.Bool(c, &agrees)
	if agrees {
		t.granted = append(t.granted, from)
	} else {
		t.denied = append(t.denied, from)
	}
	e.dirty = true
}

func (e *Endpoint) ageTasks() {
	for i := range e.locks {
		e.locks[i].ticks--
	}
	e.locks = slices.DeleteFunc(e.locks, func(l nameLock) bool { return l.ticks == 0 })
	if len(e.tasks) == 0 {
		for _, r := range e.replicas {
			e.planReplacement(r)
		}
	} else if t := &e.tasks[0]; t.asked {
		t.asked, t.ticks = false, t.ticks+1
	}
}

// planReplacement has the first live member of a first group replace the lost ones.
func (e *Endpoint) planReplacement(r *replica) {
	if !e.config.Replace || r.id >= firstGroupID+groupID(e.config.partitions()) || !r.votes() || r.live()&(1<<r.place-1) != 0 {
		return
	}
	change := Change{Verb: RemoveServer, Group: r.name}
	if lost := slices.IndexFunc(r.Members, func(n protocol.Node) bool { return !e.served(n) }); lost >= 0 {
		change.Server = r.Members[lost]
	} else {
		spare := slices.DeleteFunc(slices.Clone(e.others), func(n protocol.Node) bool { return r.Place(n) >= 0 })
		if len(r.Members) >= e.config.Size() || len(spare) == 0 {
			return
		}
		change.Verb, change.Server = AddServer, spare[e.fresh()%int64(len(spare))]
	}
	e.tasks = append(e.tasks, task{Change: change, automatic: true})
}

// ownEdit returns an edit that only this server can propose.
func (r *replica) ownEdit() edit {
	e := r.e
	for _, s := range r.spaces {
		switch {
		case s.stage == closing && !slices.Contains(s.flushed, e.self):
			return edit{verb: flushSpace, by: e.self, space: s.id}
		case s.stage == closed && s.origin == e.self:
			return edit{verb: releaseSpace, space: s.id}
		}
	}
	if len(e.tasks) > 0 && e.tasks[0].group == r.id && e.tasks[0].step == r.step {
		return e.tasks[0].edit
	}
	return edit{}
}

func (r *replica) nextEdit() edit {
	for i := range r.peers {
		if p := &r.peers[i]; p.caughtUp {
			return edit{verb: admit, server: r.Members[i], life: p.life}
		}
	}
	return r.ownEdit()
}

// reclaimSpaces copies the closed spaces that began on this server, and frees the names that the group now holds.
func (r *replica) reclaimSpaces() {
	e := r.e
	if len(e.locks) > 0 {
		e.locks = slices.DeleteFunc(e.locks, func(l nameLock) bool { return l.group == r.id && r.has(l.name) })
	}
	for _, s := range r.spaces {
		if s.stage != closed || s.origin != e.self || !r.votes() || slices.ContainsFunc(e.local, func(x *space) bool { return x.id == s.id }) {
			continue
		}
		c, home := protocol.Writer(nil), e.cluster.newSpace(0, "", 0)
		s.code(c)
		home.code(protocol.Reader(c.Bytes()))
		home.stage, home.version = inGroup, home.version+1
		e.local = append(e.local, home)
	}
}

func (n *name) code(c *protocol.Codec) {
	protocol.String(c, &n.text)
	protocol.Bool(c, &n.ofGroup)
}

func (l *nameLock) code(c *protocol.Codec) {
	l.name.code(c)
	protocol.Int(c, &l.group)
	protocol.Int(c, &l.ticks)
}

func (v *preVote) code(c *protocol.Codec) {
	protocol.Int(c, &v.serial)
	protocol.Bool(c, &v.asked)
	protocol.Int(c, &v.ticks, &v.life)
	protocol.Ints(c, &v.granted)
	protocol.Ints(c, &v.denied)
}

func (q *preVoteRequest) code(c *protocol.Codec) {
	protocol.Int(c, &q.serial, &q.step)
	protocol.Int(c, &q.group)
	codeAll(c, &q.names, (*name).code)
}
