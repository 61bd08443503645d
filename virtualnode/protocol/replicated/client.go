package replicated

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// MaxWeakWrites is the most writes of one thread that no vote has covered. The next waits for one.
const MaxWeakWrites = 256

const maxDoublings = 3 // of a client's time-out

const noRoute = -1 // of an operation that is about to be refused

// thread is one of a node's sequential clients.
type thread struct {
	busy, await bool
	route       int   // or noRoute
	ticket      int32 // counts its operations
	kind        ts.OpKind
	op          packed
	server      protocol.Node // that was asked last
	timeouts    int32
	hops        int32 // moves to another server since the last time-out
}

// route is what a client knows of a space.
type route struct {
	name    string
	id      SpaceID // 0 until a server has told of it
	version int32
	servers []protocol.Node
	next    int   // the server to ask
	seen    int32 // events
	streams []stream
}

// stream is one thread's place in a space.
type stream struct {
	number int32  // of its last operation that was answered
	weak   int32  // its latest writes, up to number, of which it does not know that a vote covered them
	writes []byte // those, each packed after its length
	age    int32  // ticks since it last heard of them
}

// Busy reports whether a thread has an operation under way.
func (e *Endpoint) Busy(thread int) bool { return e.threads[thread].busy }

// Call begins an operation on a thread that is not Busy. The operation is repeated at one server after
// another until it is answered, and takes effect once. On a space that does not exist yet, it waits.
// The ID of op counts only for OpCancel and OpRemove. The node must be connected.
//
// On a partitioned space it goes to the partition that op fixes, and is answered with ErrNoPartition if
// there is none. Under its Settings.PartitionName, a partition takes any operation.
func (e *Endpoint) Call(env protocol.Env, thread int, space string, op ts.Op) {
	e.begin(env, thread, space, &op, false)
}

// Await is an operation that waits for events of the node's subscriptions to a space. Each is given
// once, in order, if one thread awaits at a time. A subscription's last event is Denied, even if it was cancelled.
func (e *Endpoint) Await(env protocol.Env, thread int, space string) {
	e.begin(env, thread, space, &ts.Op{Kind: ts.OpWaitRead}, true)
}

func (e *Endpoint) begin(env protocol.Env, i int, space string, op *ts.Op, await bool) {
	t := &e.threads[i]
	if t.busy {
		panic("replicated: an operation on a busy thread")
	}
	t.busy, t.ticket, t.timeouts, t.hops = true, t.ticket+1, 0, 0
	space, fixed := e.cluster.partitionFor(space, op, await)
	if !fixed {
		t.route, t.server = noRoute, e.self
		env.Set(threadTimer+protocol.Timer(i), 1)
		return
	}
	c := protocol.Writer(t.op[:0])
	op.Code(c)
	t.await, t.route, t.kind, t.op = await, e.routeTo(space), op.Kind, c.Bytes()
	e.ask(env, i, false)
	env.Set(threadTimer+protocol.Timer(i), 2*e.config.Timeout)
}

func (e *Endpoint) routeTo(name string) int {
	if i := slices.IndexFunc(e.routes, func(to route) bool { return to.name == name }); i >= 0 {
		return i
	}
	to := route{name: name, id: e.cluster.FirstID(name), streams: make([]stream, len(e.threads))}
	if to.id != 0 {
		e.chooseServer(&to, e.cluster.firstServers[int(to.id-1)%e.config.partitions()])
		if e.config.Replication.hasPrimary() {
			to.next = 0
		}
	}
	e.routes = append(e.routes, to)
	return len(e.routes) - 1
}

// chooseServer prefers the node's own server, and otherwise spreads the clients evenly.
func (e *Endpoint) chooseServer(to *route, servers []protocol.Node) {
	to.servers = append(to.servers[:0], servers...)
	to.next = slices.Index(servers, e.self)
	if to.next < 0 {
		to.next = int(e.self) % len(servers)
	}
}

// numbered reports whether an operation is applied at every replica.
func (s Scheme) numbered(k ts.OpKind, await bool) bool {
	return !await && (s == Active || atOnce(k) != ts.OpRead && k != ts.OpReadAll)
}

func blocks(k ts.OpKind) bool { return atOnce(k) != k || k == ts.OpRendezvous }

