package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/tooltest"
)

// preferences have Firefox choose a free port for its driver, look up no host, and load a page anew on Back.
const preferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("browser.sessionhistory.max_total_viewers", 0);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// firefox drives a page through Marionette, the protocol that Firefox has built in.
// A message is its length, a colon, and a JSON array.
type firefox struct {
	t    testing.TB
	conn net.Conn
	in   *bufio.Reader
	sent int
}

// parameters holds those of all the commands that are used.
type parameters struct {
	URL    string     `json:"url,omitempty"`
	Using  string     `json:"using,omitempty"`
	Value  string     `json:"value,omitempty"`
	ID     string     `json:"id,omitempty"`
	Script string     `json:"script,omitempty"`
	Page   *paperSize `json:"page,omitempty"`
	Shrink *bool      `json:"shrinkToFit,omitempty"`
}

type paperSize struct {
	Width  float64 `json:"width"` // in centimetres
	Height float64 `json:"height"`
}

func openFirefox(t testing.TB, file string, environment []string) *firefox {
	t.Helper()
	program, profile := tooltest.Need(t, "firefox-esr"), filepath.Dir(save(t, "user.js", []byte(preferences)))
	c := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile, "--width", fmt.Sprint(Laptop), "--height", "800")
	c.Env = append(append(os.Environ(), environment...), "HOME="+profile)
	c.Stderr, c.WaitDelay = io.Discard, timeout // so that Wait outlasts the child processes, which write to the profile
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = c.Process.Kill() // it may have ended
		_ = c.Wait()
	})
	f, deadline := &firefox{t: t}, time.Now().Add(timeout)
	var port []byte
	for ; len(port) == 0; port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort")) {
		if time.Now().After(deadline) {
			t.Fatal("Firefox did not start")
		}
		time.Sleep(50 * time.Millisecond)
	}
	conn, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	f.must(err)
	t.Cleanup(func() { _ = conn.Close() })
	f.must(conn.SetDeadline(deadline))
	f.conn, f.in = conn, bufio.NewReader(conn)
	f.receive() // the greeting
	f.send("NewSession", parameters{})
	f.send("Navigate", parameters{URL: addressOf(file)})
	return f
}

func (f *firefox) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *firefox) receive() []byte {
	f.t.Helper()
	var length int
	_, err := fmt.Fscanf(f.in, "%d:", &length)
	f.must(err)
	message := make([]byte, length)
	_, err = io.ReadFull(f.in, message)
	f.must(err)
	return message
}

// send returns the result of a command.
func (f *firefox) send(command string, p parameters) json.RawMessage {
	f.t.Helper()
	f.sent++
	arguments, err := json.Marshal(p)
	f.must(err)
	message := fmt.Sprintf(`[0,%d,"WebDriver:%s",%s]`, f.sent, command, arguments)
	_, err = fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	f.must(err)
	var reply [4]json.RawMessage // 1, the command's number, the error and the result
	f.must(json.Unmarshal(f.receive(), &reply))
	if string(reply[2]) != "null" {
		f.t.Fatalf("%s: %s", command, reply[2])
	}
	return reply[3]
}

func ask[T any](f *firefox, command string, p parameters) T {
	f.t.Helper()
	var result struct{ Value T }
	f.must(json.Unmarshal(f.send(command, p), &result))
	return result.Value
}

func (f *firefox) Click(selector string) {
	f.t.Helper()
	for _, id := range ask[map[string]string](f, "FindElement", parameters{Using: "css selector", Value: selector}) {
		f.send("ElementClick", parameters{ID: id})
	}
}

func (f *firefox) Script(expression string) string {
	f.t.Helper()
	return ask[string](f, "ExecuteScript", parameters{Script: "return String(" + expression + ")"})
}

func (f *firefox) LeaveAndReturn() {
	f.t.Helper()
	f.send("Navigate", parameters{URL: "about:blank"})
	f.send("Back", parameters{})
}

func (f *firefox) Print() []byte {
	f.t.Helper()
	return ask[[]byte](f, "Print", parameters{Page: &paperSize{21, 29.7}, Shrink: new(false)})
}

func (f *firefox) Screenshot(name string) {
	f.t.Helper()
	keepScreenshot(f.t, name+"-firefox", func() []byte { return ask[[]byte](f, "TakeScreenshot", parameters{}) })
}
