package configs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/configs"
)

func TestAComparisonHasFiveLayoutsAndItsOwnDefaults(t *testing.T) {
	const whole = " true 0 node"
	five := func(rest string) string {
		return strings.Join([]string{"direct", "simple", "switched", "switched-advanced", "hybrid", ""}, rest+";")
	}
	for _, c := range []struct {
		text  string
		flags configs.Flags
		want  string // of each point: the layout, auto backups, nodes with listed ones, and artificial tunnels
	}{
		{"", configs.Flags{}, five(whole)},
		{"nodes: {layout: simple, tunnel_pairs: [[2, -2]]}", configs.Flags{}, five(whole)},
		{"nodes: {backups: none, artificial_tunnels: none}", configs.Flags{}, five(" false 0 none")},
		{"nodes: {backups: {3: [proc/1]}}", configs.Flags{}, five(" false 1 node")},
		{"nodes: {backups: none}", configs.Flags{Set: []string{"nodes.backups=null"}}, five(whole)},
		{"", configs.Flags{Set: []string{"nodes={spares: 1}"}}, five(whole)},
		{"", configs.Flags{Set: []string{"nodes.layout=simple"}}, "simple true 0 node;"},
		{"", configs.Flags{Cases: []string{"Hybrid"}}, "hybrid true 0 node;"},
		{"sweep: {nodes.layout: [hybrid, simple]}", configs.Flags{}, "hybrid true 0 node;simple true 0 node;"},
		{"cases: {a: {nodes: {layout: simple}}, b: {nodes.backups: none}}", configs.Flags{}, "simple true 0 node;hybrid false 0 node;"},
	} {
		c.flags.Compare = true
		text := []byte(c.text)
		// The resolved configuration must give the same designs without the flags.
		for _, flags := range []configs.Flags{c.flags, {Compare: true}} {
			plan, err := configs.Load(configs.Source{Name: "x.yaml", Text: text}, flags, configs.Builtin())
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			for _, p := range plan.Points {
				n := p.Experiment.Nodes
				got += fmt.Sprintf("%s %v %d %s;", n.Layout, n.Backups.Auto, len(n.Backups.Listed), n.ArtificialTunnels)
			}
			if got != c.want {
				t.Errorf("%s with %v gives %s", text, flags, got)
			}
			if text, err = plan.Config(); err != nil {
				t.Fatal(err)
			}
		}
	}
}
