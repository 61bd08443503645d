package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// mostLost is how many lost nodes an answer names.
const mostLost = 16

func (s *subject) runAnswer() []string {
	summary := s.rows(table.SummaryTable)
	if len(summary) == 1 {
		return slices.Concat(s.jobAnswer(), oneRun(summary[0], s.rows(table.NodesTable)), s.lostNodes(), s.fewestServed(), s.recoveryAnswer(), s.protocolAnswers())
	}
	var answer []string
	steady := summary.where(func(r row) bool { return !r.overloaded() })
	switch {
	case len(summary.with(table.SaturationLoad.Name)) > 0:
		answer = append(answer, summary.extent(table.SaturationLoad.Name), "Its brackets are the bounds of the search, not 95% intervals.")
	case len(steady) < len(summary):
		answer = append(answer, "Of the "+count(len(summary), "run")+", the outcome was "+summary.tally(table.Outcome.Name)+".", saturationOnsets(summary))
		if latency := steady.extent(table.Latency.Mean.Name); latency != "" {
			answer = append(answer, "Where traffic was steady, m"+latency[1:])
		}
	case summary.sum(table.Generated.Name) > 0:
		answer = append(summary.ranking(table.Latency.Mean.Name), "No run saturated or deadlocked.")
	}
	answer = append(answer, losses(summary))
	struck := map[string]bool{}
	for _, event := range s.rows(table.RecoveryTable) {
		struck[event.identity(summary.labels())] = true
	}
	if faulty := summary.where(func(r row) bool { return struck[r.identity(r.labels)] }); faulty != nil {
		answer = append(answer, "The machine recovered in "+faulty.howMany(table.Recovered.Name, "run")+" with faults.")
		if lossy := faulty.equal(table.Survives.Name, "false"); lossy != nil {
			answer = append(answer, "It did not survive in "+list(lossy.names(summary.labels()...))+"; the table nodes shows which have no server.")
		}
	}
	return slices.Concat(s.jobAnswer(), answer, s.protocolAnswers())
}

// losses warns that latency speaks only for the packets that arrived.
func losses(rs rows) string {
	if rs = rs.with(table.DeliveredShare.Name).sorted(table.DeliveredShare.Name); len(rs) == 0 || rs.sum(table.Lost.Name) == 0 {
		return ""
	}
	return fmt.Sprintf("Latency counts only the packets that arrived, and their share is as low as %s%s.", rs[0].say(table.DeliveredShare.Name), rs[0].aside())
}

// saturationOnsets gives, for each curve of a load sweep, the lowest load that it did not sustain.
func saturationOnsets(summary rows) string {
	if !slices.Contains(summary.labels(), "traffic.load") || !summary.numeric("traffic.load") {
		return ""
	}
	keys := lists.Without(summary.labels(), "traffic.load")
	var onsets []string
	for _, curve := range summary.split(keys...) {
		if over := curve.where(row.overloaded).sorted("traffic.load"); len(over) > 0 {
			onsets = append(onsets, strings.TrimSuffix(over[0].text("traffic.load")+" for "+over[0].name(keys...), " for "))
		}
	}
	return "The lowest load that was tried and not sustained is " + list(onsets) + "."
}

func oneRun(r row, nodes rows) []string {
	var answer []string
	if r.has(table.SaturationLoad.Name) {
		answer = append(answer, "The highest load that the network sustains is "+r.say(table.SaturationLoad.Name)+"; these brackets are the bounds of the search.")
	}
	switch {
	case r.text(table.Outcome.Name) == "deadlocked":
		answer = append(answer, "The network deadlocked, and the run ended at cycle "+amount(r.number(table.DeadlockCycle.Name))+".")
	case r.text(table.Outcome.Name) == "halted":
		answer = append(answer, "The machine lost its quorum and halted.")
	case r.text(table.Outcome.Name) == "saturated":
		answer = append(answer, fmt.Sprintf("The network saturated: it accepted %s of the %s offered, so latency depends on the length of the run.",
			r.say(table.Accepted.Name), amount(r.number(table.Offered.Name))))
	case r.has(table.Latency.Mean.Name):
		answer = append(answer, fmt.Sprintf("Over the %s, the network accepted %s, with a mean latency of %s.",
			count(r.number(table.MeasuredCycles.Name), "measured cycle"), r.say(table.Accepted.Name), r.say(table.Latency.Mean.Name)))
	}
	if generated := r.number(table.Generated.Name); generated > 0 && generated == r.number(table.Delivered.Name) {
		answer = append(answer, "In the whole run, it delivered all of "+count(generated, "packet")+".")
	} else if generated > 0 {
		answer = append(answer, fmt.Sprintf("In the whole run, it delivered %s of %s, lost %s and left %s pending.",
			amount(r.number(table.Delivered.Name)), count(generated, "packet"), amount(r.number(table.Lost.Name)), amount(r.number(table.Pending.Name))))
	}
	speed := r.say(table.PerformanceAtEnd.Name)
	if len(nodes.with(table.PerformanceHealthy.Name)) > 0 {
		speed += " against " + amount(nodes.sum(table.PerformanceHealthy.Name)) + "P when healthy"
	}
	service := "At the end, every node is served, with a performance of " + speed
	switch {
	case r.has(table.Survives.Name) && !r.yes(table.Survives.Name):
		service = fmt.Sprintf("The machine did not survive: it ends with %s served and a performance of %s", count(r.number(table.NodesServed.Name), "node"), speed)
	case strings.Contains(r.text(table.Shortfall.Name), "no quorum"):
		service = "It ends with " + count(r.number(table.NodesServed.Name), "node") + " served: " + r.text(table.Shortfall.Name)
	case !r.yes(table.Recovered.Name):
		service += ", but the machine has not recovered: " + r.text(table.Shortfall.Name)
	}
	return append(answer, service+".")
}

