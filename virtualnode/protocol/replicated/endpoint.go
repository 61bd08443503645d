package replicated

import (
	"iter"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// tag is the first byte of a message.
type tag = byte

const (
	// Between clients and servers.
	tagCall tag = iota
	tagAnswer
	tagGap      // the server lacks some of the client's writes
	tagReminder // of weak writes
	tagCovered
	tagLocate
	tagRedirect
	tagNotHere
	// Between servers, about a change.
	tagPreVote
	tagPreVoteReply
	// Within a group, after a header.
	tagStatus // a heartbeat
	tagNotice // the header alone
	tagLock
	tagLocked
	tagPropose
	tagAccepted
	tagRefused
	tagWrites
	tagPoll
	tagVersion
	tagFetch
	tagSteps
	tagCheckpoint

	// Tags is the least first byte that an endpoint leaves to the messages of the protocol around it.
	Tags
)

// Handler takes the answers to a node's operations.
type Handler interface {
	// Done is called within Endpoint.Receive, or within Timeout for ErrNoPartition. The thread is free again.
	Done(env protocol.Env, thread int, r Result)
}

// Endpoint is one node's client and server. It is an automaton with no actions.
type Endpoint struct {
	protocol.Inert
	cluster *Cluster
	config  *Config
	self    protocol.Node
	handler Handler

	started bool
	life    int32
	serial  int64           // counts what it has named in this life
	others  []protocol.Node // that are served, ascending

	threads       []thread
	routes        []route
	hasWeakWrites bool // a thread may have weak writes that no vote has covered

	replicas []*replica
	local    []*space // that are not replicated
	calls    []*call  // at most one of each thread of each node
	tasks    []task   // the first is under way
	outcomes []Outcome
	locks    []nameLock

	blocked bool // a call waits for something other than a vote
	dirty   bool // something has happened that may let a call, a task or a vote go on
}

// Life returns the times that the node has lost its memory, once it is connected.
func (e *Endpoint) Life() int { return int(e.life) }

// Reset implements protocol.Automaton.
func (e *Endpoint) Reset() {
	clear(e.threads)
	*e = Endpoint{
		cluster: e.cluster, config: e.config, self: e.self, handler: e.handler,
		threads: e.threads, others: e.others[:0],
	}
}

// Connect implements protocol.Automaton.
func (e *Endpoint) Connect(env protocol.Env, others []protocol.Node) {
	e.started, e.life, e.others = true, int32(env.Life()), append(e.others[:0], others...)
	for _, r := range e.replicas {
		r.reconsider(env)
	}
	for i := range e.threads {
		if t := &e.threads[i]; t.busy && !e.served(t.server) {
			e.retry(env, i)
		}
	}
	e.dirty = true
	e.react(env)
}

func (e *Endpoint) served(n protocol.Node) bool {
	if len(e.others)+1 == len(e.cluster.endpoints) {
		return true
	}
	_, ok := slices.BinarySearch(e.others, n)
	return ok || n == e.self
}

// Receive implements protocol.Automaton.
func (e *Endpoint) Receive(env protocol.Env, from protocol.Node, payload []byte) {
	c := &e.cluster.in
	c.StartReading(payload[1:])
	switch t := payload[0]; t {
	case tagCall:
		e.onCall(env, from, c)
	case tagAnswer, tagGap, tagNotHere:
		e.onAnswer(env, from, t, c)
	case tagReminder:
		e.onReminder(env, c)
	case tagCovered:
		e.onCovered(c)
	case tagLocate:
		e.onLocate(env, from, c)
	case tagRedirect:
		e.onRedirect(env, c)
	case tagPreVote:
		e.onPreVote(env, from, c)
	case tagPreVoteReply:
		e.onPreVoteReply(from, c)
	default:
		var h header
		h.code(c)
		r := e.replica(h.group)
		if r == nil {
			r = e.addReplica(h.group)
			e.dirty = true
		}
		r.receive(env, from, t, h, c)
	}
	e.react(env)
}

// Timeout implements protocol.Automaton.
func (e *Endpoint) Timeout(env protocol.Env, t protocol.Timer) {
	switch {
	case t >= threadTimer:
		e.expire(env, int(t-threadTimer))
		return
	case t == tickTimer:
		e.remind(env)
		e.ageCalls()
		e.ageTasks()
		for _, r := range e.replicas {
			r.tick(env)
		}
	default:
		for _, r := range e.replicas {
			if r.timer == t {
				r.expire(env)
			}
		}
	}
	e.dirty = true
	e.react(env)
}

// react does all that has become possible.
func (e *Endpoint) react(env protocol.Env) {
	if !e.dirty {
		return
	}
	for e.dirty {
		e.dirty = false
		e.runFirstTask(env)
		for _, r := range e.replicas {
			r.reclaimSpaces()
		}
		e.serveCalls(env)
		for _, r := range e.replicas {
			r.drive(env)
		}
	}
	if !env.Running(tickTimer) && (e.hasWeakWrites || len(e.calls)+len(e.tasks)+len(e.locks) > 0 ||
		slices.ContainsFunc(e.replicas, func(r *replica) bool { return !r.empty || r.fetchWait > 0 })) {
		env.Set(tickTimer, e.config.Timeout)
	}
}

// compose begins a message, which send sends.
func (e *Endpoint) compose(t tag) *protocol.Codec {
	c := e.cluster
	c.out.StartWriting(append(c.out.Bytes()[:0], t))
	return &c.out
}

func (e *Endpoint) send(env protocol.Env, to protocol.Node) {
	env.Send(to, e.cluster.out.Bytes())
}

// fresh returns a number above all that this node has used, in this life or an earlier one.
func (e *Endpoint) fresh() int64 {
	e.serial++
	return int64(e.life)<<24 + e.serial
}

// unique returns a number that no other group or space has.
func (e *Endpoint) unique() int64 {
	return int64(len(e.cluster.names)+1) + e.fresh()*int64(len(e.cluster.endpoints)) + int64(e.self)
}

func (e *Endpoint) replica(id groupID) *replica {
	for _, r := range e.replicas {
		if r.id == id {
			return r
		}
	}
	return nil
}

// spaces yields all that the server holds, each with its replica, or nil if it has none.
func (e *Endpoint) spaces() iter.Seq2[*replica, *space] {
	return func(yield func(*replica, *space) bool) {
		for _, s := range e.local {
			if !yield(nil, s) {
				return
			}
		}
		for _, r := range e.replicas {
			for _, s := range r.spaces {
				if !yield(r, s) {
					return
				}
			}
		}
	}
}

func (e *Endpoint) trace(s *space, own *session, stage Stage) {
	if e.config.Trace != nil && own != nil {
		u := &e.cluster.update
		u.Server, u.Space, u.Client, u.Number, u.Stage, u.Kind = e.self, s.id, own.Client, own.number, stage, own.kind
		u.answer, u.found, u.Outdated = own.answer, own.found, len(e.replicas)+len(e.local) > 1 && e.hasNewer(s)
		e.config.Trace(u)
	}
}

func (e *Endpoint) hasNewer(s *space) bool {
	for _, x := range e.spaces() {
		if x.id == s.id && x.version > s.version {
			return true
		}
	}
	return false
}

func (e *Endpoint) traceRestored(s *space) {
	for i := range s.sessions {
		e.trace(s, &s.sessions[i], Restored)
	}
}

// Encode implements protocol.Automaton.
func (e *Endpoint) Encode(state []byte) []byte {
	c := protocol.Writer(state)
	e.Code(c)
	return c.Bytes()
}

// Decode implements protocol.Automaton.
func (e *Endpoint) Decode(state []byte) { e.Code(protocol.Reader(state)) }

// Code writes or reads the whole state.
func (e *Endpoint) Code(c *protocol.Codec) {
	if c.Reading() {
		e.Reset()
	}
	protocol.Bool(c, &e.started, &e.hasWeakWrites)
	protocol.Int(c, &e.life)
	protocol.Int(c, &e.serial)
	protocol.Ints(c, &e.others)
	codeAll(c, &e.threads, (*thread).code)
	codeAll(c, &e.routes, (*route).code)
	protocol.Len(c, &e.replicas)
	for i := range e.replicas {
		if c.Reading() {
			e.replicas[i] = &replica{e: e}
		}
		e.replicas[i].code(c)
	}
	e.cluster.codeSpaces(c, &e.local)
	protocol.Len(c, &e.calls)
	for i := range e.calls {
		if c.Reading() {
			e.calls[i] = new(call)
		}
		e.calls[i].code(c)
	}
	codeAll(c, &e.tasks, (*task).code)
	codeAll(c, &e.outcomes, (*Outcome).code)
	codeAll(c, &e.locks, (*nameLock).code)
}
