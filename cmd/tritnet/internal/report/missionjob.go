package report

import "github.com/tritnet/tritnet/faults/table"

func (s *subject) missionJobAnswer() []string {
	jobs := s.rows(table.MissionJobTable)
	return given(jobs.extent(table.UsefulShare.Name), jobs.extent(table.BestIntervalHours.Name))
}

func (s *subject) missionJobPlots() []plot {
	byInterval := curves{
		name: "useful-share-by-interval", rows: s.rows(table.IntervalsTable), x: table.IntervalHours.Name, y: table.UsefulShare.Name,
		remark: "Short intervals lose time to checkpoints, and long ones lose work.",
	}
	return append(byInterval.plots(), changing(s.rows(table.MissionJobTable), nil, table.UsefulShare.Name)...)
}
