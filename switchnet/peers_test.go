//go:build unix

package switchnet_test

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/topology"
)

var (
	booksim = flag.String("booksim", "", "path of a BookSim 2 binary to time beside the engine")
	cnsim   = flag.String("cnsim", "", "path of a CNSim binary to time beside the engine")
)

func writeFile(b *testing.B, name, text string) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// figure returns the number after the last mention of a label.
func figure(b *testing.B, output, label string) float64 {
	b.Helper()
	found := regexp.MustCompile(label+`\s*([0-9.e+-]+)`).FindAllStringSubmatch(output, -1)
	if found == nil {
		b.Fatalf("no %q in:\n%s", label, output[max(0, len(output)-1000):])
	}
	v, err := strconv.ParseFloat(found[len(found)-1][1], 64)
	if err != nil {
		b.Fatal(err)
	}
	return v
}

// timeBookSim returns user CPU nanoseconds per flit-hop, as the difference of two runs to leave out set-up.
func timeBookSim(b *testing.B, w workload, g *topology.Graph) float64 {
	b.Helper()
	network := fmt.Sprintf("topology = mesh; k = %d; n = 2; routing_function = dor;", w.side)
	if w.side == 0 {
		var list strings.Builder
		for v := range g.Order() {
			fmt.Fprintf(&list, "router %d node %d", v, v)
			for _, to := range g.Neighbours(v) {
				fmt.Fprintf(&list, " router %d", to)
			}
			list.WriteString("\n")
		}
		network = fmt.Sprintf("topology = anynet; network_file = %s; routing_function = min;", writeFile(b, "graph", list.String()))
	}
	distances, err := g.Distances()
	if err != nil {
		b.Fatal(err)
	}
	routers := 1 + float64(distances.Sum)/float64(g.Order()*g.Order()) // its nodes send to themselves too
	run := func(cycles int) (seconds, flitHops float64) {
		cmd := exec.Command(*booksim, writeFile(b, "config", fmt.Sprintf(`%s
num_vcs = 4; vc_buf_size = 8; traffic = uniform; packet_size = %d; injection_rate = %g; injection_rate_uses_flits = 1;
sim_type = throughput; warmup_periods = 0; max_samples = 1; sample_period = %d;`, network, w.flits, w.load, cycles)))
		out, _ := cmd.Output() // the exit status tells only whether its figures converged
		if cmd.ProcessState == nil {
			b.Fatalf("cannot run %s", *booksim)
		}
		flits := figure(b, string(out), "Injected flit rate average =") * float64(g.Order()*cycles)
		return cmd.ProcessState.UserTime().Seconds(), flits * routers
	}
	short, few := run(150)
	long, many := run(150 + int(5e4/w.load)/g.Order())
	return 1e9 * (long - short) / (many - few)
}

// timeCNSim returns nanoseconds per flit-hop in CNSim's fastest mode, by its own clock, at the first
// load of its sweep. It returns 0 for a network that the binary lacks: as published it has meshes only.
func timeCNSim(b *testing.B, w workload, g *topology.Graph) float64 {
	b.Helper()
	kind, scale := "SingleChipMesh", w.side
	if w.side == 0 {
		kind, scale = "DeBruijn", w.graph.Rank
	}
	cmd := exec.Command(*cnsim, writeFile(b, "config.ini", fmt.Sprintf(`[Network]
topology = %s
scale = %d
buffer_size = 8
vc_number = 4
router_stages = OneStage
processing_time = 0
[Workload]
packet_length = %d
[Simulation]
injection_increment = %g
simulation_time = %d
threads = 1
[Files]
output_file = /dev/null
log_file = /dev/null
`, kind, scale, w.flits, w.load, int(8e4*float64(w.flits)/w.load)/g.Order())))
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	out := ""
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		if out += lines.Text() + "\n"; strings.HasPrefix(lines.Text(), "Internal Hops") {
			routers := figure(b, out, "Internal Hops:") + 1
			return 1e9 * figure(b, out, "Time elapsed:") / (figure(b, out, "Arrived:") * routers * float64(w.flits))
		}
	}
	return 0
}
