package configs

import (
	"slices"
	"strings"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/notation"
)

func campaignKeys(c *faults.Campaign) section {
	sampled := unless("model", &c.Model, models(enumerated)...)
	return slices.Concat(section{
		field("method", &c.Method, "`emulate` runs cycle by cycle; `structural` decides only which nodes are served"),
		field("model", &c.Model, "how the parts that fail in a trial are chosen; see [campaigns.md](campaigns.md)"),
		field("parts", &c.Parts, "the kinds that can fail; `switch-link` and `node-link` are the two halves of `link`"),
	}, lifetimeKeys(c), section{
		custom("probability", probability{c}, "per part and trial; or per kind, as `{switch: 0.01, link: 0.001}`, where the other kinds never fail").
			within(0, 1).only(whenModel(c, independent)),
		field("per_port", &c.PerPort, "a device with n ports has 1 + n × `per_port` times its kind's chance or rate of failure").
			within(0, faults.MaxPerPort).only(unless("model", &c.Model, models(fixedCount)...)),
		field("count", &c.Count, "parts that fail in each trial").required().only(whenModel(c, fixedCount)),
		custom("groups", groups{c}, "parts that fail together, by name: `{board: {parts: [node/1, switch/00], probability: 0.001}}`"),
		field("min_speed", &c.MinSpeed, "the least share of its demand, one P for each of its switches, that every node must get for the machine to survive").within(0, 1),
		field("distances", &c.Distances, "measure the [distances](dependability.md#decline) that each trial leaves, which is far slower than a structural trial"),
		custom("strike", strike{&c.Strike}, "the cycle of an emulated trial's faults; `auto` strikes while the workload or the protocols run, "+
			"and `during` at random in the first half of the measured run"),
		field("corrupt", &c.Corrupt, "the chance per node and emulated trial that its protocol state is scrambled").within(0, 1),
		custom("precision", neverZero{nullable{bindTo(&c.Precision).(bound)}, "a relative error above 0, such as 0.1"},
			"in place of `trials`: the relative error of `failure_probability` at which to stop, such as 0.1; with repair, also of unavailability and outage rate").only(sampled),
		field("trials", &c.Trials, "trials for each point").within(1, faults.MaxTrials).only(sampled),
		field("max_trials", &c.MaxTrials, "the most trials that a `precision` may take; the default depends on the method").
			nullable().within(0, faults.MaxTrials).only(sampled, with("precision", &c.Precision)),
	})
}

// A key of a campaign applies under the fault models that have some trait.
func independent(t faults.ModelTraits) bool { return t.Independent }
func fixedCount(t faults.ModelTraits) bool  { return t.FixedCount }
func enumerated(t faults.ModelTraits) bool  { return t.Enumerated }
func timed(t faults.ModelTraits) bool       { return t.Timed }

func models(trait func(faults.ModelTraits) bool) []faults.Model {
	return lists.Filter(faults.Model("").Choices(), func(m faults.Model) bool { return trait(m.Traits()) })
}

func whenModel(c *faults.Campaign, trait func(faults.ModelTraits) bool) condition {
	return when("model", &c.Model, models(trait)...)
}

// groups is a map from a name to a group. A name is text, whatever it looks like.
type groups struct{ *faults.Campaign }

func (g groups) keys(group *faults.Group) section {
	return append(section{
		custom("parts", partNames{&group.Parts}, "the group's parts").required(),
		field("probability", &group.Probability, "the chance that they all fail").required().only(whenModel(g.Campaign, independent)),
	}, lawKeys(g.Campaign, &group.Life)...)
}

func (g groups) read(r *reader, name string, n *tree.Node) error {
	const example = "{parts: [node/1, switch/00], probability: 0.001}"
	if n.Kind != tree.Map && n.Kind != tree.Null {
		return mistake(name, n, n.Mismatch("a map of names, as {board: "+example+"}"))
	}
	g.Groups = make([]faults.Group, len(n.Entries))
	for i, e := range n.Entries {
		g.Groups[i].Name = e.Key.Text
		key := join(name, notation.Shorten(e.Key.Text))
		if e.Value.Kind != tree.Map {
			return mistake(key, e.Value, e.Value.Mismatch("a map, as "+example))
		}
		if err := g.keys(&g.Groups[i]).read(r, key, e.Value); err != nil {
			return err
		}
	}
	// The order in the file must not reach the result.
	slices.SortFunc(g.Groups, func(a, b faults.Group) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

func (g groups) write() *tree.Node {
	n := &tree.Node{Kind: tree.Map}
	for i := range g.Groups {
		n.Add(g.Groups[i].Name, g.keys(&g.Groups[i]).giveAll().write())
	}
	return n
}

// neverZero refuses 0, which in the field stands for null.
type neverZero struct {
	nullable
	expected string
}

func (p neverZero) read(r *reader, name string, n *tree.Node) error {
	if err := p.nullable.read(r, name, n); err != nil || n.Kind == tree.Null || !p.IsZero() {
		return err
	}
	return mistake(name, n, n.Mismatch(p.expected))
}
