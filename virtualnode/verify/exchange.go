package verify

import "fmt"

// This file holds what a network does only for a protocol.Exchange.

func (w *network) noteExchange() {
	o, each := w.options, ""
	if w.exchange.Part != nil {
		each = " from each part of a node"
	}
	w.report.note(fmt.Sprintf("a channel holds up to %d of the messages%s (verify.window), and loses any more", o.Window, each))
	if o.CorruptedStarts == 0 {
		w.report.note("the search starts from empty memory only; verify.corrupted_starts adds corrupted states")
		return
	}
	w.report.note(fmt.Sprintf("the search starts from empty memory and from a sample of corrupted states, %d drawn by the seed (verify.corrupted_starts)",
		o.CorruptedStarts))
}

// addCorruptedStarts corrupts all nodes while their first messages are in flight.
func (w *network) addCorruptedStarts() {
	empty := make([][][]byte, len(w.nodes))
	for draw := range uint64(w.options.CorruptedStarts) {
		if _, bytes, full := w.size(); full || bytes > int64(w.options.MaxMegabytes)<<20 {
			return // the search ends as incomplete
		}
		w.connect(empty, nil, whole)
		w.source.Seed(w.options.Seed, ^draw)
		w.exchange.Corrupt(w.rand)
		w.reduce()
		w.number(w.encode(0))
	}
}

// reduce lets the protocol rewrite the state. The payloads are copied first, since most lie in the store.
func (w *network) reduce() {
	if w.exchange == nil || w.exchange.Reduce == nil {
		return
	}
	for i := range w.messages {
		w.copyPayload(&w.messages[i])
	}
	for i := range w.nodes {
		w.nodes[i].stale = true
	}
	w.exchange.Reduce(w)
}

func (w *network) samePart(a, b *message) bool {
	return w.exchange == nil || w.exchange.Part == nil || w.exchange.Part(a.Payload) == w.exchange.Part(b.Payload)
}