// ask sends a thread's operation, and if need be the earlier writes that a server may lack.
func (e *Endpoint) ask(env protocol.Env, i int, withWrites bool) {
	t := &e.threads[i]
	to := &e.routes[t.route]
	t.server = e.self
	if to.id == 0 {
		e.locate(env, to)
		return
	}
	for tries := 0; tries < len(to.servers) && !e.served(to.servers[to.next]); tries++ {
		to.next = (to.next + 1) % len(to.servers)
	}
	own := &to.streams[i]
	var q call
	q.space, q.Node, q.Thread, q.Life, q.number, q.op = to.id, e.self, int32(i), e.life, own.number+1, t.op
	q.ticket, q.version, q.await, q.seen = t.ticket, to.version, t.await, to.seen
	q.weak = e.config.Replication == Enterprise && t.kind == ts.OpWrite && own.weak < MaxWeakWrites
	c := e.compose(tagCall)
	q.codeSent(c)
	if withWrites {
		own.offer(c)
	}
	if e.config.Replication != Active {
		t.server = to.servers[to.next]
		e.send(env, t.server)
		return
	}
	for _, n := range to.servers {
		e.send(env, n)
	}
}

// retry turns to the next server.
func (e *Endpoint) retry(env protocol.Env, i int) {
	t := &e.threads[i]
	if to := &e.routes[t.route]; to.id != 0 && to.servers[to.next] == t.server {
		to.next = (to.next + 1) % len(to.servers)
	}
	e.ask(env, i, true)
}

func (e *Endpoint) expire(env protocol.Env, i int) {
	t := &e.threads[i]
	if !t.busy {
		return
	}
	if t.route == noRoute {
		t.busy = false
		e.handler.Done(env, i, Result{Err: ErrNoPartition})
		return
	}
	to, timeout := &e.routes[t.route], 2*e.config.Timeout
	t.timeouts, t.hops = t.timeouts+1, 0
	if to.id != 0 && int(t.timeouts)%(len(to.servers)+1) == 0 {
		e.locate(env, to) // all that it knows of may have left
	}
	e.retry(env, i)
	if !blocks(t.kind) { // a wait must be renewed before the server drops it
		timeout <<= min(t.timeouts/2, maxDoublings)
		timeout += protocol.Cycle(env.Rand().Int32N(int32(timeout))) // so that the clients of a busy server do not all retry at once
	}
	env.Set(threadTimer+protocol.Timer(i), timeout)
}

// reply heads a server's message about a call.
type reply struct {
	client Client
	ticket int32
}

func (r *reply) code(c *protocol.Codec) {
	v := [...]uint64{uint64(r.client.Node), r.client.turn(), uint64(r.ticket)}
	protocol.Words(c, v[:])
	r.client.set(v[0], v[1])
	r.ticket = int32(v[2])
}

func (e *Endpoint) onAnswer(env protocol.Env, from protocol.Node, kind tag, c *protocol.Codec) {
	var head reply
	head.code(c)
	i := int(head.client.Thread)
	t := &e.threads[i]
	if !t.busy || head.ticket != t.ticket || head.client.Life != e.life {
		return
	}
	to := &e.routes[t.route]
	own := &to.streams[i]
	if kind != tagAnswer {
		t.hops++
		if int(t.hops) > 2*len(to.servers) || e.config.Replication == Active {
			return
		}
		if kind == tagNotHere && from == t.server {
			e.retry(env, i)
		} else if kind == tagGap && own.weak > 0 {
			e.ask(env, i, true)
		}
		return
	}
	var covered int32
	protocol.Int(c, &covered)
	var result Result
	if len(c.Bytes()) > 0 {
		e.cluster.readResult(c, &result)
	}
	if e.config.Replication.numbered(t.kind, t.await) {
		own.number++
		if own.number > covered {
			w := protocol.Writer(own.writes)
			t.op.code(w)
			own.weak, own.writes = own.weak+1, w.Bytes()
		}
	}
	own.cover(covered)
	if own.weak > 0 && !e.hasWeakWrites {
		e.hasWeakWrites, e.dirty = true, true
	}
	to.seen += result.Missed + int32(len(result.Events))
	if at := slices.Index(to.servers, from); at >= 0 {
		to.next = at
	}
	t.busy = false
	e.handler.Done(env, i, result)
}

func (t *thread) code(c *protocol.Codec) {
	protocol.Bool(c, &t.busy, &t.await)
	protocol.Int(c, &t.route)
	protocol.Int(c, &t.ticket, &t.timeouts, &t.hops)
	protocol.Int(c, &t.server)
	protocol.Int(c, &t.kind)
	protocol.Blob(c, (*[]byte)(&t.op))
}

func (r *route) code(c *protocol.Codec) {
	protocol.String(c, &r.name)
	protocol.Int(c, &r.id)
	protocol.Int(c, &r.version, &r.seen)
	protocol.Ints(c, &r.servers)
	protocol.Int(c, &r.next)
	codeAll(c, &r.streams, (*stream).code)
}

func (s *stream) code(c *protocol.Codec) {
	protocol.Int(c, &s.number, &s.age, &s.weak)
	protocol.Blob(c, &s.writes)
}
