package cli_test

import (
	"strings"
	"testing"
)

func TestPublishedFiguresInTheReadme(t *testing.T) {
	if !long() {
		t.Skip("needs TRITNET_LONG=1, which .ci/run sets")
	}
	readme := readPage(t, "README.md").text
	command := submatches("(?ms)^```sh\n.*?^tritnet ([^#\n]*)", readme)[0]
	shown := submatches("(?s)```text\n(.*?)```", readme)[0]
	got := run(t, strings.Fields(command)...)
	if !strings.Contains(got, shown) {
		t.Errorf("tritnet %s prints\n%s", command, got)
	}
	if wrong := strings.Replace(shown, "0.", "1.", 1); strings.Contains(got, wrong) {
		t.Errorf("a wrong table passes too:\n%s", wrong)
	}
}
