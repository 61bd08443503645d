package process

import (
	"fmt"
	"strings"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Kind numbers an algorithm's messages from 0.
type Kind uint8

// Message is a kind and up to three numbers, whose meaning the kind gives.
type Message struct {
	Kind    Kind
	A, B, C int64
}

// Vars writes or reads the message.
func (m *Message) Vars(c *protocol.Codec) {
	protocol.Int(c, &m.Kind)
	protocol.Int(c, &m.A, &m.B, &m.C)
}

func parse(payload []byte) (m Message) {
	m.Vars(protocol.Reader(payload))
	return m
}

// Formats holds, by Kind, how to print a message. Each has a %d for every number that it uses.
type Formats []string

func (f Formats) describe(payload []byte) string {
	m := parse(payload)
	format := f[m.Kind]
	return fmt.Sprintf(format, []any{m.A, m.B, m.C}[:strings.Count(format, "%")]...)
}
