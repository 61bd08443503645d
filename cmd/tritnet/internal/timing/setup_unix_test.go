//go:build unix

package timing

import (
	"bufio"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var cnsim = flag.String("cnsim", "", "path of a CNSim binary to time beside a whole run")

// cpuSeconds runs the program on one core.
func cpuSeconds(b *testing.B, program, command string, settings ...string) float64 {
	b.Helper()
	c := exec.Command(program, command, "--workers", "1")
	for _, s := range settings {
		c.Args = append(c.Args, "--set", s)
	}
	c.Env = append(os.Environ(), "GOMAXPROCS=1")
	if out, err := c.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return (c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Seconds()
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func writeFile(b *testing.B, name, text string) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// shuffledTorus lists the links of a torus whose switches have random numbers.
func shuffledTorus(side int) string {
	var links strings.Builder
	numbers := rand.New(rand.NewPCG(1, 1)).Perm(side * side)
	for v, number := range numbers {
		fmt.Fprintln(&links, number, numbers[v-v%side+(v+1)%side])
		fmt.Fprintln(&links, number, numbers[(v+side)%len(numbers)])
	}
	return links.String()
}

// BenchmarkSetUp reports what ten times the switches cost: with no traffic, with 2,000 packets, and in a trial with one fault.
func BenchmarkSetUp(b *testing.B) {
	program := buildProgram(b)
	side := func(switches int) int { return int(math.Round(math.Sqrt(float64(switches)))) }
	for _, family := range []struct {
		name     string
		topology func(switches int) string
	}{
		{"ring", func(n int) string { return fmt.Sprintf("kind: ring, size: %d", n) }},
		{"torus", func(n int) string { return fmt.Sprintf("kind: torus, size: [%d, %[1]d]", side(n)) }},
		{"mesh", func(n int) string { return fmt.Sprintf("kind: mesh, size: [%d, %[1]d]", side(n)) }},
		{"file", func(n int) string {
			return fmt.Sprintf("kind: file, path: %q", writeFile(b, "torus.edges", shuffledTorus(side(n))))
		}},
		{"random-regular", func(n int) string { return fmt.Sprintf("kind: random-regular, degree: 6, switches: %d", n) }},
	} {
		for _, work := range []string{"idle", "light", "fault"} {
			b.Run(family.name+"/"+work, func(b *testing.B) {
				seconds := map[int][]float64{}
				for b.Loop() {
					for n := 100; n <= 100_000; n *= 10 {
						command, settings := "run", []string{"topology={" + family.topology(n) + "}", "traffic.load=0"}
						switch work {
						case "light":
							settings = append(settings[:1], fmt.Sprint("traffic.load=", 10/float64(n)), "run.warmup=0", "run.cycles=1000")
						case "fault":
							command, settings = "campaign", append(settings, "campaign={model: count, count: 1, trials: 1}")
						}
						seconds[n] = append(seconds[n], cpuSeconds(b, program, command, settings...))
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(seconds[10_000]), "s-at-10000")
				for n := 1000; n <= 100_000; n *= 10 {
					b.ReportMetric(median(seconds[n])/median(seconds[n/10]), fmt.Sprint("x-to-", n))
				}
			})
		}
	}
}

// BenchmarkWholeMesh times the program from start to end on a mesh of 64 by 64, in turn with as many cycles of CNSim.
func BenchmarkWholeMesh(b *testing.B) {
	program := buildProgram(b)
	var own, peer []float64
	for b.Loop() {
		own = append(own, cpuSeconds(b, program, "run", "topology={kind: mesh, size: [64, 64]}", "nodes.layout=direct",
			"network.buffer_flits=8", "traffic={load: 0.025, packet_flits: 5}", "run={warmup: 0, cycles: 4000}"))
		if *cnsim != "" {
			peer = append(peer, cnsimSeconds(b))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(own), "cpu-s")
	if peer != nil {
		b.ReportMetric(median(peer)/median(own), "x-cnsim")
	}
}

// cnsimSeconds returns those of the first load of CNSim's sweep, by its own clock, which leaves out its set-up and warm-up.
// On a busy computer that clock runs on while CNSim waits, so the result is scaled to its share of the core.
func cnsimSeconds(b *testing.B) (seconds float64) {
	b.Helper()
	c := exec.Command(*cnsim, writeFile(b, "config.ini", `[Network]
topology = SingleChipMesh
scale = 64
buffer_size = 8
vc_number = 4
router_stages = OneStage
processing_time = 0
[Workload]
packet_length = 5
[Simulation]
injection_increment = 0.025
simulation_time = 4000
threads = 1
[Files]
output_file = /dev/null
log_file = /dev/null
`))
	began := time.Now()
	pipe, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	for lines := bufio.NewScanner(pipe); seconds == 0 && lines.Scan(); {
		_, _ = fmt.Sscanf(lines.Text(), "Time elapsed: %fs", &seconds) // other lines leave it 0
	}
	_, _ = c.Process.Kill(), c.Wait()
	if seconds == 0 {
		b.Fatal("CNSim gave no time")
	}
	return seconds * (c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Seconds() / time.Since(began).Seconds()
}
