package report

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
)

// mostSearches is how many searches of a sweep the answer tells of.
const mostSearches = 2

// searches returns the designs that each search found, the best first.
func (s *subject) searches() []rows {
	found := s.rows(table.FoundTable)
	return found.split(found.labels()...)
}

func (s *subject) optimizeAnswer() []string {
	answer := []string{"The search kept " + count(len(s.rows(table.FoundTable)), "design") + "."}
	searches := s.searches()
	for _, own := range searches[:min(len(searches), mostSearches)] {
		best := own[0]
		column, better := s.objective(best), estimate.below
		if column == table.PerformanceMean.Name {
			better = func(a, b estimate) bool { return b.below(a) }
		}
		text := fmt.Sprintf("The best%s is %s. It costs %s", best.aside(), best.name(table.DesignName.Name), amount(best.number(table.Cost.Name)))
		if best.has(column) {
			text += fmt.Sprintf(", and its %s is %s", own.noun(column), best.say(column))
			if near := own[1:].where(func(r row) bool { return !better(best.estimate(column), r.estimate(column)) }); near != nil {
				text += ", which cannot be told from that of " + list(near.names(table.DesignName.Name))
			}
		}
		layouts := s.rows(table.StandardTable).of(best, best.labels)
		answer = append(answer, text+".", distanceOf(best, layouts), wiringOf(best, s.rows(table.WinnerTable).of(best, best.labels)))
		beaten := func(layout row) bool {
			return slices.ContainsFunc(own, func(r row) bool {
				return r.number(table.Cost.Name) <= layout.number(table.Cost.Name) && better(r.estimate(column), layout.estimate(column))
			})
		}
		if names := layouts.where(beaten).names(table.DesignName.Name); len(names) > 0 {
			answer = append(answer, "Designs were found that cost no more than "+list(names)+", and are clearly better in "+own.noun(column)+".")
		}
		if names := layouts.where(func(r row) bool { return !beaten(r) }).names(table.DesignName.Name); len(names) > 0 {
			answer = append(answer, "None is shown to improve on "+list(names)+" at no more cost.")
		}
	}
	if len(searches) > mostSearches {
		answer = append(answer, "The tables hold all "+amount(float64(len(searches)))+" searches.")
	}
	return answer
}

// distanceOf sets the paths of a rewired design against those of the standard layouts, which share one graph.
func distanceOf(design row, layouts rows) string {
	distance := table.MeanDistance.Name
	if layouts = layouts.with(distance); layouts == nil || !design.has(distance) || design.cell(distance) == layouts[0].cell(distance) {
		return ""
	}
	return fmt.Sprintf("Its mean distance is %s, against %s for the standard layouts.", design.say(distance), layouts[0].say(distance))
}

// wiringOf sums up a design, and names the tunnels among its nodes.
func wiringOf(design row, nodes rows) string {
	if !design.has(table.Layouts.Name) {
		return ""
	}
	text := fmt.Sprintf("Its nodes are %s, with %s, %s and %s", design.text(table.Layouts.Name), count(design.number(table.SpareCount.Name), "spare"),
		count(design.number(table.BackupCount.Name), "backup"), count(design.number(table.TunnelCount.Name), "artificial tunnel"))
	var tunnels []string
	listed := map[string]bool{}
	for _, n := range nodes {
		from := n.text(table.WinnerNode.Name)
		for to := range strings.FieldsSeq(strings.ReplaceAll(n.text(table.TunnelsTo.Name), "node/", "")) {
			if !listed[to] {
				tunnels = append(tunnels, from+" to "+to)
			}
		}
		listed[from] = true
	}
	if tunnels != nil {
		text += ": " + list(tunnels)
	}
	if nodes != nil {
		text += ". The table winner lists each node's tunnels and backups"
	}
	return text + "."
}

// winnerFiles returns the experiment file of each search's best design, if it lies within the folder.
func (s *subject) winnerFiles() (files []string) {
	for _, own := range s.searches() {
		if file := own[0].text(table.DesignFile.Name); fs.ValidPath(file) && strings.HasPrefix(file, "designs/") {
			files = append(files, file)
		}
	}
	return files
}
