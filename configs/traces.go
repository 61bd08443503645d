package configs

import (
	"errors"
	"os"
	"slices"

	"github.com/tritnet/tritnet/configs/internal/tracefile"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

const (
	keyTrace       = "traffic.trace"
	keyFlows       = "traffic.flows"
	keyPacketFlits = "traffic.packet_flits"
)

// fileKey returns the key that names a point's trace or table of flows.
func (p *Plan) fileKey(point int) string {
	if p.Points[point].Experiment.Traffic.Pattern == switchnet.Flows {
		return keyFlows
	}
	return keyTrace
}

// trafficFile is a file as one of those keys reads it.
type trafficFile struct{ key, path string }

// checkTotalSize bounds the total size of the points' files before any is read, since all are held in memory at once.
// A file counts for no more than its own limit, since reading it tells of that.
func (p *Plan) checkTotalSize(pathOf func(point int) string, each, most int64, refuse func(point int) error) error {
	seen, total := map[string]bool{"": true}, int64(0)
	return p.eachPoint(func(point int) error {
		if path := pathOf(point); !seen[path] {
			if info, err := os.Stat(path); err == nil { // reading it will tell what is wrong
				total += min(info.Size(), each)
			}
			seen[path] = true
		}
		if total > most {
			return refuse(point)
		}
		return nil
	})
}

func (p *Plan) checkTraceSizes() error {
	return p.checkTotalSize(func(point int) string { return p.tracePaths[point] }, tracefile.MaxBytes, MaxTraceBytes, func(point int) error {
		key, files := p.fileKey(point), "traces"
		if key == keyFlows {
			files = "tables of flows"
		}
		return topology.Refuse(key, "the %s together are past the limit of %d GiB; sweep fewer at a time", files, MaxTraceBytes>>30)
	})
}

// attachTrace gives a point the packets or flows of its file, if it has one. Points that name the same file share them.
func (p *Plan) attachTrace(point int) error {
	path, t := p.tracePaths[point], &p.Points[point].Experiment.Traffic
	if path == "" {
		return nil
	}
	file := trafficFile{p.fileKey(point), path}
	trace := p.traces[file]
	if trace == nil {
		var err error
		if trace, err = file.read(); err != nil {
			return topology.RefuseFile(file.key, path, err)
		}
		p.traces[file] = trace
	}
	t.Trace, t.Flows = trace.Packets, trace.Flows
	for _, text := range trace.Notes {
		p.noteOnce(Note{file.key, text})
	}
	if file.key == keyFlows {
		if !slices.ContainsFunc(t.Flows, func(f switchnet.Flow) bool { return f.Rate > 0 }) {
			return topology.RefuseFile(keyFlows, path, errors.New("every rate is 0; give some flow a rate"))
		}
		return nil
	}
	switch sized := trace.Packets[0].Flits != 0; {
	case sized && (t.Sizes != nil || t.PacketFlits != switchnet.DefaultTraffic().PacketFlits):
		p.noteOnce(Note{keyPacketFlits, "the trace gives each packet's size, so its packets ignore " + keyPacketFlits})
	case t.Sizes != nil:
		return topology.Refuse(keyPacketFlits, "a trace takes one size, not a mix; write one number, or give the trace a column flits")
	}
	return nil
}

func (p *Plan) noteOnce(n Note) {
	if !slices.Contains(p.Notes, n) {
		p.Notes = append(p.Notes, n)
	}
}

func (file trafficFile) read() (*tracefile.Trace, error) {
	f, err := os.Open(file.path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // nothing was written
	if file.key == keyFlows {
		return tracefile.ReadFlows(f)
	}
	return tracefile.Read(f)
}

// blameRow finds the first line of a point's trace or flows that its machine refuses. It returns nil if there is none.
func (p *Plan) blameRow(point int) error {
	path, e := p.tracePaths[point], p.Points[point].Experiment
	file := trafficFile{p.fileKey(point), path}
	trace := p.traces[file]
	if trace == nil {
		return nil
	}
	var m *virtualnode.Machine
	g, err := e.Topology.Seeded(e.Seed).Build()
	if err == nil {
		m, err = virtualnode.Build(g, e.Nodes)
	}
	if err == nil {
		err = trace.Blame(func(from, to int) error {
			if file.key == keyFlows {
				e.Traffic.Flows, e.Traffic.Load = trace.Flows[from:to], 0 // a load that is too high is no one row's fault
			} else {
				e.Traffic.Trace = trace.Packets[from:to]
			}
			return e.Traffic.CheckOn(m.Hardware(), e.Network)
		})
	}
	if err == nil {
		return nil
	}
	return topology.RefuseFile(file.key, path, err)
}
