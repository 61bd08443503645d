package protocol_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

func TestCodecReadsWhatItWrote(t *testing.T) {
	type state struct {
		big  uint64
		yes  bool
		list []int8
	}
	vars := func(c *protocol.Codec, s *state) []byte {
		protocol.Int(c, &s.big)
		protocol.Ints(c, &s.list)
		protocol.Bool(c, &s.yes)
		return c.Bytes()
	}
	rapid.Check(t, func(t *rapid.T) {
		want := state{rapid.Uint64().Draw(t, "big"), rapid.Bool().Draw(t, "yes"), rapid.SliceOf(rapid.Int8()).Draw(t, "list")}
		got := state{1, true, []int8{1, 2, 3}}
		rest := vars(protocol.Reader(vars(protocol.Writer(nil), &want)), &got)
		if len(rest) > 0 || got.big != want.big || got.yes != want.yes || !slices.Equal(got.list, want.list) {
			t.Errorf("%v with %v left, want %v", got, rest, want)
		}
	})
}

func TestAnActionKeepsItsKindAndArgument(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind, arg := protocol.Action(rapid.IntRange(0, protocol.MaxKinds-1).Draw(t, "kind")), rapid.Int64Range(-1<<54, 1<<54-1).Draw(t, "arg")
		if a := kind.With(3).With(arg); a < 0 || a.Kind() != kind || a.Arg() != arg {
			t.Errorf("%d has kind %d and argument %d", a, a.Kind(), a.Arg())
		}
	})
}
