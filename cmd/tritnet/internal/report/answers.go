package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// terminalsDiffer reports whether a machine's mean distance between terminals is not that between switches.
func terminalsDiffer(m row) bool {
	return m.has(table.TerminalDistance.Name) && m.number(table.TerminalDistance.Name) != m.number(table.MeanDistance.Name)
}

func (s *subject) inspectAnswer() []string {
	machines, scripted := s.rows(table.MachineTable), len(s.rows(table.DamageTable)) > 0
	if len(machines) > 1 {
		answer := []string{machines.extent(table.Cost.Name), machines.extent(table.Diameter.Name)}
		if scripted {
			answer = append(answer, machines.extent(table.DiameterDamaged.Name))
		}
		answer = append(answer, machines.extent(table.PerformanceAtEnd.Name))
		if judged := machines.with(table.Survives.Name); judged != nil {
			level, served := judged.level(), "served"
			if level != nil {
				served = "served fast enough"
			}
			answer = append(answer, "After any scripted faults, every node is "+served+" in "+judged.howMany(table.Survives.Name, "machine")+".")
			answer = append(answer, level...)
		}
		return answer
	}
	m := machines[0]
	parts := []string{
		m.say(table.Switches.Name) + " switches",
		count(m.number(table.Processors.Name), "processor") + " in " + count(m.number(table.Nodes.Name), "node"),
		count(m.number(table.VNSUnits.Name), "VNS unit"),
	}
	if inner := m.number(table.InnerNetworks.Name); inner > 0 {
		parts = append(parts, count(inner, "inner network"))
	}
	parts = append(parts, count(m.number(table.Links.Name), "link"))
	answer := []string{fmt.Sprintf("The machine has %s, and costs %s.", list(parts), amount(m.number(table.Cost.Name)))}
	if m.has(table.Diameter.Name) && m.has(table.MeanDistance.Name) {
		answer = append(answer, fmt.Sprintf("Its healthy graph of switches has diameter %s and a mean distance of %s.", m.text(table.Diameter.Name), m.say(table.MeanDistance.Name)))
	}
	if terminalsDiffer(m) {
		answer = append(answer, fmt.Sprintf("Between terminals, the diameter is %s and the mean distance %s.", m.text(table.TerminalDiameter.Name), m.say(table.TerminalDistance.Name)))
	}
	switch {
	case scripted && m.has(table.MeanDistanceDamaged.Name):
		answer = append(answer, fmt.Sprintf("The damaged graph has diameter %s and a mean distance of %s.", m.text(table.DiameterDamaged.Name), m.say(table.MeanDistanceDamaged.Name)))
	case scripted:
		answer = append(answer, fmt.Sprintf("The damaged graph is in %s, and the machine in %s.",
			count(m.number(table.PiecesDamaged.Name), "piece"), count(m.number(table.IslandsDamaged.Name), "island")))
	}
	return append(answer, fmt.Sprintf("After any scripted faults, %s of its %s are served, with a performance of %s against %s when healthy.",
		amount(m.number(table.NodesServed.Name)), count(m.number(table.Nodes.Name), "node"), m.say(table.PerformanceAtEnd.Name), m.say(table.PerformanceHealthy.Name)))
}

func (s *subject) routeAnswer() []string {
	summary, route := s.rows(table.JourneyTable), s.rows(table.RouteTable)
	switch r := summary[0]; {
	case len(summary) > 1:
		return []string{"The packet arrives in " + summary.howMany(table.Reachable.Name, "machine") + ".", summary.extent(table.RouteLatency.Name), summary.extent(table.RouteTunnels.Name)}
	case len(route) == 0:
		return []string{"There is no route between the two nodes, so the packet does not arrive."}
	default:
		return []string{fmt.Sprintf("Through the empty network, the packet takes %s from %s to %s, and passes %s.",
			r.say(table.RouteLatency.Name), route[0].text(table.Device.Name), route[len(route)-1].text(table.Device.Name), count(r.number(table.RouteTunnels.Name), "tunnel"))}
	}
}

func (s *subject) protocolAnswers() (answer []string) {
	for _, t := range s.protocols() {
		rs := s.named(t.Name)
		if len(rs) == 0 {
			continue
		}
		verdicts := "“" + rs[0].text(table.ProtocolVerdict.Name) + "”"
		if rs[0].has(table.ProtocolTrials.Name) {
			var parts []string
			for _, v := range []protocol.Verdict{protocol.Holds, protocol.Broken, protocol.Stalled, protocol.Undecided} {
				verdict := table.VerdictTrials[v].Name
				if n := rs.sum(verdict); n > 0 {
					parts = append(parts, "“"+verdict+"” in "+count(n, "trial"))
				}
			}
			verdicts = list(parts)
		} else if len(rs) > 1 {
			verdicts = rs.verdicts("run")
		}
		text := fmt.Sprintf("For %s, the verdict is %s, with %s.", t.Name, verdicts, count(rs.sum(table.Violations.Name), "violation"))
		if figures := s.figuresOf(t); figures != nil {
			text += " " + rs.extent(figures[0])
		}
		answer = append(answer, strings.TrimSpace(text))
	}
	return answer
}

