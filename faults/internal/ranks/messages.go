package ranks

import (
	"slices"

	"github.com/tritnet/tritnet/internal/program"
	"github.com/tritnet/tritnet/switchnet"
)

// messages follows each message from its send until it has arrived. Those between two ranks are received in the order of their sends, as in MPI.
type messages struct {
	records  []message // a message's tag in the network is FirstTag plus its index
	spare    []int32
	underWay int // that are in the network, or will soon be sent again

	lost, givenUp []int32 // the latter wait for new roles
	retrying      bool    // a timer is set for those
}

type message struct {
	envelope
	to        int32
	bytes     int64
	next      int32 // between the same ranks, or none
	tries     uint8
	behind    bool // an earlier one between them has yet to be received
	arrived   bool
	inNetwork bool
	withdrawn bool // it belongs to work that was lost
}

type sent struct{ to, id int32 }

const none int32 = -1

func (m *messages) resetMessages() {
	m.records, m.spare, m.retrying = m.records[:0], m.spare[:0], false
}

// withdrawMessages forgets all messages. Those in the network keep their records until they end.
func (j *Job) withdrawMessages() {
	j.underWay, j.lost, j.givenUp, j.spare = 0, j.lost[:0], j.givenUp[:0], j.spare[:0]
	for id := range j.records {
		j.records[id].withdrawn = true
		if !j.records[id].inNetwork {
			j.spare = append(j.spare, int32(id))
		}
	}
	j.net.Withdraw(func(tag uint32) bool { return tag >= FirstTag })
}

// sendQueue is how many messages may wait for a processor's link. A further send holds up its stream,
// so memory follows what the network has taken, and not what a schedule asks for.
const sendQueue = 32

// maySend reports whether a running rank's processor takes another message. If not, it looks again before that can run out.
func (j *Job) maySend(i int32) bool {
	r := &j.ranks[i]
	if j.net.Waiting(r.processor) < sendQueue {
		return true
	}
	if !r.blocked {
		r.blocked = true
		j.underWay++
		j.net.After(sendQueue, FirstTag+1+uint32(len(j.processors))+uint32(i))
	}
	return false
}

func (j *Job) sendMore(i int32) {
	r := &j.ranks[i]
	if !r.blocked { // the job has started again
		return
	}
	r.blocked = false
	j.underWay--
	for number := range r.streams {
		j.drain(i, &r.streams[number])
	}
	j.work()
}

func (j *Job) send(from int32, op program.Op) {
	id := int32(len(j.records))
	if last := len(j.spare) - 1; last >= 0 {
		id, j.spare = j.spare[last], j.spare[:last]
	} else {
		j.records = append(j.records, message{})
	}
	r, behind := &j.ranks[from], false
	for _, earlier := range slices.Backward(r.sent) {
		if earlier.to == op.Peer {
			j.records[earlier.id].next, behind = id, true
			break
		}
	}
	r.sent = append(r.sent, sent{op.Peer, id})
	j.records[id] = message{envelope: envelope{j.ranks[from].iteration, op.Tag, from}, to: op.Peer, bytes: op.Size, next: none, behind: behind}
	j.launch(id)
}

func (j *Job) launch(id int32) {
	m := &j.records[id]
	from, to := &j.ranks[m.from], &j.ranks[m.to]
	if !from.running || to.processor == switchnet.NoDevice {
		j.givenUp = append(j.givenUp, id)
		return
	}
	m.inNetwork = true
	j.underWay++
	j.net.Send(switchnet.Message{
		From: from.node, To: to.node, Sender: from.processor, Receiver: to.processor, Flits: j.config.FlitsOf(m.bytes), Tag: FirstTag + uint32(id),
	})
}

// end takes a message that has left the network, and returns it unless it was withdrawn.
func (j *Job) end(id int32) *message {
	m := &j.records[id]
	m.inNetwork = false
	if m.withdrawn {
		j.spare = append(j.spare, id)
		return nil
	}
	j.underWay--
	return m
}

// Deliver implements switchnet.Listener.
func (j *Job) Deliver(tag uint32, _ switchnet.Device) {
	id := int32(tag - FirstTag)
	m := j.end(id)
	if m == nil {
		return
	}
	for m.arrived = true; m.arrived && !m.behind; m = &j.records[id] {
		j.result.Messages++
		j.result.Bytes += m.bytes
		j.spare = append(j.spare, id)
		j.match(m.to, m.envelope)
		r := &j.ranks[m.from]
		at := slices.Index(r.sent, sent{m.to, id})
		r.sent = slices.Delete(r.sent, at, at+1)
		if id = m.next; id == none {
			break
		}
		j.records[id].behind = false
	}
	j.work()
}

// Lose implements switchnet.Listener. The sender tries again, and after switchnet.MaxTries waits for new roles.
func (j *Job) Lose(tag uint32, _ switchnet.Cause) {
	id := int32(tag - FirstTag)
	m := j.end(id)
	if m == nil {
		return
	}
	m.tries++
	if m.tries >= switchnet.MaxTries {
		j.givenUp = append(j.givenUp, id)
		return
	}
	j.lost = append(j.lost, id)
	j.underWay++
	if !j.retrying {
		j.retrying = true
		j.net.After(j.config.RetryCycles, FirstTag)
	}
}

func (j *Job) retryDue() {
	lost := j.lost
	j.retrying, j.lost = false, nil
	j.underWay -= len(lost)
	for _, id := range lost {
		j.launch(id)
	}
}

// sendAgain sends the messages that have waited for new roles.
func (j *Job) sendAgain() {
	waiting := j.givenUp
	j.givenUp = nil
	for _, id := range waiting {
		j.records[id].tries = 0
		j.launch(id)
	}
}

// match gives a message to the oldest receive that takes it, or keeps it.
func (j *Job) match(i int32, e envelope) {
	if op, ok := j.ranks[i].arrive(e); ok {
		j.finish(i, op)
	}
}

// post gives a receive the oldest message that it takes, or keeps it.
func (j *Job) post(i int32, op program.Op) {
	if r := &j.ranks[i]; r.receive(op, r.iteration) {
		j.finish(i, op)
	}
}
