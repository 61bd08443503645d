package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

const (
	mostContests = 4 // that the answer tells of one by one
	nearly       = 2 // a design is nearly as dependable as another if it surely fails at most so many times as often
)

// contest is a group of designs that were compared with each other.
type contest struct {
	designs rows
	keys    []string // tell the designs apart
	where   string   // such as "At rank 2", or empty
}

// contests returns none unless the table differences bears out that the designs of each are rivals.
func (s *subject) contests() (all []contest) {
	designs, sized := s.rows(table.DesignsTable), len(s.rows(table.SizingTable)) > 0
	keys := lists.Filter(designs.labels(), func(key string) bool {
		return table.ChoosesDesign(key) && (sized || !strings.HasPrefix(key, "topology."))
	})
	conditions, pairs := lists.Without(designs.labels(), keys...), 0
	var rank string
	for _, setting := range s.Settings {
		if value, ok := strings.CutPrefix(setting, "topology.rank: "); ok && !sized {
			rank = "rank " + render.Printable(value)
		}
	}
	for _, rivals := range designs.split(conditions...) {
		c := contest{rivals, keys, strings.Join(given(rank, rivals[0].shortName(conditions...)), ", ")}
		if c.where != "" {
			c.where = "At " + c.where
		}
		if pairs += len(rivals) * (len(rivals) - 1) / 2; len(rivals) > 1 {
			all = append(all, c)
		}
	}
	if pairs != len(s.rows(table.DifferencesTable)) {
		return nil
	}
	return all
}

// says makes a sentence of a claim, with the conditions under which it holds.
func (c contest) says(claim string) string {
	switch {
	case claim == "":
		return ""
	case c.where == "":
		return capital(claim) + "."
	}
	return c.where + ", " + claim + "."
}

func (s *subject) compareAnswer() []string {
	designs, contests := s.rows(table.DesignsTable), s.contests()
	keys := designs.labels()
	answer := append(s.jobsAnswer(), designs.ranking(table.FailureProbability.Name)...)
	told := lists.Spread(contests, mostContests)
	for _, c := range told {
		answer = append(answer, c.says(c.tradeOff()), c.says(c.leads(s.rows(table.ChoiceTable))), c.says(c.beaten()))
	}
	if len(told) < len(contests) {
		answer = append(answer, "The table choice holds all "+count(len(contests), "comparison")+".")
	}
	for _, r := range s.rows(table.ChoiceTable).with(table.FewerNodes.Name) {
		answer = append(answer, fmt.Sprintf("The terms are not equal: %s has fewer nodes to keep served (%s), so a lead in failure probability or cost need not come from its switch graph.",
			r.name(keys...), r.text(table.FewerNodes.Name)))
	}
	answer = slices.Concat(answer, designs.level(), []string{designs.extent(table.UnavailabilityMean.Name), designs.extent(table.HalfSpeedFailure.Name), onPaper})
	if len(contests) == 1 && len(contests[0].designs) == len(designs) {
		answer = append(answer, s.fragileAnswer(keys)...)
	}
	return append(answer, designs.extent(designs.costColumn()), "The differences table compares pairs on the same faults, which can tell closer designs apart.")
}

// tradeOff sets the design that fails least against the cheapest that is nearly as dependable, or else against the most dependable cheaper one.
func (c contest) tradeOff() string {
	failure, cost := table.FailureProbability.Name, c.designs.costColumn()
	if len(c.designs.with(failure).with(cost)) < len(c.designs) {
		return ""
	}
	ranked := c.designs.sorted(cost).sorted(failure)
	best := ranked[0]
	saving := func(r row) float64 { return 1 - r.number(cost)/best.number(cost) }
	cheaper := ranked.where(func(r row) bool { return saving(r) >= table.LeastLead })
	if cheaper == nil {
		return ""
	}
	least, rival, relation := best.estimate(failure), cheaper[0], "costs %[3]s less%[4]s than %[2]s"
	if near := cheaper.where(func(r row) bool { return r.estimate(failure).high <= nearly*least.low }); near != nil {
		rival, relation = near.sorted(cost)[0], "is nearly as dependable as %[2]s for %[3]s less%[4]s"
	}
	each := ""
	if cost == table.CostPerTerminal.Name {
		each = " per terminal"
	}
	text := fmt.Sprintf("the design %[1]s "+relation, rival.name(c.keys...), best.name(c.keys...), fmt.Sprintf("%.0f%%", 100*saving(rival)), each)
	text += fmt.Sprintf(": its failure probability is %s against %s", rival.say(failure), best.say(failure))
	switch e := rival.estimate(failure); {
	case least.below(e) && least.low > 0:
		// Both ends are rounded outwards.
		text += fmt.Sprintf(", or %.1f to %.1f times as high", math.Floor(10*e.low/least.high)/10, math.Ceil(10*e.high/least.low)/10)
	case least.high >= e.low && least.width()+e.width() > 0:
		text += ", and these intervals overlap"
	}
	return text
}

// leads names the criteria in which a design is ahead of every rival.
func (c contest) leads(choice rows) string {
	var uses []string
	for _, d := range c.designs {
		for _, r := range choice.of(d, d.labels).with(table.BestIn.Name) {
			if alone, _, _ := strings.Cut(r.text(table.BestIn.Name), ";"); !strings.HasPrefix(alone, "tied") {
				uses = append(uses, d.name(c.keys...)+" in "+list(strings.Split(alone, ", ")))
			}
		}
	}
	if uses == nil {
		return ""
	}
	return "ahead of every rival: " + strings.Join(uses, "; ")
}

func (c contest) beaten() string {
	if beaten := c.designs.equal(table.Pareto.Name, "false"); beaten != nil {
		return "do not build " + list(beaten.names(c.keys...)) + ": a rival ties or leads on every count, and leads on one"
	}
	return "no design is shown to beat another on all counts together"
}
