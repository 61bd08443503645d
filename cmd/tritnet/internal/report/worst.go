package report

import (
	"fmt"

	"github.com/tritnet/tritnet/faults/table"
)

// worstSets returns the first row of each point in the table worst.
func (s *subject) worstSets() rows {
	return s.rows(table.WorstTable).where(func(r row) bool { return r.number(table.Trial.Name) == 0 })
}

func (s *subject) worstAnswer() []string {
	worst := s.worstSets()
	if len(worst) == 0 {
		return nil
	}
	answer := []string{"The worst sets of faults are chosen, so they say nothing of how likely such harm is."}
	if r := worst[0]; len(worst) == 1 {
		answer = append(answer, fmt.Sprintf("The worst set found leaves %s served, with a performance of %s.",
			count(r.number(table.NodesServed.Name), "node"), r.say(table.PerformanceAtEnd.Name)))
	} else {
		answer = append(answer, "Under the worst set found, the machine survives at "+worst.howMany(table.Survives.Name, "point")+".")
	}
	if searched := worst.where(func(r row) bool { return !r.yes(table.Exact.Name) }); len(searched) > 0 {
		return append(answer, "At "+count(len(searched), "point")+" the sets come from a search, and worse ones may exist.")
	}
	return append(answer, "No set of as many faults does more harm.")
}

func (s *subject) worstPlots() (plots []plot) {
	worst, remark := s.worstSets(), "Each point is the worst set of faults."
	if worst.vary(table.Exact.Name) || len(worst) > 0 && !worst[0].yes(table.Exact.Name) {
		remark = "Each point is the worst set of faults found. Some come from a search, so worse ones may exist."
	}
	for _, column := range []string{table.NodesServed.Name, table.PerformanceAtEnd.Name, table.WorstSlowest.Name} {
		if worst.vary(column) {
			plots = append(plots, curves{name: "worst-" + stem(column), rows: worst, y: column, prefer: byFaults, remark: remark}.plots()...)
		}
	}
	return plots
}
