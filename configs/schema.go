package configs

import (
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// schema binds every key of the experiment file to its field. Keys are read in this order,
// so a key that depends on another stands below it.
func schema(e *faults.Experiment) section {
	t, n, c := &e.Topology, &e.Nodes, &e.Campaign
	return section{
		field("name", &e.Name).nullable(),
		field("seed", &e.Seed),
		group("topology",
			field("kind", &t.Kind),
			field("rank", &t.Rank),
			field("radix", &t.Radix).required().only(when("kind", &t.Kind, topology.DeBruijn)),
		),
		group("nodes",
			field("layout", &n.Layout),
			field("vns", &n.VNS).nullable(),
			field("spares", &n.Spares),
			field("virtualize", &n.Virtualize),
			field("inner_links", &n.InnerLinks),
			field("artificial_tunnels", &n.ArtificialTunnels),
			field("tunnel_pairs", &n.TunnelPairs).nullable().
				only(when("artificial_tunnels", &n.ArtificialTunnels, virtualnode.SwitchTunnels, virtualnode.NodeTunnels)),
			custom("backups", backups{&n.Backups}),
			field("replacement", &n.Replacement),
			field("overrides", &n.Overrides),
		),
		group("costs",
			field("link", &e.Costs.Link),
			field("port", &e.Costs.Port),
			field("vns", &e.Costs.VNS),
			field("switch", &e.Costs.Switch),
			field("proc", &e.Costs.Processor),
		),
		group("network",
			field("routing", &e.Network.Routing),
			field("delivery", &e.Network.Delivery),
			field("switching", &e.Network.Switching),
			field("virtual_channels", &e.Network.VirtualChannels),
			field("buffer_flits", &e.Network.BufferFlits),
			field("link_cycles", &e.Network.LinkCycles),
			field("switch_cycles", &e.Network.SwitchCycles),
			field("vns_cycles", &e.Network.VNSCycles),
			field("processor_cycles", &e.Network.ProcessorCycles),
			field("detection_cycles", &e.Network.DetectionCycles),
			field("retry_cycles", &e.Network.RetryCycles),
		),
		group("traffic",
			field("pattern", &e.Traffic.Pattern),
			field("load", &e.Traffic.Load),
			field("packet_flits", &e.Traffic.PacketFlits),
			field("include_self", &e.Traffic.IncludeSelf),
		),
		field("protocols", &e.Protocols),
		group("run",
			field("warmup", &e.Run.Warmup),
			field("cycles", &e.Run.Cycles),
			field("window", &e.Run.Window).nullable(),
			field("settle", &e.Run.Settle),
		),
		field("faults", &e.Script),
		group("campaign",
			field("method", &c.Method),
			field("model", &c.Model),
			field("parts", &c.Parts),
			custom("probability", probability{c}).only(when("model", &c.Model, faults.ByProbability)),
			field("count", &c.Count).required().only(when("model", &c.Model, faults.ByCount)),
			custom("strike", strike{&c.Strike}),
			field("corrupt", &c.Corrupt),
			field("trials", &c.Trials),
		),
		custom(keyCases, topLevelOnly{}),
		custom(keySweep, topLevelOnly{}),
	}
}

// overrideKeys binds an entry of nodes.overrides.
func overrideKeys(o *virtualnode.Override) section {
	return section{
		field("layout", &o.Layout).nullable(),
		field("vns", &o.VNS).nullable(),
		field("spares", &o.Spares).nullable(),
		field("inner_links", &o.InnerLinks).nullable(),
	}
}

// eventKeys binds an item of faults.
func eventKeys(e *faults.Event) section {
	return section{
		field("at", &e.At),
		custom("fail", partNames{&e.Fail}),
		custom("repair", partNames{&e.Repair}),
		custom("corrupt", corruption{e}),
	}
}
