package render

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
)

// headings holds those that neither a column's title nor the words of its name would give. An axis has a context that a heading lacks.
var headings = map[string]string{
	"switch_degree_max": "switch degree", "vns_degree_max": "VNS degree", "proc_degree_max": "processor degree", "vns": "VNS",
	"vns_degree": "VNS degree within the node", "vns_min": "fewest VNS units", "proc_switch_links": "processor-switch links", "proc_vns_links": "processor-VNS links", "vns_switch_links": "VNS-switch links",
	"degree_max": "maximum degree", "performance_healthy": "healthy performance", "min_speed": "minimum speed",
	"chosen": "parameters", "miss": "deviation from target size", "uniform_bound": "bound on uniform throughput",
	"delivered_share": "share of packets delivered", "failed_share": "share of parts failed", "connected_share": "share of pairs connected",
	"at": "time of event", "fail": "failed parts", "repair": "repaired parts", "detected_cycles": "time to detect", "rerouted_cycles": "time to reroute",
	"rerouted_cycles_mean": "mean time to reroute", "cycles_run": "length of run", "cycles_mean": "mean length", "cycles": "length",
	"mission_hours": "mission", "mttf_trials": "trials with a time to failure", "smallest_fatal_set_count": "number of smallest fatal sets",
	"pareto": "Pareto-optimal", "place_p90": "place by 90th percentile",
	"place_equal": "place, VNS = switch", "pareto_equal": "Pareto-optimal, VNS = switch", "failure_probability_equal": "failure probability, VNS = switch",
	"place_tenth": "place, VNS = switch/10", "pareto_tenth": "Pareto-optimal, VNS = switch/10", "failure_probability_tenth": "failure probability, VNS = switch/10",
	"campaign.probability": "fault probability", "traffic.pattern": "pattern",
}

// qualifiers turn the end of a column's name into the words that go before the rest.
var qualifiers = [][2]string{
	{"_damaged", "damaged "}, {"_mean", "mean "}, {"_max", "maximum "}, {"_min", "minimum "},
	{"_p50", "median "}, {"_p90", "90th percentile of "}, {"_p95", "95th percentile of "}, {"_p99", "99th percentile of "},
}

var vnsWord = regexp.MustCompile(`\bvns\b`)

// plainUnits need no mention in a heading, since they count things or the cells show them.
var plainUnits = []table.Unit{
	"", "ratio", table.UnitCost, table.UnitLinks, table.UnitNodes, table.UnitP, table.UnitParts, table.UnitProbability, table.UnitShare, table.UnitTrials,
}

// paperHeading names a column or key for a reader who has not seen the program. The unit may be empty.
func paperHeading(d table.Definition) (words string, unit table.Unit) {
	words = headings[d.Name]
	if d == table.Unstruck.Definition {
		words = "healthy completion time"
	}
	words = vnsWord.ReplaceAllString(cmp.Or(words, qualified(d)), "VNS")
	if slices.Contains(plainUnits, d.Unit) || strings.Contains(words, string(d.Unit)) || d.Name == "topology.rank" {
		return words, ""
	}
	return words, d.Unit
}

func qualified(d table.Definition) string {
	for _, q := range qualifiers {
		if rest, ok := strings.CutSuffix(d.Name, q[0]); ok && d.Title == "" {
			d.Name = rest
			return q[1] + qualified(d)
		}
	}
	return Noun(d)
}
