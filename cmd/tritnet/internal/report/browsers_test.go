package report_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/browsertest"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/tooltest"
)

// Each expression gives the empty text, or says what is wrong.
const (
	faultsShown = `(() => {
		const r = document.querySelector(".replay"), faults = [...r.querySelectorAll('[data-kind="fault"]')];
		const wrong = faults.filter(fault => {
			fault.click();
			return r.querySelector(".replay-cycle").value !== fault.dataset.cycle || !r.querySelector(".replay-chosen *") ||
				!r.querySelector(".replay-facts dd").textContent.includes("failed") || !fault.hasAttribute("aria-current");
		});
		return faults.length < 23 ? "too few faults" : wrong.map(fault => fault.textContent);
	})()`
	labelsFit = `[...document.querySelectorAll("figure > svg text")].filter(text => {
		const own = text.getBoundingClientRect(), frame = text.ownerSVGElement.getBoundingClientRect();
		return own.left < frame.left - 1 || own.right > frame.right + 1 || own.top < frame.top - 3 || own.bottom > frame.bottom + 3;
	}).map(text => text.textContent)`
	sliderAgrees = `(r => {
		const cycle = Number(r.querySelector(".replay-cycle").value).toLocaleString("en"), now = r.querySelector(".replay-now").textContent;
		const agree = now.startsWith("Cycles " + cycle + " ") && !r.querySelector(".replay-part").value === !r.querySelector(".replay-chosen *");
		return agree ? "" : "the slider is at " + cycle + ", and the picture shows " + now;
	})(document.querySelector(".replay"))`
	caseInView = `(box => {
		box.scrollLeft = 2000;
		const moved = box.querySelector("td").getBoundingClientRect().left - box.getBoundingClientRect().left;
		return box.scrollLeft > 500 && Math.abs(moved) < 1 ? "" : "the first column has moved by " + moved + " of " + box.scrollLeft;
	})(document.querySelector("#table-summary .scroll"))`
)

var rowOfRecovery = regexp.MustCompile(`(?m)^\S+ 1\d{3} 32 `)

func TestAReportWorksInEachBrowserAndOnPaper(t *testing.T) {
	// The faults come faster than frames of the usual length.
	var script []string
	for i := range 23 {
		script = append(script, fmt.Sprintf(`{"at":%d,"fail":[proc/3]},{"at":%d,"repair":[proc/3]}`, 1001+14*i, 1008+14*i))
	}
	line := "run --set run.cycles=1000 --set network.recovery=instant --sweep nodes.layout=hybrid,switched-advanced --set faults=[" + strings.Join(script, ",") + "]"
	browsertest.InEach(t, read(t, out(t, line), report.Page), func(t *testing.T, b browsertest.Browser) {
		check := func(what, expression string) {
			t.Helper()
			if wrong := b.Script(expression); wrong != "" {
				t.Errorf("%s: %s", what, wrong)
			}
		}
		check("labels are cut", labelsFit)
		check("a click does not show the fault", faultsShown)
		b.Screenshot("report-fault")
		b.LeaveAndReturn()
		check("after Back", sliderAgrees)

		b.Click("#table-summary input")
		check("after scrolling", caseInView)
		if meaning := b.Script(`document.querySelectorAll("#table-summary th")[1].title`); !strings.HasPrefix(meaning, "outcome: deadlocked, halted") {
			t.Errorf("the outcome is explained as %q", meaning)
		}
		b.Click(`nav a[href="#table-traffic_phases"]`)
		check("the contents", `document.querySelector("#table-traffic_phases").open ? "" : "a link leaves its table closed"`)

		b.Click(`nav a[href="#table-recovery"]`)
		events := strings.Split(b.Script(`[...document.querySelector(".replay").querySelectorAll('[data-kind="fault"]')].map(e => e.textContent)`), ",")
		columns := strings.Split(b.Script(`[...document.querySelectorAll("#table-summary tr:last-child td")].map(e => e.firstChild?.data ?? "")`), ",")
		toText := exec.Command(tooltest.Need(t, "pdftotext"), "-raw", "-", "-")
		toText.Stdin = bytes.NewReader(b.Print())
		printed, err := toText.Output()
		if err != nil {
			t.Fatal(err)
		}
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		paper := squeeze(string(printed))
		for _, want := range append(append(events, columns...), "link_retries", "settle_cycles") {
			if !strings.Contains(paper, squeeze(want)) {
				t.Errorf("the print lacks %q", want)
			}
		}
		pages := 0
		for page := range strings.SplitSeq(string(printed), "\f") {
			if !rowOfRecovery.MatchString(page) {
				continue
			}
			if pages++; !strings.Contains(squeeze(page), "detected") {
				t.Errorf("the table recovery has no headings on its page %d", pages)
			}
		}
		if pages < 2 {
			t.Errorf("the table recovery fills %d pages", pages)
		}
	})
}
