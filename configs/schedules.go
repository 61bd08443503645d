package configs

import (
	"os"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/internal/goal"
	"github.com/tritnet/tritnet/topology"
)

const keySchedule = "workload.path"

// attachSchedules gives each point the schedule of its GOAL file, if it has one. Points that name the same file share it.
func (p *Plan) attachSchedules() error {
	pathOf := func(point int) string {
		if w := &p.Points[point].Experiment.Workload; w.Kind == faults.GOAL {
			return w.Path
		}
		return ""
	}
	if err := p.checkTotalSize(pathOf, goal.MaxBytes, goal.MaxBytes, func(int) error {
		return topology.Refuse(keySchedule, "the schedules together are past the limit of %d GB; sweep fewer at a time", goal.MaxBytes/1_000_000_000)
	}); err != nil {
		return err
	}
	read := map[string]*faults.Schedule{"": nil}
	return p.eachPoint(func(point int) (err error) {
		path := pathOf(point)
		if _, ok := read[path]; !ok {
			if read[path], err = readSchedule(path); err != nil {
				return topology.RefuseFile(keySchedule, path, err)
			}
		}
		p.Points[point].Experiment.Workload.Schedule = read[path]
		return nil
	})
}

func readSchedule(path string) (*faults.Schedule, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // nothing was written
	return faults.ReadGOAL(f)
}