func (rs rows) verdicts(thing string) string {
	return list(lists.Map(rs.split(table.SearchVerdict.Name), func(group rows) string {
		return "“" + group[0].text(table.SearchVerdict.Name) + "” in " + count(len(group), thing)
	}))
}

const onPaper = "Failure is judged on paper, without the quorum and the time that a recovery needs."

// level says what survival means, if it is more than a server for every node.
func (rs rows) level() []string {
	if !(rs.sum(table.MinSpeed.Name) > 0) {
		return nil
	}
	least := "the share of its demand in campaign.min_speed"
	if !rs.vary(table.MinSpeed.Name) {
		least = rs[0].text(table.MinSpeed.Name) + " of its demand"
	}
	return []string{"A machine counts as failed if any node gets less than " + least + "."}
}

func (s *subject) campaignAnswer() []string {
	campaign := s.rows(table.CampaignTable)
	answer := append(s.jobsAnswer(), s.missionJobAnswer()...)
	if r := campaign[0]; len(campaign) == 1 && r.has(table.Survived.Name) {
		answer = append(answer, fmt.Sprintf("The machine%s survived %s of %s.", r.aside(), amount(r.number(table.Survived.Name)), count(r.number(table.Trials.Name), "trial")))
	}
	answer = slices.Concat(answer, declineAnswer(s.rows(table.DeclineTable)), campaign.ranking(table.FailureProbability.Name), campaign.level())
	if n := campaign.sum(table.NoQuorum.Name); n > 0 {
		answer = append(answer, "Survival is on paper: "+count(n, "trial")+" survived and could not recover, for want of a quorum.")
	} else if len(campaign.with(table.RecoveredTrials.Name)) < len(campaign) {
		answer = append(answer, onPaper)
	}
	if len(campaign.with(table.Survival.Name)) < len(campaign) {
		answer = append(answer, "A routing that does not go round faults has no survival figure.", campaign.extent(table.RecoveredShare.Name))
	}
	if len(s.rows(table.LifetimeTable)) > 0 {
		answer = append(answer, "A trial fails if it has any outage within the mission, even one that is repaired.")
	}
	if unseen := campaign.where(func(r row) bool { return r.estimate(table.FailureProbability.Name).unseen() }); unseen != nil {
		answer = append(answer, "Where no trial failed, the result is the upper bound of the 95% interval.")
	}
	switch {
	case len(campaign.equal(table.Estimator.Name, "counted")) == len(campaign):
		answer = append(answer, "Every set of faults was counted, so there is no sampling error.")
	case len(campaign.equal(table.Estimator.Name, "fatal-sets")) > 0:
		answer = append(answer, "Where failures are rare, their probability comes from the fatal sets and not from counting trials.")
	}
	answer = append(answer, campaign.extent(table.MTTFHours.Name), campaign.extent(table.MTTFCycles.Name), campaign.extent(table.UnavailabilityMean.Name))
	if r := campaign[0]; len(campaign) == 1 && r.number(table.SmallestFatalSet.Name) > 0 {
		answer = append(answer, "Just "+count(r.number(table.SmallestFatalSet.Name), "random fault")+" can bring it down.")
	}
	if campaign.sum(table.Generated.Name) > 0 {
		answer = append(answer, campaign.where(func(r row) bool { return !r.overloaded() }).extent(table.Latency.Mean.Name), losses(campaign))
		if over := campaign.where(row.overloaded); over != nil {
			answer = append(answer, fmt.Sprintf("No latency is given here for the %s %s.", count(len(over), "point"), over.overloads()))
		}
	}
	if n := campaign.sum(table.Findings.Name); n > 0 {
		answer = append(answer, "The findings table calls for a look at "+count(n, "trial")+".")
	}
	return slices.Concat(answer, s.worstAnswer(), s.protocolAnswers())
}

func (s *subject) verifyAnswer() []string {
	searches := s.rows(table.VerifyTable)
	var answer []string
	if len(searches) > 3 {
		answer = []string{"The verdict is " + searches.verdicts("check") + ".", searches.extent(table.States.Name)}
		searches = searches.equal(table.SearchVerdict.Name, "broken")
		searches = searches[:min(len(searches), 1)]
	}
	for _, r := range searches {
		subject, states := "The protocol "+r.text(table.Protocol.Name)+r.aside(), count(r.number(table.States.Name), "state")
		switch r.text(table.SearchVerdict.Name) {
		case "holds":
			answer = append(answer, fmt.Sprintf("%s holds in all %s of this model, under %s fairness.", subject, states, strings.Replace(r.text(table.Fairness.Name), "none", "no", 1)))
		case "broken":
			text := fmt.Sprintf("%s is broken, as a search of %s shows.", subject, states)
			if steps := s.rows(table.CounterexampleTable).of(r, slices.Concat(r.labels, []string{table.Protocol.Name})); steps != nil {
				text += " The first counterexample is of the kind “" + steps[0].text(table.CounterexampleKind.Name) + "”"
				text += strings.TrimSuffix(", against “"+steps[0].text(table.Property.Name)+"”", ", against “”") + "."
			}
			answer = append(answer, text)
		default:
			answer = append(answer, fmt.Sprintf("%s showed no fault in %s, but the search is incomplete, so that proves nothing.", subject, states))
		}
	}
	return answer
}
