package tracefile_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/configs/internal/tracefile"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/topology/graphfile"
)

func ExampleRead() {
	trace, _ := tracefile.Read(strings.NewReader("Src;Dst;Time\n-3;2;1e3\n"))
	fmt.Printf("%+v\n", trace.Packets)

	_, err := tracefile.Read(strings.NewReader("cycle,source,destination\n2.5,0,1\n"))
	fmt.Println(err)
	// Output:
	// [{Cycle:1000 From:-3 To:2 Flits:0}]
	// line 2: cycle: 2.5 is not a whole number; write 2 or 3
}

func read(text string) (*tracefile.Trace, error) { return tracefile.Read(strings.NewReader(text)) }

const (
	header = "cycle,source,destination,flits\n"
	rows   = "1000,-3,2,5\n10,1,0,1\n"
	clean  = header + rows
)

var cleanPackets = []switchnet.TracePacket{{Cycle: 1000, From: -3, To: 2, Flits: 5}, {Cycle: 10, From: 1, To: 0, Flits: 1}}

func savedForms() map[string]string {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(",", "\t"))
	return map[string]string{
		"clean":               clean,
		"no header":           rows,
		"no last line end":    strings.TrimSpace(clean),
		"BOM":                 "\ufeff" + clean,
		"BOM, no header":      "\ufeff" + rows,
		"UTF-16":              utf16,
		"CRLF":                swap("\n", "\r\n"),
		"CR":                  swap("\n", "\r"),
		"blank rows":          "\n" + swap("\n", "\n\n,,,\n  \n"),
		"spaces":              swap("\n", "  \n", ",", " , "),
		"no-break spaces":     swap(",", "\u00a0,"),
		"quotes":              `"cycle","source","destination","flits"` + "\n" + `"1000", "-3","2","5"  ` + "\n10,1,0,1",
		"exponent":            swap("1000", "1E+03"),
		"underscore":          swap("1000", "1_000"),
		"point zero":          swap("1000", "1000.0", "5", "5.00"),
		"leading zero":        swap("\n10,", "\n010,"),
		"minus sign":          swap("-", "\u2212"),
		"semicolons":          "sep=;\n" + swap(",", ";"),
		"tabs":                swap(",", "\t"),
		"aligned":             swap(",", "    ", "\n", "\n  "),
		"title":               "Run 3 of 10, 2024; from \"A to B\n\nby the lab,,,\n" + clean,
		"title of headings":   "time from start to end\n" + clean,
		"title, no header":    "Trace of run 3\n" + rows,
		"comments":            "# it's \"new\n" + swap("\n", "\n #7,0,1,1\n"),
		"trailing separators": swap("\n", ",,\n"),
		"trailing, no header": strings.ReplaceAll(rows, "\n", ",\n"),
		"synonyms, reordered": "Size (flits),DST,Source Node,time\n5,2,-3,1000\n1,0,1,10\n",
		"pandas":              ",cycle,from,to,size\n0,1000,-3,2,5\n1,10,1,0,1\n",
		"NumPy":               "# dst src t len\n2.000000000000000000e+00,-3.000000000000000000e+00,1.000000000000000000e+03,5\n0,1,10,1\n",
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range savedForms() {
		if trace, err := read(text); err != nil || !slices.Equal(trace.Packets, cleanPackets) || trace.Notes != nil {
			t.Errorf("%s: got %+v, %v", name, trace, err)
		}
	}
}

func TestOtherColumnsAreNamedInANote(t *testing.T) {
	trace, err := read("type,cycle,src,dst,bytes\n\"read,\nthen write\",7,1,2,64\n")
	if err != nil || trace.Packets[0] != (switchnet.TracePacket{Cycle: 7, From: 1, To: 2}) || !strings.HasSuffix(trace.Notes[0], `"type", "bytes"`) {
		t.Errorf("got %+v, %v", trace, err)
	}
}

