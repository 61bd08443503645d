package configs

import (
	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults"
)

// Shared returns the value of a dotted key as text, if all points read the key and agree on it.
func (p *Plan) Shared(dotted string) (text string, ok bool) {
	var e faults.Experiment
	k, _, _ := schema(&e).lookUp(tree.ParsePath(dotted))
	for _, point := range p.Points {
		if e = point.Experiment; k == nil || !k.condition.holds() {
			return "", false
		}
		value := k.value.write().String()
		if ok && value != text {
			return "", false
		}
		text, ok = value, true
	}
	return text, ok
}
