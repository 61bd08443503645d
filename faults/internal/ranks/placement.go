package ranks

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/internal/program"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// placement says which ranks each node has.
type placement struct {
	ofNode   [][]int32 // by address
	starting bool      // the ranks wait at a checkpoint until all can run
	paused   int       // ranks that are not running
}

// chooseTerminals gives each rank a terminal.
func (j *Job) chooseTerminals(r *rand.Rand) {
	type terminal struct {
		node switchnet.Address
		slot int
	}
	var terminals []terminal
	for a, node := range j.machine.Nodes() {
		for slot := range node.Switches {
			terminals = append(terminals, terminal{switchnet.Address(a), slot})
		}
	}
	if j.spec.Scattered {
		r.Shuffle(len(terminals), func(a, b int) { terminals[a], terminals[b] = terminals[b], terminals[a] })
	}
	j.ofNode = make([][]int32, len(j.machine.Nodes()))
	for i, t := range terminals[:len(j.ranks)] {
		j.ranks[i].node, j.ranks[i].slot = t.node, t.slot
		j.ofNode[t.node] = append(j.ofNode[t.node], int32(i))
	}
}

// Change takes the parts that have just failed. The machine does not know yet, so the other ranks go on.
func (j *Job) Change(fail []switchnet.Part) {
	for i := range int32(len(j.ranks)) {
		if r := &j.ranks[i]; r.processor != switchnet.NoDevice && slices.Contains(fail, switchnet.Part(r.processor)) {
			j.lose(i)
		}
	}
}

// lose notes that a rank's memory is gone.
func (j *Job) lose(i int32) {
	if j.result.Finished {
		return
	}
	j.setRunning(i, false)
	j.ranks[i].processor = switchnet.NoDevice
	if !j.broken && !j.starting {
		j.broken, j.brokenAt = true, j.net.Now()
	}
}

// Reroute takes the machine's new roles. If a rank was lost, the job starts again.
// A rank whose processor has merely left its node moves, which takes as long as writing a checkpoint.
func (j *Job) Reroute(service virtualnode.Service) {
	if j.result.Finished {
		return
	}
	reachable := make([]bool, len(j.processors))
	for _, endpoints := range service.View().Endpoints {
		for _, e := range endpoints {
			reachable[e.Processor] = true
		}
	}
	assigned := j.assign(service)
	for i := range int32(len(j.ranks)) {
		if p := j.ranks[i].processor; p != switchnet.NoDevice && (!reachable[p] || assigned[i] == switchnet.NoDevice) {
			j.lose(i)
		}
	}
	if j.broken {
		j.broken = false
		j.result.LostWork += max(0, j.brokenAt-j.safeAt)
		j.rollBack()
	}
	for i, p := range assigned {
		j.move(int32(i), p)
	}
	for i := range int32(len(j.ranks)) {
		j.setRunning(i, j.mayRun(i))
	}
	j.resume()
}

// assign returns each rank's processor: that of its own terminal if that serves, and else the server with the fewest ranks.
// A tie goes to the one that gives the node the largest share.
func (j *Job) assign(service virtualnode.Service) []switchnet.Device {
	assigned, load := slices.Repeat([]switchnet.Device{switchnet.NoDevice}, len(j.ranks)), make([]int32, len(j.processors))
	for _, own := range [...]bool{true, false} {
		for a, node := range j.machine.Nodes() {
			servers := service.Servers(switchnet.Address(a))
			slices.SortStableFunc(servers, func(x, y virtualnode.Role) int { return cmp.Compare(y.Share.Float(), x.Share.Float()) })
			for _, i := range j.ofNode[a] {
				if assigned[i] != switchnet.NoDevice {
					continue
				}
				slot := j.ranks[i].slot
				for _, s := range servers {
					isOwn := slot < len(node.Processors) && s.Processor == node.Processors[slot]
					if own && isOwn || !own && (assigned[i] == switchnet.NoDevice || load[s.Processor] < load[assigned[i]]) {
						assigned[i] = s.Processor
					}
				}
				if assigned[i] != switchnet.NoDevice {
					load[assigned[i]]++
				}
			}
		}
	}
	return assigned
}

func (j *Job) move(i int32, to switchnet.Device) {
	r := &j.ranks[i]
	if r.processor == to {
		return
	}
	j.setRunning(i, false)
	r.processor = to
	if !j.starting {
		j.interrupt(i, program.Op{ID: moveID, Size: j.spec.CheckpointCycles})
	}
}

func (j *Job) mayRun(i int32) bool {
	r := &j.ranks[i]
	return r.processor != switchnet.NoDevice && !j.net.Failed().Has(switchnet.Part(r.processor)) && j.net.Serves(r.processor, r.node)
}

// Role tells that a processor has taken up a node, or given it up. Its ranks there run only while it serves.
func (j *Job) Role(processor switchnet.Device, a switchnet.Address) {
	if j.result.Finished {
		return
	}
	for _, i := range j.ofNode[a] {
		if j.ranks[i].processor == processor {
			j.setRunning(i, j.mayRun(i))
		}
	}
	j.resume()
}

// resume does what has waited for ranks to run.
func (j *Job) resume() {
	if j.paused == 0 {
		if j.starting {
			j.begin()
		}
		j.sendAgain()
	}
	j.work()
}
