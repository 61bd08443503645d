package study

import (
	"fmt"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func blindness(p *faults.Plan) string {
	return fmt.Sprintf("%s does not route around failed switches and links, so survival cannot be judged from the parts that are left", p.Network.Routing)
}

// refuseBlind returns an error if the routing is blind to the campaign's faults. The remedy is one beside those that always help.
func refuseBlind(p *faults.Plan, remedy string) error {
	if !p.Blind() {
		return nil
	}
	return topology.Refuse("network.routing", "%s; use tunnel or no-tunnel, let only proc, vns and node-link parts fail, or %s", blindness(p), remedy)
}

const emulateInstead = "read recovered_share from a campaign with `method: emulate`"

// checkBlindRouting refuses a campaign under a blind routing if it asks for nothing else than survival, or for what follows from it.
func (o Options) checkBlindRouting(p *faults.Plan) error {
	switch c := &p.Campaign; {
	case c.Model.Traits().Searched:
		return refuseBlind(p, "use `model: count` and "+emulateInstead)
	case c.Method == faults.Structural:
		return refuseBlind(p, emulateInstead)
	case c.Precision > 0:
		return refuseBlind(p, "set campaign.trials in place of campaign.precision and read recovered_share")
	case o.asked(table.LifetimeTable), o.asked(table.FatalSetsTable), o.asked(table.ImportanceTable):
		return refuseBlind(p, "read recovered_share in the table campaign")
	}
	return nil
}

func blindNote(p *faults.Plan, instead string) virtualnode.Note {
	return virtualnode.Note{Key: "network.routing", Text: blindness(p) + ", and is left out; " + instead}
}

// withoutSurvival empties the columns of an emulated campaign that follow from service.
func withoutSurvival(p *faults.Plan, columns table.Fields) table.Fields {
	for _, f := range table.Join(dependability{}.fields(p), firstFailureFields(0, 0)) {
		if f.Name != table.Cost.Name && f.Name != table.Trials.Name {
			columns[columns.Index(f.Name)] = table.Keep(f.Name, table.Null())
		}
	}
	return columns
}

// survivesField is null where every node is served, but the routing may not join them.
func survivesField(p *faults.Plan, s virtualnode.Service) table.Fields {
	return table.Survives.Of(s.Survives).If(!s.Survives || !p.BlindTo(s.View().Failed.List()))
}
