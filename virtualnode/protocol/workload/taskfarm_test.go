package workload

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// mutant is a farm that meddles with each request, or with the space, before the exchange.
type mutant struct {
	*TaskFarm
	meddle func(s *ts.Space, q *request)
}

func (m mutant) Build(g *protocol.Graph) protocol.System {
	return m.build(g, func(tasks int64) ts.Operator {
		sound := exchange(tasks)
		return ts.Operator{Do: func(s *ts.Space, op ts.Op) (ts.Result, error) {
			q := requestOf(op.Tuple)
			m.meddle(s, &q)
			op.Tuple = q.tuple(nil)
			return sound.Do(s, op)
		}}
	})
}

func TestTaskFarm_TheObserverCatchesBrokenFarms(t *testing.T) {
	for _, c := range []struct {
		name, status string
		meddle       func(s *ts.Space, q *request)
	}{
		{"sound", protocol.StatusFinished, func(*ts.Space, *request) {}},
		{"counts a late result too", StatusTwice, func(s *ts.Space, q *request) {
			for _, task := range q.finished {
				claim{task: task.Int()}.write(s)
			}
		}},
		{"forgets a dead host's task", StatusSkipped, func(s *ts.Space, q *request) {
			s.TakeAll(ts.Template{ts.Is(claimTag), anyInt, ts.Is(ts.Int(q.node)), ts.AtMost(ts.Int(q.life - 1)), anyInt})
		}},
		{"never lets a claim expire", protocol.StatusUnfinished, func(_ *ts.Space, q *request) { q.ends = -1 }},
	} {
		for _, partitions := range []int{1, 3} {
			// Node 0 restarts, node 1 is lost, and node 2 is cut off until another has done its task.
			s := NewTaskFarm()
			s.TaskCycles, s.Tasks, s.Heartbeat = 5000, new(int64(30)), new(protocol.Cycle(500))
			s.Partitions, s.Replicas, s.Timeout = partitions, 7, 400
			s.Channel = protocol.Channel{Kind: protocol.Partitioned, Groups: [][]int{{2}}, From: 3000, Until: 20_000}
			net := protocoltest.New(mutant{s, c.meddle}, protocoltest.Ring(7))
			net.Start(1)
			net.Run(3000)
			net.Restart(0)
			net.Lose(1)
			net.Run(30_000)
			if r := net.Settle(30_000); r.Figure("status").Text != c.status {
				t.Errorf("%s, %d partitions: want %q of %+v", c.name, partitions, c.status, r)
			}
		}
	}
}

// Node 1 is the only worker of the second partition, and is lost with a task.
func TestTaskFarm_WorkersMoveToAPartitionOnlyWhenTheirOwnRunsOut(t *testing.T) {
	for want, tasks := range map[string]*int64{protocol.StatusFinished: new(int64(41)), StatusNoWorker: nil} {
		s := NewTaskFarm()
		s.TaskCycles, s.Tasks, s.Partitions, s.Replicas = 1000, tasks, 7, 3
		net := protocoltest.New(s, protocoltest.Ring(7))
		net.Start(1)
		net.Run(500)
		net.Lose(1)
		r := net.Settle(100_000)
		if r.Figure("status").Text != want || tasks != nil && r.Figure("tasks_done").Number != *tasks {
			t.Errorf("want %q of %+v", want, r)
		}
	}
}

func TestTaskFarm_ManyPartitionsFinishTheTasksOfLostNodes(t *testing.T) {
	for seed := range uint64(10) {
		s := NewTaskFarm()
		s.TaskCycles, s.Tasks, s.Heartbeat = 1000, new(int64(5+20*seed)), new(protocol.Cycle(500))
		s.Partitions, s.Replicas = 2*maxTries+int(seed), 3
		net := protocoltest.New(s, protocoltest.Ring(30))
		net.Start(seed)
		net.Run(500)
		net.Lose(protocol.Node(seed))
		net.Restart(protocol.Node(seed + 1))
		if r := net.Settle(100_000); r.Verdict != protocol.Holds || r.Figure("tasks_done").Number != *s.Tasks {
			t.Errorf("seed %d: %+v", seed, r)
		}
	}
}
