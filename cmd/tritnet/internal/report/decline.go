package report

import (
	"slices"

	"github.com/tritnet/tritnet/faults/table"
)

// leastCovered is the share of the pairs or packets below which a figure of the rest gets a hollow marker.
const leastCovered = 0.95

// declineAnswer gives only the figures that a loss of nodes or pairs cannot improve.
func declineAnswer(decline rows) []string {
	return []string{decline.extent(table.LosslessThroughput.Name), decline.extent(table.Efficiency.Name)}
}

// declinePlots draws each figure of decline against the share of failed parts. A probability is that share already.
func declinePlots(decline rows) (plots []plot) {
	base := curves{rows: decline, prefer: byFaults}
	if slices.Contains(decline.labels(), "campaign.count") {
		base.x, base.instead = table.FailedShare.Name, "campaign.count"
	}
	add := func(y, covers, remark string) {
		c := base
		c.name, c.y, c.covers, c.remark = "decline-"+stem(y), y, covers, remark
		if decline.vary(y) {
			plots = append(plots, c.plots()...)
		}
	}
	add(table.LosslessThroughput.Name, "", "A trial that does not survive, or loses packets, counts as 0.")
	add(table.ThroughputMean.Name, table.DeliveredAtLimit.Name, "It counts only the packets that arrive, and the loss of a bottleneck can raise it.")
	add(table.Efficiency.Name, "", "It is the mean of 1/distance over all pairs of switches with terminals, with 0 for those without a path.")
	add(table.ConnectedShare.Name, "", "")
	for _, y := range []string{table.DiameterMean.Name, table.DistanceMean.Name, table.Stretch.Name} {
		add(y, table.ConnectedShare.Name, "It covers only the connected pairs, so it can fall as the machine comes apart.")
	}
	return plots
}
