//go:build unix

package timing

import (
	_ "embed"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/cli"
	"github.com/tritnet/tritnet/configs"
)

//go:embed commands.txt
var commands string

// each times every command of the list.
func each(b *testing.B, run func(b *testing.B, args []string)) {
	parent, last := b, ""
	for line := range strings.Lines(commands) {
		if words := strings.Fields(line); words[0] != "#" {
			b.Run(words[0], func(b *testing.B) {
				for b.Loop() {
					args := slices.Clone(words[1:])
					if i := slices.Index(args, "OUT"); i >= 0 {
						last = parent.TempDir()
						args[i] = last
					} else if i := slices.Index(args, "LAST"); i >= 0 {
						args[i] = last
					}
					run(b, args)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s")
			})
		}
	}
}

func buildProgram(b *testing.B) string {
	b.Helper()
	program := filepath.Join(b.TempDir(), "tritnet")
	if out, err := exec.Command("go", "build", "-o", program, "../..").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return program
}

// BenchmarkCommands starts the program, as a user does.
func BenchmarkCommands(b *testing.B) {
	program := buildProgram(b)
	each(b, func(b *testing.B, args []string) {
		var stderr strings.Builder
		c := exec.Command(program, args...)
		c.Stderr = &stderr
		if c.Run() != nil {
			b.Fatal(&stderr)
		}
		peak := float64(c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e3
		if runtime.GOOS == "darwin" { // which counts bytes
			peak /= 1e3
		}
		b.ReportMetric((c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Seconds(), "cpu-s")
		b.ReportMetric(peak, "MB")
	})
}

// BenchmarkLibrary makes the same calls within one process, where they can be profiled.
func BenchmarkLibrary(b *testing.B) {
	each(b, func(b *testing.B, args []string) {
		var stderr strings.Builder
		if cli.Main(configs.Builtin(), args, io.Discard, &stderr) != cli.StatusResult {
			b.Fatal(&stderr)
		}
	})
}
