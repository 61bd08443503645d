package switchnet

import "github.com/tritnet/tritnet/internal/recovery"

// Mutants break the recovery, each in one way. They may be applied again and again in a run, and spoil the network for good.
var Mutants = map[string]func(*Network){
	"no wait for leases":       func(n *Network) { n.needControl().machine.Env = impatient{n.control} },
	"leases without end":       func(n *Network) { n.needControl().machine.Env = endless{n.control} },
	"a switch keeps its table": func(n *Network) { n.needControl().machine.Env = forgetful{n.control} },
	"no new roles":             func(n *Network) { n.needControl().machine.Env = uncommitted{n.control} },
	"only two switches vote":   func(n *Network) { n.needControl().machine.Wiring.Voters = 2 },
	"no escape routes":         func(n *Network) { n.SetEscapeTimeout(Never) },
	"parked for ever":          func(n *Network) { clear(n.parked) },
	"a needless resend": func(n *Network) {
		for _, p := range n.packets {
			if p.state&(unused|dropped) == 0 && !p.message && p.serial%64 == 0 && p.tries == 0 && n.now < n.end {
				n.tally.Traffic.Generated++ // so that the ledger does not give it away
				n.retryLater(retry{transfer: p.transfer(), cause: noIncident}, refused, 0)
			}
		}
	},
}

type impatient struct{ *control }

func (m impatient) Set(d int32, t recovery.Timer, cycles int64) {
	if t == recovery.RoutesTimer {
		cycles = m.machine.Timing.Routes
	}
	m.control.Set(d, t, cycles)
}

type endless struct{ *control }

func (endless) Suspend(int32) {}

type forgetful struct{ *control }

func (m forgetful) Install(d int32, v *recovery.View) {
	if d != 1 || !v.Quorate || m.n.lacksRoutes(Device(d)) {
		m.control.Install(d, v)
	}
}

type uncommitted struct{ *control }

func (uncommitted) Commit(int32, *recovery.View) {}
