package replicated

import (
	"bytes"
	"errors"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// request is a client's operation on a space.
type request struct {
	space SpaceID
	Client
	number int32
	weak   bool // a write whose rights were checked when a server first held it
	op     packed
}

// packed is an encoded ts.Op. Most servers only pass it on, and the rest decode it once.
type packed []byte

// kind reads the first number, which a protocol.Codec doubles.
func (p packed) kind() ts.OpKind { return ts.OpKind(p[0] / 2) }

func (p packed) user() (u ts.User) {
	protocol.Int(protocol.Reader(p[1:]), &u)
	return u
}

// code writes the bytes after their length, or points to them where they are read.
func (p *packed) code(c *protocol.Codec) {
	if !c.Reading() {
		protocol.Blob(c, (*[]byte)(p))
		return
	}
	var size int
	protocol.Int(c, &size)
	*p = c.Next(size)
}

// unpacked is the last operation of one kind that was decoded. Templates seldom change, and each replica
// decodes the same bytes.
type unpacked struct {
	from packed
	ts.Op
}

// unpack returns an operation that is valid until the next of its kind, and must not be changed.
func (c *Cluster) unpack(q *request) *ts.Op {
	last := &c.unpacked[q.op.kind()]
	if q.op.kind() == ts.OpCustom {
		last = &c.custom[q.Node]
	}
	if !bytes.Equal(last.from, q.op) {
		last.from = append(last.from[:0], q.op...)
		last.Recode(protocol.Reader(q.op))
	}
	return &last.Op
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func (cl *Client) turn() uint64 { return uint64(cl.Life*MaxThreads + cl.Thread) }

func (cl *Client) set(node, turn uint64) {
	cl.Node, cl.Thread, cl.Life = protocol.Node(node), int32(turn%MaxThreads), int32(turn/MaxThreads)
}

func (cl *Client) code(c *protocol.Codec) {
	v := [...]uint64{uint64(cl.Node), cl.turn()}
	protocol.Words(c, v[:])
	cl.set(v[0], v[1])
}

func (q *request) code(c *protocol.Codec) {
	if !c.Reading() {
		protocol.Words(c, []uint64{uint64(q.space), uint64(q.Node), q.turn(), 2*uint64(q.number) + bit(q.weak), uint64(len(q.op))})
		c.Append(q.op)
		return
	}
	var v [5]uint64
	protocol.Words(c, v[:])
	q.space, q.number, q.weak = SpaceID(v[0]), int32(v[3]/2), v[3]%2 == 1
	q.set(v[1], v[2])
	q.op = c.Next(int(v[4]))
}

// Result is the answer to an operation. Its Entries are lent until Handler.Done returns.
type Result struct {
	Entries []ts.Entry // read, taken or met; the ID of a weak write is 0 until a vote has covered it
	ID      ts.ID      // of a new subscription
	Events  []ts.Event // of an Await
	Missed  int32      // the events before those that were dropped, since over MaxEvents waited
	// Err is ErrNoPartition or one of package tuplespace, or has the text of an operator's own.
	Err error
}

var spaceErrors = []error{nil, ts.ErrDenied, ts.ErrUnknown, ts.ErrExists}

// code writes or reads the end of a message. An empty result, as of a write, takes no bytes.
func (r *Result) code(c *protocol.Codec) {
	rare := r.ID != 0 || r.Events != nil || r.Err != nil
	if c.Reading() && len(c.Bytes()) == 0 || !c.Reading() && len(r.Entries) == 0 && !rare {
		return
	}
	protocol.Len(c, &r.Entries)
	for i := range r.Entries {
		protocol.Int(c, &r.Entries[i].ID)
		r.Entries[i].Tuple.Recode(c)
	}
	if c.Reading() && len(c.Bytes()) == 0 || !c.Reading() && !rare {
		return
	}
	protocol.Int(c, &r.ID)
	protocol.Int(c, &r.Missed)
	codeAll(c, &r.Events, (*ts.Event).Code)
	known := slices.IndexFunc(spaceErrors, func(err error) bool { return errors.Is(r.Err, err) })
	protocol.Int(c, &known)
	if known >= 0 {
		r.Err = spaceErrors[known]
		return
	}
	var text string
	if !c.Reading() {
		text = r.Err.Error()
	}
	protocol.String(c, &text)
	r.Err = errors.New(text)
}

// codeAll writes or reads a slice.
func codeAll[T any](c *protocol.Codec, s *[]T, code func(*T, *protocol.Codec)) {
	protocol.Len(c, s)
	for i := range *s {
		code(&(*s)[i], c)
	}
}

// readResult reads a result into scratch.
func (c *Cluster) readResult(codec *protocol.Codec, r *Result) {
	r.Entries = c.entries[:0]
	r.code(codec)
	if len(r.Entries) > 0 {
		c.entries = r.Entries
	} else {
		r.Entries = nil
	}
}
