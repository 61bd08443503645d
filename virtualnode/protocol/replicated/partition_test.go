package replicated_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

func keyed(key, n int64) ts.Tuple { return ts.Tuple{ts.Int(key), ts.Int(n)} }

// halves puts "s/0" on the nodes 0, 2 and 5, and "s/1" on 1, 4 and 6.
func halves(b *bare) { b.config.Partitions = 2 }

func exactly(k ts.OpKind, t ts.Tuple) ts.Op { return ts.Op{Kind: k, Template: ts.Exactly(t)} }

func TestTheFirstFieldChoosesThePartition(t *testing.T) {
	eachScheme(t, func(r *rig) {
		for _, n := range []int64{-1, 2, 3, 4, 5} {
			r.want(r.do(3, write(n)))
		}
		r.wantCopies("s/0", "main/0", 2, 0, 2, 5)
		r.wantCopies("s/1", "main/1", 3, 1, 4, 6)
		r.want(r.do(0, exactly(ts.OpTake, number(-1))), -1)
		r.want(r.do(1, exactly(ts.OpWaitTake, number(4))), 4)
		r.want(r.in("s/1", 3, op(ts.OpReadAll)), 3, 5)
	}, halves)
}

func TestAnOperationThatFixesNoPartitionIsRefused(t *testing.T) {
	r := newRig(t, replicated.Active, halves)
	r.do(3, write(1))
	for _, refused := range []ts.Op{
		op(ts.OpTake), op(ts.OpWaitRead), op(ts.OpTakeAll), {Kind: ts.OpGrant},
		{Kind: ts.OpRead, Template: ts.Template{ts.AtLeast(ts.Int(1))}},
		{Kind: ts.OpRendezvous, Tuple: number(0), Template: ts.Exactly(number(1))},
		{Kind: ts.OpCustom, Name: "double", Template: ts.Exactly(number(1))},
	} {
		if err := r.do(3, refused).Err; !errors.Is(err, replicated.ErrNoPartition) {
			t.Errorf("%+v: %v", refused, err)
		}
	}
	r.want(r.do(3, exactly(ts.OpTake, number(1))), 1)
}

func TestAPartitionOutlivesTheMajorityOfAnother(t *testing.T) {
	eachScheme(t, func(r *rig) {
		r.do(3, write(1))
		r.Lose(0)
		r.Lose(2)
		r.begin(6, "s", exactly(ts.OpTake, number(0)))
		r.want(r.do(3, exactly(ts.OpTake, number(1))), 1)
		if r.ends(6, 0, 5000) {
			r.t.Error("a minority answered a take")
		}
	}, halves)
}

func TestEachPartitionReplacesItsLostServers(t *testing.T) {
	r := newRig(t, replicated.Enterprise, halves, func(b *bare) { b.config.Replace = true })
	r.Lose(0)
	r.Lose(1)
	r.Run(long)
	for _, name := range []string{"s/0", "s/1"} {
		copies := 0
		for range r.cluster.Copies(r, name) {
			copies++
		}
		if copies != 3 {
			t.Errorf("%s has %d copies", name, copies)
		}
	}
}

func TestSettingsThatCannotBePartitioned(t *testing.T) {
	n := seven.Numbers
	for want, c := range map[string]struct {
		partitions, replicas int
		servers              []int
	}{
		"to 7":          {8, 1, nil},
		"to 4":          {5, 7, nil},
		"-1":            {-1, 3, nil},
		"do not divide": {2, 3, n[:5]},
		"twice":         {2, 3, []int{n[0], n[1], n[2], n[2]}},
	} {
		s := replicated.DefaultSettings()
		s.Partitions, s.Replicas, s.Servers = c.partitions, c.replicas, c.servers
		if err := s.Check(seven); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in %v", want, err)
		}
	}
}
