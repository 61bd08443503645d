package snapshot

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// message is a transfer or a marker.
type message struct {
	amount int64 // 0 in a marker
	// cuts counts the snapshots that the sender had recorded. It numbers a marker, from 1.
	// In a transfer it is for the monitors alone.
	cuts int
}

func (m message) isMarker() bool { return m.amount == 0 }

func (m *message) vars(c *protocol.Codec) []byte {
	protocol.Int(c, &m.amount)
	protocol.Int(c, &m.cuts)
	return c.Bytes()
}

func describe(payload []byte) string {
	var m message
	m.vars(protocol.Reader(payload))
	if m.isMarker() {
		return fmt.Sprintf("marker %d", m.cuts)
	}
	return fmt.Sprintf("amount %d", m.amount)
}
