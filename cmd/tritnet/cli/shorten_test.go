package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/cli"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults"
)

func long() bool { return os.Getenv("TRITNET_LONG") != "" }

// TestMain makes the test's program be tritnet when a shell calls it by that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "tritnet" {
		m.Run()
		return
	}
	args := os.Args[1:]
	if len(args) > 0 && args[0] == "submit" { // a test never sends jobs to the user's cluster
		args = append(args, "--dry-run")
	}
	if !long() {
		args = shorten(args)
	}
	os.Exit(cli.Main(configs.Builtin(), args, os.Stdout, os.Stderr))
}

// shorten adds flags that make a command quick. It first loads the experiment as written, and leaves one with a mistake to fail.
func shorten(args []string) []string {
	if len(args) < 2 || !slices.Contains([]string{"run", "campaign", "compare", "optimize"}, args[0]) || slices.Contains(args, "--help") {
		return args
	}
	plan, err := load(args)
	if err != nil {
		return args
	}
	example, _ := configs.FindExample(args[1])
	isExample := example.Command == "tritnet "+strings.Join(args, " ")
	command, first, last := args[0], plan.Points[0], plan.Points[len(plan.Points)-1]
	e, searches := first.Experiment, command == "compare" || command == "optimize"
	set := func(key string, value any) { args = append(args, "--set", fmt.Sprint(key, "=", value)) }
	for i, label := range first.Labels { // the first of a sweep is the smallest
		switch {
		case label.Name == "case" && (command == "optimize" || e.FindSaturation) && !slices.Contains(args, "--case"):
			args = append(args, "--case", label.Value.String())
		case label.Name == "case" || label == last.Labels[i] || e.Sizing.Wanted():
		case searches || command == "campaign" && e.FindSaturation || slices.Contains([]string{"topology.rank", "topology.size", "run.cycles"}, label.Name):
			set(label.Name, label.Value)
		}
	}
	switch {
	case e.FindSaturation:
		set("topology", "{kind: mesh, size: [2, 2]}")
	case command == "run" && len(e.Script)+len(e.Protocols) == 0 && !isExample: // an example must print no note on its length
		set("run.cycles", 500)
	case command == "run" || slices.Contains(args, "--replay") || e.Campaign.Model.Traits().Enumerated:
	case searches:
		set("campaign.trials", 256)
		set("campaign.precision", 0.5)
		set("traffic.load", 0) // which skips the search for each design's saturation load
	case e.Campaign.Precision > 0:
		set("campaign.precision", 0.5)
	case e.Campaign.Method == faults.Emulate:
		set("campaign.trials", 2)
	default:
		set("campaign.trials", 256)
	}
	if command == "compare" && e.Topology.Rank > 2 && len(e.Script) == 0 && !e.Sizing.Wanted() { // a script names the parts of its rank
		set("topology.rank", 2)
	}
	if command == "optimize" {
		set("optimize.designs", 1)
		args = append(args, "--effort", "0.001")
	}
	return args
}

func load(args []string) (plan *configs.Plan, err error) {
	flags := configs.Flags{Compare: args[0] == "compare", Optimize: args[0] == "optimize"}
	lists := map[string]*[]string{"--set": &flags.Set, "--sweep": &flags.Sweep, "--case": &flags.Cases}
	for i, arg := range args[:len(args)-1] {
		if list, ok := lists[arg]; ok {
			*list = append(*list, args[i+1])
		}
	}
	var source configs.Source
	if !strings.HasPrefix(args[1], "-") {
		if source, err = configs.Open(args[1]); err != nil {
			return nil, err
		}
	}
	return configs.Load(source, flags, configs.Builtin())
}
