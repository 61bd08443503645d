package replicated

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// session makes a client's operations apply once each, and in order.
type session struct {
	Client
	number int32 // of the last that was applied
	kind   ts.OpKind
	waiter ts.ID // of a rendezvous that has no answer yet
	answer []byte
	found  [1]ts.Entry // the answer, if that is one tuple of the space: most replicas never send it
}

func (s *space) search(c Client) (int, bool) {
	return slices.BinarySearchFunc(s.sessions, c, func(x session, c Client) int {
		return int(cmp.Or(int32(x.Node-c.Node), x.Thread-c.Thread, x.Life-c.Life))
	})
}

var noSession session

// hintedNodes bounds the hints for each session, since a partition of a large machine has few of its nodes as clients.
const hintedNodes = 8

// session returns a client's session, which must not be changed.
func (s *space) session(c Client) *session {
	slot := int(c.Node)*MaxThreads + int(c.Thread)
	if slot < len(s.hints) && int(s.hints[slot]) < len(s.sessions) && s.sessions[s.hints[slot]].Client == c {
		return &s.sessions[s.hints[slot]]
	}
	i, ok := s.search(c)
	if !ok {
		return &noSession
	}
	if int(c.Node) < hintedNodes*len(s.sessions) {
		s.hints = append(s.hints, make([]int32, max(0, slot+1-len(s.hints)))...)
		s.hints[slot] = int32(i)
	}
	return &s.sessions[i]
}

// forgotten reports whether a client is of a life so long past that its session may have been dropped.
func (s *space) forgotten(c Client) bool {
	i, _ := s.search(Client{c.Node, c.Thread, c.Life + KeptLives})
	return i < len(s.sessions) && s.sessions[i].Node == c.Node && s.sessions[i].Thread == c.Thread
}

// lacks reports whether a client's operation may yet be applied.
func (s *space) lacks(c Client, number int32) bool {
	own := s.session(c)
	return number > own.number && (own != &noSession || !s.forgotten(c))
}

// open begins a session, and ends whatever the node's earlier lives were waiting for.
func (s *space) open(c Client) *session {
	for i := range s.sessions {
		if old := &s.sessions[i]; old.Node == c.Node && old.Life < c.Life && old.waiter != 0 {
			s.tuples.Cancel(old.waiter)
		}
	}
	s.sessions = slices.DeleteFunc(s.sessions, func(old session) bool {
		return old.Node == c.Node && old.Thread == c.Thread && old.Life+KeptLives <= c.Life
	})
	s.feeds = slices.DeleteFunc(s.feeds, func(f feed) bool {
		old := f.node == c.Node && f.life < c.Life
		for i := 0; old && i < len(f.subscriptions); i++ {
			s.tuples.Cancel(f.subscriptions[i])
		}
		return old
	})
	i, _ := s.search(c)
	s.sessions = slices.Insert(s.sessions, i, session{Client: c})
	return &s.sessions[i]
}

func (s *session) settle(r *Result, scratch *protocol.Codec) {
	scratch.StartWriting(s.answer[:0])
	r.code(scratch)
	s.answer, s.found[0] = scratch.Bytes(), ts.Entry{}
}

// tell ends a message with the answer.
func (s *session) tell(c *protocol.Codec) {
	if s.found[0].Tuple == nil {
		c.Append(s.answer)
		return
	}
	r := Result{Entries: s.found[:]}
	r.code(c)
}

func (s *session) code(c *protocol.Codec) {
	s.Client.code(c)
	protocol.Int(c, &s.number)
	protocol.Int(c, &s.kind)
	protocol.Int(c, &s.waiter)
	if s.found[0].Tuple != nil {
		w := protocol.Writer(s.answer[:0])
		s.tell(w)
		s.answer = w.Bytes()
	}
	protocol.Blob(c, &s.answer)
}
