package report

import (
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults/table"
)

const probabilityKey = "campaign.probability"

var (
	byLoad   = []string{"traffic.load"}
	byFaults = []string{probabilityKey, "campaign.count"}
)

// stem turns a column into the name of a file.
func stem(column string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.TrimSuffix(column, "_mean"))
}

// changing plots those of some columns that differ between the points.
func changing(rs rows, prefer []string, columns ...string) (plots []plot) {
	for _, column := range columns {
		if rs.vary(column) {
			plots = append(plots, curves{name: stem(column), rows: rs, y: column, prefer: prefer}.plots()...)
		}
	}
	return plots
}

// traffic plots latency, and also how much arrived if not all did or if the load or the faults are swept.
func traffic(rs rows) (plots []plot) {
	if len(rs.numbers(table.Latency.Mean.Name)) == 0 && rs.sum(table.Accepted.Name) == 0 {
		return nil
	}
	columns, prefer := []string{table.Latency.Mean.Name}, byLoad
	if !slices.ContainsFunc(rs.labels(), beginsWith(byLoad)) {
		prefer = byFaults
	}
	if slices.ContainsFunc(rs.labels(), beginsWith(prefer)) || slices.ContainsFunc(rs, row.overloaded) {
		columns = append(columns, table.Accepted.Name)
	}
	if slices.ContainsFunc(rs, func(r row) bool { return r.number(table.DeliveredShare.Name) < 1 }) {
		columns = append(columns, table.DeliveredShare.Name)
	}
	for _, column := range columns {
		plots = append(plots, curves{name: stem(column), rows: rs, y: column, prefer: prefer, traffic: true}.plots()...)
	}
	return plots
}

func (s *subject) runPlots() []plot {
	summary := s.rows(table.SummaryTable)
	var plots []plot
	if searched := summary.with(table.SaturationLoad.Name); len(searched) > 0 {
		probes := s.rows(table.SaturationTable).where(func(r row) bool { return r.overloaded() || r.text(table.ProbeVerdict.Name) == "sustained" })
		plots = slices.Concat(
			curves{name: "saturation-load", rows: searched, y: table.SaturationLoad.Name}.plots(),
			changing(searched, nil, table.ThroughputBound.Name),
			curves{
				name: "saturation-search", rows: probes, x: table.ProbeLoad.Name, y: table.Latency.Mean.Name, traffic: true, apart: true,
				remark: "Each point is a probe of the search that came to a verdict. The probes differ in length.",
			}.plots())
	} else {
		plots = traffic(summary)
	}
	if len(s.rows(table.RecoveryTable)) > 0 {
		plots = append(plots, changing(summary, nil, table.PerformanceAtEnd.Name)...)
	}
	return slices.Concat(changing(s.rows(table.WorkloadTable), nil, table.CompletionCycles.Name), plots, s.protocolPlots(), s.overTime(), s.recoveryPlots(), s.phasePlots(), s.flowPlots(), s.sizingPlots())
}

func (s *subject) campaignPlots() []plot {
	campaign, lifetime := s.rows(table.CampaignTable), s.rows(table.LifetimeTable)
	var plots []plot
	time := table.TimeHours.Name
	if len(lifetime.with(time)) == 0 {
		time = table.TimeCycles.Name
	}
	overTime := func(y string) {
		plots = append(plots, curves{name: stem(y) + "-over-time", rows: lifetime, x: time, y: y}.plots()...)
	}
	overTime(table.Reliability.Name)
	if outages := s.adopt(unreliability(lifetime, time)); outages.valueAxis(table.FailureProbability.Name).Log && slices.Min(lifetime.numbers(table.Reliability.Name)) > 0.9 {
		plots = append(plots, curves{
			name: "failure-over-time", rows: outages, x: time, y: table.FailureProbability.Name, remark: "It is the chance of an outage so far: 1 less the reliability.",
		}.plots()...)
	}
	if slices.ContainsFunc(lifetime, func(r row) bool { return r.cell(table.Availability.Name) != r.cell(table.Reliability.Name) }) {
		overTime(table.Availability.Name)
	}
	overTime(table.PerformanceMean.Name)

	// A plot of survival suits common failures, and a logarithmic one of failure probability suits rare ones.
	failures := campaign.numbers(table.FailureProbability.Name)
	common := slices.ContainsFunc(failures, func(p float64) bool { return p > 0.1 })
	if common {
		plots = append(plots, curves{name: stem(table.Survival.Name), rows: campaign, y: table.Survival.Name, prefer: byFaults}.plots()...)
	}
	if len(campaign.with(table.Survival.Name)) < len(campaign.with(table.RecoveredShare.Name)) || campaign.sum(table.NoQuorum.Name) > 0 {
		plots = append(plots, curves{name: "recovered-share", rows: campaign, y: table.RecoveredShare.Name, prefer: byFaults}.plots()...)
	}
	risky := campaign.sum(table.FailureProbability.Name) > 0 || len(campaign.with(table.Generated.Name)) == 0
	if risky && (!common || campaign.valueAxis(table.FailureProbability.Name).Log) {
		plots = append(plots, curves{name: "failure-probability", rows: campaign, y: table.FailureProbability.Name, prefer: byFaults}.plots()...)
	}
	if risky {
		plots = append(plots, againstCost("cost-dependability", campaign, table.FailureProbability.Name)...)
	}
	if risky && len(lifetime) == 0 {
		plots = append(plots, changing(campaign, byFaults, table.PerformanceMean.Name)...)
	}
	outages := changing(campaign, nil, table.MTTFHours.Name, table.MTTFCycles.Name, table.UnavailabilityMean.Name, table.OutagesPerHour.Name, table.OutagesPerCycle.Name)
	plots = slices.Concat(plots, outages, traffic(campaign))
	if len(campaign.numbers(table.Latency.Mean.Name)) > 0 {
		plots = append(plots, changing(campaign, byFaults, table.RecoveryCyclesMean.Name, table.WorstRecoveryCyclesMean.Name)...)
	}
	return slices.Concat(s.jobPlots(), s.missionJobPlots(), declinePlots(s.rows(table.DeclineTable)), s.samplePlots(), plots, s.phasePlots(), s.protocolPlots(),
		s.worstPlots(), weakestParts(s.rows(table.ImportanceTable)), s.sizingPlots())
}

