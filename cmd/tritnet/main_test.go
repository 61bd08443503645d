package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tritnet": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"refused": refused, "column": column, "config": config},
	})
}

// refused runs tritnet and expects status 2, one line on standard error, and no result.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("tritnet", args...)
	if stderr := ts.ReadFile("stderr"); fmt.Sprint(err) != "exit status 2" || strings.Count(stderr, "\n") != 1 || ts.ReadFile("stdout") != "" {
		ts.Fatalf("got %v with\n%s", err, stderr)
	}
}

type output struct {
	Config json.RawMessage
	Tables map[string][]map[string]json.RawMessage
}

func readOutput(ts *testscript.TestScript) (o output) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &o))
	return o
}

// column TABLE COLUMN VALUE... compares a whole column of the JSON output. The values >N and <N are bounds.
func column(ts *testscript.TestScript, _ bool, args []string) {
	rows, want := readOutput(ts).Tables[args[0]], args[2:]
	if len(rows) != len(want) {
		ts.Fatalf("%d rows, want %d", len(rows), len(want))
	}
	for i, row := range rows {
		got := string(row[args[1]])
		ok := got == want[i]
		if bound, isBound := strings.CutPrefix(want[i], ">"); isBound {
			ok = number(ts, got) > number(ts, bound)
		} else if bound, isBound := strings.CutPrefix(want[i], "<"); isBound {
			ok = number(ts, got) < number(ts, bound)
		}
		if !ok {
			ts.Fatalf("row %d has %s, want %s", i, got, want[i])
		}
	}
}

func number(ts *testscript.TestScript, s string) float64 {
	f, err := strconv.ParseFloat(s, 64)
	ts.Check(err)
	return f
}

// config prints the config of the JSON output.
func config(ts *testscript.TestScript, _ bool, _ []string) {
	text := readOutput(ts).Config
	_, err := ts.Stdout().Write(text)
	ts.Check(err)
}
