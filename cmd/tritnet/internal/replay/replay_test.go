package replay_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/browsertest"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/replay"
	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
)

// story has the faults of the paper's Fig. 16 strike in the middle of a run. Then node 0, the root, is lost.
const story = `
nodes: {artificial_tunnels: node, backups: auto}
traffic: {load: 0.05}
protocols: [{kind: phase-sync}]
run: {warmup: 0, cycles: 10000}
faults:
  - {at: 2050, fail: [proc/3, proc/2, proc/-1(1), proc/-2, switch/10, switch/00, switch/TT, switch/T1, vns/1]}
  - {at: 6000, fail: [vns/0]}
`

func tablesOf(t *testing.T, experiment string) table.Set {
	t.Helper()
	plan, err := configs.Load(configs.Source{Name: "test.yaml", Text: []byte(experiment)}, configs.Flags{}, configs.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	tables, err := study.Run(context.Background(), plan.Points, study.Options{Pictures: true})
	if err != nil {
		t.Fatal(err)
	}
	return tables
}

func replayOf(t *testing.T, experiment string) string {
	t.Helper()
	html, err := replay.HTML(tablesOf(t, experiment))
	if err != nil {
		t.Fatal(err)
	}
	return string(html)
}

func open(t *testing.T, replays string) *browsertest.Page {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	style := "body { font-family: sans-serif }" + replay.Style
	return browsertest.Open(t, fmt.Appendf(nil, `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src %s; script-src %s">
<style>%s</style>%s<script>%s</script>`, hash(style), hash(replay.Script), style, replays, replay.Script))
}

func TestAReaderFollowsAFaultAndTheRecovery(t *testing.T) {
	p := open(t, replayOf(t, story))
	expect := func(selector, want string) {
		t.Helper()
		if got := p.Text(selector); !strings.Contains(got, want) {
			t.Errorf("%s: %q lacks %q", selector, got, want)
		}
	}
	drag := func(cycle int) {
		browsertest.Eval[bool](p, fmt.Sprintf(`(c => (c.value = %d, c.dispatchEvent(new Event("input"))))(document.querySelector(".replay-cycle"))`, cycle))
	}
	click := func(name string) {
		p.Click(`[data-part="` + browsertest.Eval[string](p, fmt.Sprintf(`[...document.querySelectorAll("option")].find(o => o.text == %q).value`, name)) +
			`"] > g:not([display]) > text`)
	}
	count := func(selector string) int {
		return browsertest.Eval[int](p, fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
	}
	const tunnels, branches = `.replay-tunnels .replay-tunnel:not([stroke-width="0"])`, ".replay-tree .replay-branch"

	p.Click(".replay-play")
	p.Wait(`document.querySelector(".replay-cycle").value >= 200`)
	p.Click(".replay-play")
	expect(".replay-play", "Play")

	drag(1500)
	click("proc/1(0)")
	expect(".replay-facts", "serves its own node")
	if count(tunnels) != 0 || count(branches) != 6 || count(`.replay-traffic .replay-flow:not([stroke-width="0"])`) == 0 {
		t.Errorf("the healthy machine has %d links in tunnels and %d branches, or no traffic", count(tunnels), count(branches))
	}
	expect(".replay-recovery", "Epoch 0 · no device is recovering")
	p.Screenshot("replay-healthy")

	// Roles trail the fault.
	p.Click(`[data-kind="fault"]`)
	expect(".replay-now", "Cycles 2,050 to")
	expect(".replay-facts", "failed")
	click("proc/1(0)")
	expect(".replay-facts", "serves its own node")
	click("proc/3(0)")
	expect(".replay-facts", "failed")
	click("node 3")
	expect(".replay-facts", "down")

	// The epoch spreads from the neighbours, and all routes then follow it.
	p.Click(`[data-kind="detection"][data-cycle="6032"]`)
	first := count(".replay-halos .replay-agreeing")
	p.Click(".replay-next")
	if next := count(".replay-halos .replay-agreeing"); first == 0 || next <= first {
		t.Errorf("%d devices agree, and then %d", first, next)
	}
	p.Screenshot("replay-agreeing")
	p.Click(`[data-kind="new routes"]`)
	click("proc/1(0)")
	expect(".replay-facts", "1: awaiting the commit")
	expect(".replay-steps", "computing routes")
	if count(".replay-halos .replay-computing") != 0 {
		t.Error("a device still computes when all routes follow the fault")
	}
	p.Screenshot("replay-installed")

	drag(5000)
	click("proc/1(0)")
	expect(".replay-facts", "shared with node 3")
	expect(".replay-facts", "Flits sent")
	if count(tunnels) == 0 || count(branches) != 6 {
		t.Errorf("after the fault there are %d links in tunnels and %d branches", count(tunnels), count(branches))
	}
	p.Screenshot("replay-faults")

	p.Do(chromedp.Focus(chromedp.CSS(".replay-cycle")), chromedp.KeyEvent(kb.ArrowRight))
	expect(".replay-now", "Cycles 5,100 to 5,199")
	p.Do(chromedp.KeyEvent(kb.End))
	expect(".replay-now", "the end · 6 of 7 nodes served")
	click("node 0")
	expect(".replay-facts", "lost")
	expect(".replay-recovery", "without routes")
	if count(".replay-signs .replay-no-routes") == 0 || count(".replay-signs .replay-no-lease") == 0 {
		t.Error("the processors that are cut off have no signs")
	}
	p.Screenshot("replay-end")
	if count(branches) != 5 || count(".replay-tree .replay-root") != 1 {
		t.Errorf("without its root the tree heals into %d branches and %d roots", count(branches), count(".replay-tree .replay-root"))
	}

	p.Resize(browsertest.Phone)
	if wide := browsertest.Eval[int](p, `document.documentElement.scrollWidth`); wide > browsertest.Phone {
		t.Errorf("the page is %d pixels wide on a phone", wide)
	}
	p.Screenshot("replay-phone")
}

func TestEveryListedChangeHasItsOwnFrameHoweverManyThereAre(t *testing.T) {
	experiment := "nodes: {backups: auto}\ntraffic: {load: 0.02}\nrun: {warmup: 0, cycles: 100000}\nfaults:\n"
	for i := range 150 {
		experiment += fmt.Sprintf("  - {at: %d, fail: [proc/3]}\n  - {at: %d, repair: [proc/3]}\n", 101+601*i, 401+601*i)
	}
	var pages string
	for _, recovery := range []string{"instant", "distributed"} {
		tables := tablesOf(t, experiment+"network: {recovery: "+recovery+"}")
		whole, err := replay.HTML(tables)
		halved, err2 := replay.Within(tables, len(whole)*9/10)
		if err != nil || err2 != nil {
			t.Fatal(err, err2)
		}
		pages += string(whole + halved)
	}
	p := open(t, pages)
	wrong := browsertest.Eval[[]string](p, `[...document.querySelectorAll(".replay")].map(r => {
		const events = [...r.querySelectorAll('[data-kind="fault"], [data-kind="repair"], [data-kind="replacement"]')];
		return events.length < 390 ? "too few events" : String(events.filter((event, i) => {
			if (i % 7) return false;
			event.click();
			const late = r.querySelector(".replay-cycle").value - event.dataset.cycle, { kind } = event.dataset;
			const state = r.querySelector(".replay-facts dd").textContent;
			return late < 0 || late > (kind === "replacement" ? 1 : 0) || (kind === "fault") !== (state === "failed") || /NaN|undefined/.test(r.innerText);
		}).map(event => event.textContent));
	})`)
	if len(wrong) != 4 || strings.Join(wrong, "") != "" {
		t.Errorf("a click shows another frame: %q", wrong)
	}
	p.Screenshot("replay-moment")
}

func TestEveryKindOfSheetPlaysAndNamesStayText(t *testing.T) {
	const name = `</summary><img src=x>"&`
	p := open(t, replayOf(t, `
protocols: [{kind: phase-sync}]
run: {warmup: 0, cycles: 1000}
faults: [{at: 300, fail: [proc/3]}]
cases:
  '`+name+`': {topology.rank: 3}
  overview: {topology.rank: 4}
  torus: {topology: {kind: torus, size: [4, 3]}}
  silent: {traffic.load: 0, protocols: []}
`))
	if got := p.Text("summary"); got != "case="+name {
		t.Errorf("the first case is called %q", got)
	}
	// Each frame is shown with a part of each kind chosen.
	played := browsertest.Eval[[]string](p, `[...document.querySelectorAll(".replay")].map(r => {
		r.parentNode.open = true;
		const part = r.querySelector(".replay-part");
		for (let i = 0; i < 200; i++) {
			part.selectedIndex = i * 37 % part.length;
			r.querySelector(".replay-next").click();
			if (/NaN|undefined|Infinity/.test(r.innerHTML)) return "nonsense";
			if (r.querySelector(".replay-now").textContent.includes("the end")) break;
			if (i > 2) r.querySelector(".replay-cycle").dispatchEvent(new KeyboardEvent("keydown", {key: "PageUp"}));
		}
		return r.querySelector(".replay-now").textContent.split(" · ")[1];
	})`)
	if want := "[15 of 15 nodes served 31 of 31 nodes served 11 of 12 nodes served 6 of 7 nodes served]"; fmt.Sprint(played) != want {
		t.Errorf("got %q", played)
	}
	browsertest.Eval[int](p, `[...document.querySelectorAll(".replay-back")].map(b => {for (let i = 0; i < 20; i++) b.click()}).length`)
	p.Screenshot("replay-kinds")
}

func TestASweepOfLongRunsStaysSmall(t *testing.T) {
	html := replayOf(t, `
topology: {rank: 3}
traffic: {load: 0.002}
run: {cycles: 300000}
sweep: {seed: 1..8}
`)
	if len(html) > 2<<20 || !strings.Contains(html, "of the 8 points are replayed") {
		t.Errorf("%d bytes, ending in %q", len(html), html[len(html)-200:])
	}
}

func TestAReplayThatIsTooLargeGetsFewerFramesAndKeepsItsTotals(t *testing.T) {
	tables := tablesOf(t, story)
	within := func(budget int) (page string, frames int, totals string) {
		got, err := replay.Within(tables, budget)
		if err != nil || len(got) > budget {
			t.Fatalf("%d bytes for a budget of %d: %v", len(got), budget, err)
		}
		var recording struct {
			Parts  []struct{ States []string }
			Frames []struct {
				Cycles, Delivered int
				Flits             []int
				Looks             [][2]int
			}
		}
		if data := regexp.MustCompile(`data-recording="(.*?)"`).FindStringSubmatch(string(got)); data != nil {
			if err := json.Unmarshal([]byte(html.UnescapeString(data[1])), &recording); err != nil {
				t.Fatal(err)
			}
		}
		cycles, delivered, flits, states := 0, 0, make([]int, len(recording.Parts)), make([]string, len(recording.Parts))
		for i, p := range recording.Parts {
			states[i] = p.States[0]
		}
		for _, f := range recording.Frames {
			cycles, delivered = cycles+f.Cycles, delivered+f.Delivered
			for part, n := range f.Flits {
				flits[part] += n
			}
			for _, look := range f.Looks {
				states[look[0]] = recording.Parts[look[0]].States[look[1]]
			}
		}
		return string(got), len(recording.Frames), fmt.Sprint(cycles, delivered, flits, states)
	}
	page, all, want := within(1 << 30)
	if _, fewer, got := within(len(page) * 2 / 3); fewer < 2 || fewer >= all || got != want {
		t.Errorf("%d of %d frames end with\n%s\nand not\n%s", fewer, all, got, want)
	}
	if page, _, _ := within(1000); !strings.Contains(page, "too many parts") {
		t.Error(page)
	}
}