// unreliability turns reliability into its complement, which a logarithmic axis can show.
func unreliability(lifetime rows, time string) rows {
	t := table.CampaignTable.New()
	for _, r := range lifetime.where(func(r row) bool { return r.number(time) > 0 }) {
		e := r.estimate(table.Reliability.Name)
		complement := table.FailureProbability.Of(table.Estimate{Value: 1 - e.value, Low: 1 - e.high, High: 1 - e.low})
		t.Add(table.Join(append(r.labelFields(), table.Keep(time, r.cell(time))), complement)...)
	}
	outages := rowsOf(t, nil)
	if len(outages) > 0 {
		outages[0].columns[time] = lifetime.column(time)
	}
	return outages
}

func weakestParts(importance rows) (plots []plot) {
	const top = 12
	var cuts []string
	keys := importance.labels()
	for _, parts := range pick(importance.split(keys...), 2, 2, settingsOf(keys), &cuts) {
		unseen := parts.where(func(r row) bool { return r.estimate(table.FailureShare.Name).unseen() })
		parts = parts.where(func(r row) bool { return r.number(table.FailureShare.Name) > 0 }).sorted(table.FailureShare.Name)
		slices.Reverse(parts)
		if len(parts) == 0 {
			continue
		}
		ch := &chart.Chart{
			Title: "The parts with the largest shares in failures", Heading: parts[0].heading(keys...),
			X: chart.Axis{Label: parts.axisLabel(table.FailureShare.Name), Include: []float64{0}}, Series: []chart.Series{{Shape: chart.Dots}},
		}
		for i, r := range parts[:min(len(parts), top)] {
			e := r.estimate(table.FailureShare.Name)
			ch.Y.Names = append(ch.Y.Names, r.text(table.Part.Name))
			ch.Series[0].Points = append(ch.Series[0].Points, chart.Point{X: e.value, Y: float64(i), Low: e.low, High: e.high})
		}
		remarks := slices.Clone(cuts)
		if len(parts) <= top && unseen != nil { // or the plot would seem to show all that matter
			remarks = append(remarks, "The share of each other part is "+unseen[0].say(table.FailureShare.Name)+".")
		}
		plots = append(plots, captioned("weakest-parts", ch, table.FailureShare.Definition, remarks...))
	}
	return plots
}

func (s *subject) comparePlots() []plot {
	designs := s.rows(table.DesignsTable)
	var swept []plot
	if slices.ContainsFunc(designs.labels(), designs.numeric) || !designs.vary(table.Cost.Name) {
		swept = changing(designs, byFaults, table.FailureProbability.Name)
	}
	performance := designs.perTerminal(table.PerformancePerTerminal.Name, table.PerformanceMean.Name)
	return slices.Concat(s.jobPlots(), swept,
		againstCost("cost-dependability", designs, table.FailureProbability.Name), againstCost("cost-performance", designs, performance),
		againstCost("cost-half-speed", designs, table.HalfSpeedFailure.Name), traffic(designs), changing(designs, nil, table.SaturationThroughput.Name),
		curves{
			name: table.MechanismsTable.Name, rows: s.rows(table.MechanismsTable), x: table.Mechanism.Name, y: table.FailureProbability.Name,
			remark: table.MechanismsTable.Meaning,
		}.plots(),
		againstCost("cost-unavailability", designs, table.UnavailabilityMean.Name), s.rankingPlots(), s.sensitivityPlots(), s.sizingPlots())
}

