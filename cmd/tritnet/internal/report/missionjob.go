package report

import (
	"slices"

	"github.com/tritnet/tritnet/faults/table"
)

func (s *subject) missionJobAnswer() []string {
	jobs := s.rows(table.MissionJobTable)
	return given(jobs.extent(table.UsefulShare.Name), jobs.extent(table.BestIntervalHours.Name))
}

func (s *subject) missionJobPlots() []plot {
	byInterval := curves{
		name: "useful-share-by-interval", rows: s.rows(table.IntervalsTable), x: table.IntervalHours.Name, y: table.UsefulShare.Name,
		remark: "Short intervals lose time to checkpoints, and long ones lose work.",
	}
	jobs := s.rows(table.MissionJobTable)
	share := table.UsefulShare.Definition
	share.Title = "share of the mission"
	losses := s.sideBySide("mission-losses", jobs, "loss", share, "With the useful share, they add up to 1.",
		table.LostWorkShare.Name, table.CheckpointShare.Name, table.RestartShare.Name, table.OutageShare.Name, table.SlowdownShare.Name)
	return slices.Concat(byInterval.plots(), changing(jobs, nil, table.UsefulShare.Name), losses)
}
