package faults

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tritnet/tritnet/faults/cuts"
	"github.com/tritnet/tritnet/switchnet"
)

// A search is quick, so that nobody waits for it, unless the user has asked for its result.
const (
	quickSearch    cuts.Effort = 2e6
	thoroughSearch cuts.Effort = 5e8
	quickCauses                = 100_000 // beyond these, even preparing takes too long
)

func searchEffort(thorough bool) cuts.Effort {
	if thorough {
		return thoroughSearch
	}
	return quickSearch
}

// SmallestFatalSets searches among the causes that can happen, with the script's faults as given.
// It takes a fraction of a second at most or, if thorough, about a quarter of a minute.
func (p *Plan) SmallestFatalSets(ctx context.Context, thorough bool) cuts.Fatal {
	if !thorough && p.Causes() > quickCauses {
		return cuts.Fatal{}
	}
	return cuts.Smallest(ctx, p.System(), searchEffort(thorough))
}

// FatalSetsKey is equal for plans that have the same machine and the same fatal sets.
func (p *Plan) FatalSetsKey() string {
	s := p.fixedSystem()
	key := fmt.Appendf(nil, "%p %v %v %v", s.Machine, s.Tunnels, s.Failed, s.Groups)
	for _, span := range p.spans() {
		key = fmt.Append(key, span.to, span.probability > 0)
	}
	return string(key)
}

// NodeCuts is cuts.NodeCuts under the plan's routing, with an effort that grows with the machine.
func (p *Plan) NodeCuts(ctx context.Context, thorough bool) []int {
	return cuts.NodeCuts(ctx, p.Machine, p.Network.Routing.TakesTunnels(), searchEffort(thorough)+cuts.Effort(4*p.Causes()))
}

var plainName = regexp.MustCompile(`^[\w/~()+.-]+$`)

// Scenario returns a value for --set that replaces the script: from cycle 0, the parts of some
// causes are failed, and those that the script leaves so.
func (p *Plan) Scenario(causes []cuts.Cause) string {
	system := p.fixedSystem()
	parts := system.Failed
	for _, c := range causes {
		parts = append(parts, system.Parts(c)...)
	}
	if len(parts) == 0 {
		return "faults=[]"
	}
	slices.Sort(parts)
	var names []string
	for _, part := range slices.Compact(parts) {
		names = append(names, p.yamlName(part))
	}
	return "faults=[{fail: [" + strings.Join(names, ", ") + "]}]"
}

// yamlName quotes the names that a topology file may give, and leaves no quote that would end a shell's.
func (p *Plan) yamlName(part switchnet.Part) string {
	name := p.Machine.Name(part)
	if plainName.MatchString(name) {
		return name
	}
	return strings.ReplaceAll(strconv.Quote(name), "'", `\x27`)
}
