package browsertest

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/tooltest"
)

func TestMain(m *testing.M) { tooltest.Main(m, "the browser tests", "chromium", "firefox-esr") }

// witness takes the complaints that would fail a test.
type witness struct {
	testing.TB
	sync.Mutex
	heard string
}

func (w *witness) Errorf(format string, args ...any) {
	w.Lock()
	defer w.Unlock()
	w.heard += fmt.Sprintf(format+"\n", args...)
}

func TestErrorsAndRequestsFailATest(t *testing.T) {
	w := &witness{}
	t.Run("page", func(t *testing.T) {
		w.TB = t
		p := Open(w, []byte(`<!doctype html><img src="missing.png"><button onclick="console.error('logged'); this.textContent = 'after'; thrown()">before</button>`))
		p.Click("button")
		p.Wait(`document.querySelector("button").textContent == "after"`)
	})
	for _, want := range []string{"asked for file:", "error: logged", "thrown is not defined"} {
		if !strings.Contains(w.heard, want) {
			t.Errorf("no %q in:\n%s", want, w.heard)
		}
	}
}
