// Package browsertest opens pages in headless Chromium, and fails the test
// if a page logs an error or a warning, or asks for anything beyond its own file.
// [InEach] repeats the checks that depend on the browser in Firefox.
package browsertest

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/tooltest"
)

// The widths of two screens, in CSS pixels.
const (
	Laptop = 1366
	Phone  = 390
)

const (
	timeout  = 3 * time.Minute
	lastWord = "browsertest is done"
)

// Page is an open page. Its methods fail the test on any error.
type Page struct {
	t   testing.TB
	ctx context.Context
}

// Open starts a browser, which ends with the test, and loads a page from a file at the width of a laptop.
func Open(t testing.TB, html []byte) *Page {
	t.Helper()
	return openChromium(t, save(t, "page.html", html), nil)
}

// save returns the path of a new file.
func save(t testing.TB, name string, data []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func addressOf(file string) string { return (&url.URL{Scheme: "file", Path: file}).String() }

func openChromium(t testing.TB, file string, environment []string) *Page {
	t.Helper()
	// chromedp passes --no-sandbox for root alone.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(tooltest.Need(t, "chromium")), chromedp.StartTimeout(timeout), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Env(environment...))
	address := addressOf(file)

	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		if e, ok := event.(*network.EventRequestWillBeSent); ok && e.Request.URL != address && !strings.HasPrefix(e.Request.URL, "data:") {
			t.Errorf("the page asked for %s", e.Request.URL)
		}
	}))
	t.Cleanup(cancel)

	p := &Page{t, ctx}
	console := chromedp.Console(ctx)
	t.Cleanup(func() {
		Eval[bool](p, `(console.log("`+lastWord+`"), true)`) // messages keep their order, so none is missed
		for m, err := range console {
			switch {
			case err != nil:
				t.Fatal(err)
			case m.Text == lastWord:
				return
			case m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleWarning || m.IsException():
				t.Errorf("the console says %s", m)
			}
		}
	})
	p.Resize(Laptop)
	p.Do(chromedp.Navigate(address))
	return p
}

// Do runs actions, such as chromedp.KeyEvent.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	Run(p, chromedp.Steps(actions...))
}

// Run runs an action that gives a value.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression))
}

// Click clicks, with the mouse, the first element that a CSS selector matches.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Text returns the text of the first element that a CSS selector matches.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return Run(p, chromedp.TextContent(chromedp.CSS(selector)))
}

// Wait waits until a JavaScript expression is true.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	Run(p, chromedp.Poll[bool]("Boolean("+expression+")", chromedp.WithPollingInterval(20*time.Millisecond)))
}

// Resize sets the width of the screen.
func (p *Page) Resize(width int64) {
	p.t.Helper()
	p.Do(chromedp.EmulateViewport(width, 800))
}

// Script returns the value of a JavaScript expression as text.
func (p *Page) Script(expression string) string {
	p.t.Helper()
	return Eval[string](p, "String("+expression+")")
}

// LeaveAndReturn goes to a blank page and back.
func (p *Page) LeaveAndReturn() {
	p.t.Helper()
	p.Do(chromedp.Navigate("about:blank"), chromedp.NavigateBack())
}

// Print returns the page as a PDF on A4 paper.
func (p *Page) Print() []byte {
	p.t.Helper()
	return Run(p, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4)))
}

// Screenshot saves the whole page as NAME.png in the folder that TRITNET_SCREENSHOTS names, if it is set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	keepScreenshot(p.t, name, func() []byte { return Run(p, chromedp.FullScreenshot(100)) })
}

func keepScreenshot(t testing.TB, name string, take func() []byte) {
	t.Helper()
	if dir := os.Getenv("TRITNET_SCREENSHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, name+".png"), take(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