var mistakes = []struct {
	line       int
	says, text string
}{
	{0, "no packets", ""},
	{0, "no packets", "# nothing\n" + header},
	{0, "not a text file", "PK\x03\x04\x00"},
	{1, "no cycle column", "time_ns,src,dst\n1,2,3"},
	{2, "no source column", "A title\ncycle,a,b\n1,2,3"},
	{1, `both "time" and "cycle"`, "time,cycle,src,dst\n1,2,3,4"},
	{1, "may name the columns", "# columns: dst, src, cycle\n1,2,3"},
	{1, "neither a header nor a packet", "1O,2,3\n1,2,3"},
	{1, "neither a header nor a packet", "x,2,3\n1,2,3"},
	{1, "neither a header nor a packet", "a b c\n1 2 3"},
	{1, "neither a header nor a packet", "2\n1,2,3\n4,5,6"},
	{1, "neither a header nor a packet", "1,2\n3,4"},
	{1, "more than four cells", "0,1,2,3,4"},
	{2, "more cells than line 1", "5,1,2\n1,000,1,2"},
	{4, "more cells than the header on line 1", clean + "1,000,1,2,3"},
	{2, "more cells than", "cycle,src,dst,remark\n1,500,2,3,"},
	{2, "more cells than", "cycle,,src,dst\n1,500,2,3"},
	{4, "3 of the 4 cells", clean + "1,2,3"},
	{4, "separated by ','", clean + "1;2;3;4"},
	{4, "flits cell is empty", clean + "1,2,3,"},
	{2, "source cell is empty", "cycle\tsrc\tdst\tflits\n1\t\t2\t3"},
	{4, "write 1_000", clean + `"1,000",1,2,3`},
	{4, "separate thousands", clean + "1.000,1,2,3"},
	{2, "decimal comma", "cycle;src;dst\n2,5;1;2"},
	{4, "write 2 or 3", clean + "2.5,1,2,3"},
	{4, `source: expected a whole number, found "0T"`, clean + "1,0T,2,3"},
	{4, `found "#REF!"`, clean + "#REF!,1,2,3"},
	{4, `found "Total"`, clean + "Total,1,2,3"},
	{4, `found "cycle"`, clean + clean},
	{2, "more cells than line 1", "5,1,2,3\ncycle,src,dst,flits,kind\n6,1,2,3,a"},
	{4, "cycle: -1 is out of range", clean + "-1,1,2,3"},
	{4, "cycle: 4294967297 is out of range", clean + "4294967297,1,2,3"},
	{4, "flits: 0 is out of range", clean + "1,1,2,0"},
	{4, "too large", clean + "1,1e30,2,3"},
	{4, "close each", clean + "\"1,2,3,4\n5,6,7,8"},
	{7, "write 2 or 3", "Title\r\n\r\n" + header + "# a\r\r1,2,3,4\n2.5,1,2,3"},
	{4, "64 KiB", clean + strings.Repeat("1,", 40_000)},
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, c := range mistakes {
		_, err := read(c.text)
		if e, ok := errors.AsType[*graphfile.Error](err); !ok || e.Line != c.line || !strings.Contains(e.Problem, c.says) {
			t.Errorf("%.80q\n got %v\nwant line %d: ...%s...", c.text, err, c.line, c.says)
		}
	}
}

func TestLimits(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "huge.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	if err := f.Truncate(tracefile.MaxBytes + 1); err != nil {
		t.Fatal(err)
	}
	_, bySize := tracefile.Read(f)
	_, byLines := read(clean + strings.Repeat("\n", tracefile.MaxLines))
	for _, err := range []error{bySize, byLines} {
		if err == nil || !strings.Contains(err.Error(), "past the limit") {
			t.Errorf("got %v", err)
		}
	}
}

func TestBlameFindsTheFirstRefusedPacket(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.SliceOfN(rapid.IntRange(0, 9), 1, 40).Draw(t, "nodes")
		text := header
		for _, n := range nodes {
			text += fmt.Sprintf("0,%d,1,1\n\n", n)
		}
		trace, err := read(text)
		if err != nil {
			t.Fatal(err)
		}
		got := trace.Blame(func(from, to int) error {
			if slices.ContainsFunc(trace.Packets[from:to], func(p switchnet.TracePacket) bool { return p.From == 7 }) {
				return topology.Refuse("key", "seven")
			}
			return nil
		})
		want := "<nil>"
		if i := slices.Index(nodes, 7); i >= 0 {
			want = fmt.Sprintf("line %d: seven", 2+2*i)
		}
		if fmt.Sprint(got) != want {
			t.Fatalf("got %v, want %s", got, want)
		}
	})
}

func write(packets []switchnet.TracePacket) string {
	var b strings.Builder
	for _, p := range packets {
		fmt.Fprint(&b, p.Cycle, ",", p.From, ",", p.To)
		if p.Flits != 0 {
			fmt.Fprint(&b, ",", p.Flits)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func FuzzRead(f *testing.F) {
	for _, text := range savedForms() {
		f.Add(text)
	}
	for _, c := range mistakes {
		f.Add(c.text[:min(len(c.text), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		trace, err := read(text)
		if err != nil {
			needPlace(t, text, err)
			return
		}
		if again, err := read(write(trace.Packets)); err != nil || !slices.Equal(again.Packets, trace.Packets) {
			t.Fatalf("%v reads back as %v, %v", trace.Packets, again, err)
		}
	})
}

func FuzzReadFlows(f *testing.F) {
	for _, text := range []string{"0,1,0.5\n1,0,1e-3\n", "Demands\r\n\r\nrate;from;to;note\r\n\"0,25\";-3;2;x\r\n", "# flows\n0 1 .5\n2\t1\t1\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := tracefile.ReadFlows(strings.NewReader(text))
		if err != nil {
			needPlace(t, text, err)
			return
		}
		var clean strings.Builder
		for _, flow := range table.Flows {
			fmt.Fprintf(&clean, "%v,%v,%v\n", flow.From, flow.To, flow.Rate)
		}
		if again, err := tracefile.ReadFlows(strings.NewReader(clean.String())); err != nil || !slices.Equal(again.Flows, table.Flows) {
			t.Fatalf("%v reads back as %v, %v", table.Flows, again, err)
		}
	})
}

func needPlace(t *testing.T, text string, err error) {
	t.Helper()
	if e, ok := errors.AsType[*graphfile.Error](err); !ok || e.Line < 0 || e.Line > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
		t.Fatalf("an error without a place: %v", err)
	}
}

func BenchmarkRead(b *testing.B) {
	const packets = 1_000_000
	for name, format := range map[string]string{"plain": "%.0f,%.0f,%.0f,5\n", "NumPy": "%.18e %.18e %.18e 5\n"} {
		var text bytes.Buffer
		for i := range packets {
			fmt.Fprintf(&text, format, float64(i), float64(i%729), float64(i%243))
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if trace, err := tracefile.Read(bytes.NewReader(text.Bytes())); err != nil || len(trace.Packets) != packets {
					b.Fatal(err)
				}
			}
		})
	}
}
