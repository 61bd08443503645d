package faults

import (
	"slices"

	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/virtualnode"
)

// Assumption is a key that decides how often parts fail.
type Assumption struct {
	Key         string
	Value, Most float64 // a mean life is in hours
	// Life marks a mean life, which cannot be 0.
	Life bool
	// With returns the campaign with another value.
	With func(float64) *Campaign
}

// Assumptions lists those of a campaign under ByProbability: the chance of all kinds if they have the same, that of
// each kind that fails, and PerPort. If the chances stand for lifetimes, it lists the mean lives in their place.
func (c Campaign) Assumptions() (all []Assumption) {
	key, most, value := "campaign.probability", 1.0, func(class virtualnode.Class) float64 { return c.Chance(class, 0) }
	if c.worn != nil {
		key, most, value = "campaign.mttf", maxSpan, func(class virtualnode.Class) float64 { return c.worn.laws[class].MTTF }
	}
	add := func(key string, classes []virtualnode.Class) {
		classes = lists.Filter(classes, func(class virtualnode.Class) bool { return value(class) > 0 })
		if len(classes) == 0 || slices.ContainsFunc(classes, func(class virtualnode.Class) bool { return value(class) != value(classes[0]) }) {
			return
		}
		all = append(all, Assumption{key, value(classes[0]), most, c.worn != nil, func(v float64) *Campaign { return c.withFailure(classes, v) }})
	}
	add(key, allClasses())
	needless := []PartKind{Links}
	if value(virtualnode.SwitchLinkClass) == value(virtualnode.NodeLinkClass) {
		needless = []PartKind{SwitchLinks, NodeLinks}
	}
	for _, kind := range PartKinds() {
		if !slices.Contains(needless, kind) {
			add(key+"."+string(kind), kind.classes())
		}
	}
	return append(all, Assumption{Key: perPortKey, Value: c.PerPort, Most: MaxPerPort, With: func(v float64) *Campaign {
		changed := c
		changed.PerPort = v
		return &changed
	}})
}

func allClasses() (all []virtualnode.Class) {
	for class := range virtualnode.Class(virtualnode.Classes) {
		all = append(all, class)
	}
	return all
}

// withFailure gives some classes another chance, or another mean life if their chances stand for lifetimes.
func (c Campaign) withFailure(classes []virtualnode.Class, value float64) *Campaign {
	chances := map[PartKind]float64{}
	for _, class := range allClasses() {
		chances[PartKind(class.String())] = c.Chance(class, 0)
	}
	if c.worn != nil {
		c.worn = new(*c.worn)
	}
	for _, class := range classes {
		chance := value
		if c.worn != nil {
			c.worn.laws[class].MTTF = value
			chance = c.worn.laws[class].DownAt(c.worn.at)
		}
		chances[PartKind(class.String())] = chance
	}
	c.ProbabilityByKind = chances
	return &c
}

// Steady reports whether the failure probability of Untimed is the unavailability of nearly all of a mission.
// That needs exponential lives, and repairs that are short and never wait.
func (p *Plan) Steady() bool {
	const repairs = 100 // that fit into the mission
	m := p.LifeModel()
	return !m.WaitsOrAges() && !slices.ContainsFunc(m.Components, func(c lifetime.Component) bool { return !c.Law.Repaired() || repairs*c.Law.MTTR > m.Mission })
}
