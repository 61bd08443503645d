package virtualnode_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/switchnet"
	vn "github.com/tritnet/tritnet/virtualnode"
)

func TestPartInvertsName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, _ := drawMachine(t)
		for p := range switchnet.Part(m.Hardware().Parts()) {
			name := m.Name(p)
			other := strings.ToUpper(strings.ReplaceAll(name, "(0)", ""))
			if a, b, isLink := strings.Cut(other, "~"); isLink {
				b, ordinal, parallel := strings.Cut(b, "#")
				other = b + "~" + a
				if parallel {
					other += " # " + ordinal
				}
			}
			for _, form := range []string{name, other} {
				if got, err := m.Part(form); got != p || err != nil {
					t.Fatalf("Part(%q) = %d, %v; want %d", form, got, err, p)
				}
			}
		}
	})
}

func TestNamesAsPeopleTypeThem(t *testing.T) {
	m := build(t, excess(t, 2), fig15())
	for typed, want := range map[string]string{
		"switch/0t":             "switch/0T",
		" Proc / -1 ( 1 ) ":     "proc/-1(1)",
		"proc/\u22121":          "proc/-1(0)",
		"vns/+1":                "vns/1(0)",
		"switch/0T ~ switch/TT": "switch/TT~switch/0T",
		"proc/-1(0)~switch/T1":  "switch/T1~proc/-1(0)",
		"vns/3~proc/1":          "proc/1(0)~vns/3(0)",
		"VNS/2(0)~VNS/-2(0)":    "vns/-2(0)~vns/2(0)",
	} {
		if p, err := m.Part(typed); err != nil || m.Name(p) != want {
			t.Errorf("%q is %s, %v; want %s", typed, m.Name(p), err, want)
		}
	}
}

// Random streams are keyed by names, so two designs must agree on them.
func TestDesignsAgreeOnNames(t *testing.T) {
	var machines []*vn.Machine
	for i, layout := range vn.Layouts() {
		spec := guarded(layout, []vn.TunnelKind{vn.NodeTunnels, vn.SwitchTunnels}[i%2])
		spec.Spares, spec.InnerLinks, spec.InnerNetwork = i%3, true, true
		machines = append(machines, build(t, excess(t, 2), spec))
	}
	for _, one := range machines {
		for p := range switchnet.Part(one.Hardware().Parts()) {
			for _, other := range machines {
				q, err := other.Part(one.Name(p))
				var bad *vn.NameError
				if err == nil && other.Name(q) != one.Name(p) || err != nil && (!errors.As(err, &bad) || !bad.Absent) {
					t.Fatalf("%s became %s, %v", one.Name(p), other.Name(q), err)
				}
			}
		}
	}
}

func TestBadNames(t *testing.T) {
	spec := vn.DefaultSpec()
	spec.Overrides = overrides{0: {Layout: vn.Simple}}
	m := build(t, excess(t, 2), spec)
	for _, c := range []struct {
		name             string
		absent           bool
		problem, nearest string
	}{
		{"", false, "write switch/NAME", ""},
		{"00", false, "write switch/NAME", ""},
		{"switch/", false, "write switch/NAME", ""},
		{"swich/0T", false, "starts with", "switch/0T"},
		{"processor/1(1)", false, "starts with", "proc/1(1)"},
		{"cpu/1", false, "starts with", ""},
		{"proc/0T", false, "not a code", ""},
		{"proc/01", false, "not a code", ""},
		{"proc/1(", false, "NODE(INDEX)", ""},
		{"proc/1(-1)", false, "NODE(INDEX)", ""},
		{"proc/99999999999999999999999", false, "NODE(INDEX)", ""},
		{"switch/00~", false, "write switch/NAME", ""},
		{"switch/00~switch/01~switch/11", false, "two ends", ""},
		{"switch/00~switch/00", false, "two different", "switch/T0~switch/00"},
		{"vns/9~prok/3", false, "starts with", "proc/3(0)~vns/3(0)"},
		{"switch/OT", true, "from TT to 11", "switch/0T"},
		{"switch/011", true, "from TT to 11", "switch/01"},
		{"proc/4", true, "no node 4", "proc/3(0)"},
		{"proc/-1(2)", true, "last index in node -1 is 1", "proc/-1(1)"},
		{"vns/0", true, "node 0 is simple", ""},
		{"vns/1(1)~proc/1", true, "last index", "proc/1(0)~vns/1(0)"},
		{"switch/TT~switch/11", true, "not linked", "switch/TT~switch/T1"},
	} {
		_, err := m.Part(c.name)
		var got *vn.NameError
		if !errors.As(err, &got) || got.Name != c.name || got.Absent != c.absent || !strings.Contains(got.Problem, c.problem) || got.Nearest != c.nearest {
			t.Errorf("got %#v, want %+v", err, c)
		}
	}
}

func FuzzPart(f *testing.F) {
	m := build(f, excess(f, 2), fig15())
	for _, seed := range []string{"switch/TT~switch/0T", "proc/-1(1)~vns/9", "vns/1(", "~", "/\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		p, err := m.Part(name)
		valid := m.Name(p)
		if err != nil {
			var bad *vn.NameError
			if !errors.As(err, &bad) {
				t.Fatalf("%q: %v", name, err)
			}
			valid = bad.Nearest
		}
		if _, err := m.Part(valid); valid != "" && err != nil {
			t.Fatalf("%q led to %v", name, err)
		}
	})
}

func TestTerminalsNameTheirSwitchAndProcessor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, _ := drawMachine(t)
		h, seen := m.Hardware(), map[switchnet.Part]bool{}
		for i, terminal := range h.Terminals {
			if got, err := m.Part(fmt.Sprint("switch/@", i)); err != nil || got != switchnet.Part(terminal.Switch) {
				t.Fatalf("terminal %d has switch %d and %v, want %d", i, got, err, terminal.Switch)
			}
			got, err := m.Part(fmt.Sprint("proc/@", i))
			if err != nil || seen[got] || m.Class(got) != vn.ProcessorClass || h.Devices[got].Address != terminal.Address {
				t.Fatalf("terminal %d has %s and %v", i, m.Name(got), err)
			}
			seen[got] = true
		}
		for _, name := range []string{fmt.Sprint("switch/@", len(h.Terminals)), "proc/@-1", "proc/@0(1)", "switch/@", "vns/@0"} {
			_, err := m.Part(name)
			if bad, ok := errors.AsType[*vn.NameError](err); !ok || bad.Absent {
				t.Fatalf("%s: got %v, want an error that no design skips", name, err)
			}
		}
	})
}