// rankingPlots shows how the order of the designs depends on their VNS units, if it can.
func (s *subject) rankingPlots() []plot {
	designs, equal, tenth := s.rows(table.DesignsTable), table.AtEqualRate.Failure.Name, table.AtTenthRate.Failure.Name
	var ranking rows // in the order of the other plots
	for _, d := range designs {
		ranking = append(ranking, s.rows(table.RankingTable).of(d, d.labels)...)
	}
	if !slices.ContainsFunc(ranking, func(r row) bool { return r.cell(equal) != r.cell(tenth) }) {
		return nil
	}
	return s.sideBySide(table.RankingTable.Name, ranking, "failure rate of a VNS", table.FailureProbability.Definition, "", equal, tenth)
}

func (s *subject) optimizePlots() []plot {
	plots := slices.Concat(s.fronts("front", table.FailureProbability.Name, -1), s.fronts("front-performance", table.PerformanceMean.Name, 1),
		s.fronts("front-after-fault", table.ThroughputAfterFault.Name, 1))
	if slices.Concat(s.rows(table.FoundTable), s.rows(table.StandardTable)).with(table.MeanDistance.Name).vary(table.MeanDistance.Name) {
		plots = append(plots, s.fronts("front-distance", table.MeanDistance.Name, -1)...)
	}
	return plots
}

// sizingPlots shows how far machines of about one size differ in what their links could carry.
func (s *subject) sizingPlots() []plot {
	return changing(s.rows(table.SizingTable), nil, table.UniformBound.Name)
}

func (s *subject) inspectPlots() []plot {
	figures := []string{table.Cost.Name, table.MeanDistance.Name, table.Diameter.Name, table.PerformanceAtEnd.Name}
	if slices.ContainsFunc(s.rows(table.MachineTable), terminalsDiffer) {
		figures = slices.Insert(figures, 1, table.TerminalDistance.Name)
	}
	if len(s.rows(table.DamageTable)) > 0 {
		figures = append(figures, table.MeanDistanceDamaged.Name, table.DiameterDamaged.Name)
	}
	return append(changing(s.rows(table.MachineTable), nil, append(figures, table.Bisection.Name)...), s.sizingPlots()...)
}

func (s *subject) routePlots() []plot {
	return changing(s.rows(table.JourneyTable), nil, table.RouteLatency.Name)
}
func (s *subject) verifyPlots() []plot {
	return changing(s.rows(table.VerifyTable).onePerPoint(), nil, table.States.Name)
}

// onePerPoint returns the rows if their labels tell them apart.
func (rs rows) onePerPoint() rows {
	if len(rs.split(rs.labels()...)) < len(rs) {
		return nil
	}
	return rs
}

// protocols returns the tables of protocols, which are those that count violations beside the main one.
func (s *subject) protocols() table.Set {
	return slices.DeleteFunc(s.Printed(), func(t *table.Table) bool {
		return t.Name == table.CampaignTable.Name || t.Index(table.Violations.Name) < 0
	})
}

// figuresOf lists the numbers of a protocol that the terminal shows, measures before plain counts.
func (s *subject) figuresOf(t *table.Table) []string {
	bookkeeping := []string{table.ProtocolTrials.Name, table.Violations.Name, "stabilized"}
	for _, verdict := range table.VerdictTrials {
		bookkeeping = append(bookkeeping, verdict.Name)
	}
	rs := s.named(t.Name)
	var shown, others []string
	for _, c := range render.Readables(t) {
		switch {
		case c.Label || slices.Contains(bookkeeping, c.Name) || !rs.numeric(c.Name):
		case c.Main && rs.column(c.Name).Unit != "":
			shown = append(shown, c.Name)
		case c.Main:
			others = append(others, c.Name)
		}
	}
	return append(shown, others...)
}

// protocolPlots plots the first few figures of each protocol that change, and any violations.
func (s *subject) protocolPlots() (plots []plot) {
	const most = 8
	for _, t := range s.protocols() {
		rs := s.named(t.Name).onePerPoint()
		columns := slices.DeleteFunc(slices.Insert(s.figuresOf(t), 0, table.Violations.Name), func(column string) bool { return !rs.with(column).vary(column) })
		for _, column := range columns[:min(len(columns), most)] {
			for _, p := range (curves{name: stem(t.Name + "-" + column), rows: rs, y: column}).plots() {
				p.caption = t.Name + ": " + p.caption
				plots = append(plots, p)
			}
		}
	}
	return plots
}