// lostNodes names the nodes of a single run that end without a server, and those that had none for a time.
func (s *subject) lostNodes() (answer []string) {
	nodes := s.rows(table.NodesTable)
	lost := lists.Map(nodes.equal(table.Servers.Name, ""), func(r row) string { return "node " + r.text(table.Node.Name) })
	if len(lost) > 0 {
		answer = append(answer, "Lost at the end: "+listUpTo(lost, mostLost)+".")
	}
	var regained []string
	for _, recording := range s.scenes {
		for _, e := range recording.Events {
			if e.Kind != string(faults.NodeLost) || e.Part == scene.None || nodes == nil {
				continue
			}
			if p := recording.Parts[e.Part]; p.Size == 1 && !slices.Contains(lost, p.Name) && !slices.Contains(regained, p.Name) {
				regained = append(regained, p.Name)
			}
		}
	}
	if regained != nil {
		answer = append(answer, "Lost for a time, and served again: "+render.Printable(listUpTo(regained, mostLost))+".")
	}
	return answer
}

// fewestServed tells of a time at which a single run served fewer nodes than at its end, as while leases had run out.
func (s *subject) fewestServed() []string {
	if len(s.scenes) != 1 {
		return nil
	}
	frames := s.scenes[0].Frames
	worst := slices.MinFunc(frames, func(a, b scene.Frame) int { return a.NodesServed - b.NodesServed })
	if worst.NodesServed == frames[len(frames)-1].NodesServed {
		return nil
	}
	return []string{fmt.Sprintf("Service fell to %s at cycle %s.", count(worst.NodesServed, "node"), amount(float64(worst.Start)))}
}

// distinct counts the different names in a column of lists.
func (rs rows) distinct(column string) int {
	names := map[string]bool{}
	for _, r := range rs {
		for name := range strings.FieldsSeq(r.text(column)) {
			names[name] = true
		}
	}
	return len(names)
}

func (s *subject) recoveryAnswer() []string {
	events := s.rows(table.RecoveryTable)
	if len(events) == 0 {
		return nil
	}
	text, settled := count(events.distinct(table.FailedParts.Name), "part")+" failed", "the routes had changed"
	switch n := events.distinct(table.RepairedParts.Name); {
	case n == 1:
		text += " and 1 was repaired"
	case n > 1:
		text += " and " + amount(float64(n)) + " were repaired"
	}
	text += ", in " + count(len(events), "event")
	if dropped := events.sum(table.Dropped.Name); dropped > 0 {
		text += fmt.Sprintf(", which dropped %s (%s sent again)", count(dropped, "packet"), amount(events.sum(table.Resent.Name)))
		settled += " and the affected packets had arrived or were lost"
	}
	if times := events.numbers(table.RecoveryCycles.Name); len(times) < len(events) {
		text += "; the machine did not get over " + amount(float64(len(events)-len(times))) + " of the events"
	} else if slices.Max(times) > 0 {
		text += "; within " + count(slices.Max(times), "cycle") + " of an event, " + settled
	}
	return []string{text + "."}
}

func (s *subject) replayAnswer() []string {
	return append([]string{"This is a single trial of a campaign, so it shows what can happen and not how often."}, s.runAnswer()...)
}
