package table

// The columns of the tables decline and samples.
var (
	DeclineTrials  = Trials.again("that were measured", Hidden.in(DeclineTable))
	FailedShare    = number("failed_share", UnitShare, "of the parts that can fail at random", short("failed"), title("failed parts"), Main.in(DeclineTable))
	ConnectedShare = estimate("connected_share", UnitShare, "of the pairs, those that still have a path", short("connected"), title("connected pairs"), Main.in(DeclineTable))
	Efficiency     = estimate("efficiency", "1/hops", "the mean of 1 / the fewest hops over all pairs, with 0 for those without a path; it counts any tunnel that the routing may take, so no fault can raise it", Main.in(DeclineTable))
	DiameterMean   = estimate("diameter_mean", UnitHops, "of the connected pairs alone, so they can fall as the machine comes apart", short("diameter"), Main.in(DeclineTable))
	DistanceMean   = estimate(MeanDistance.Name, UnitHops, DiameterMean.Meaning, short("distance"), Main.in(DeclineTable))
	Stretch        = estimate("stretch", "ratio", "the hops of the connected pairs, over those of the same pairs in the healthy machine", Main.in(DeclineTable))

	ThroughputMean = estimate(SaturationThroughput.Name, UnitLoad, "what arrives at each trial's saturation load; the loss of a bottleneck can raise it",
		short("sat rate"), title(SaturationThroughput.Title), Main.in(DeclineTable))
	DeliveredAtLimit   = DeliveredShare.again("of the packets at that load", Main.in(DeclineTable))
	LosslessThroughput = estimate("lossless_throughput", UnitLoad, "as `saturation_throughput`, with 0 for a trial that does not survive or loses packets",
		short("lossless"), Main.in(DeclineTable))

	SampleTrial       = Trial.again(Trial.Meaning, Main.in(SamplesTable))
	SampleSurvives    = yesNo("survives", "on paper", Main.in(SamplesTable))
	SampleFailedShare = FailedShare.again(asInDecline, Main.in(SamplesTable))
	SampleConnected   = ConnectedShare.plain(asInDecline, Main.in(SamplesTable))
	SampleEfficiency  = Efficiency.plain(asInDecline, Main.in(SamplesTable))
	SampleDiameter    = whole(Diameter.Name, UnitHops, asInDecline, Main.in(SamplesTable))
	SampleDistance    = DistanceMean.plain(asInDecline, Main.in(SamplesTable))
	SampleStretch     = Stretch.plain(asInDecline, Main.in(SamplesTable))
	SampleThroughput  = ThroughputMean.again("with the search's bounds", searched, Main.in(SamplesTable))
	SampleDelivered   = DeliveredAtLimit.plain(asInDecline, Main.in(SamplesTable))
	SampleLossless    = LosslessThroughput.plain(asInDecline, Main.in(SamplesTable))
)

const asInDecline = "as in `decline`"
