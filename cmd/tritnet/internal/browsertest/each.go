package browsertest

import (
	"fmt"
	"testing"
)

// Browser is what a test can do with an open page in any browser. Its methods are those of [Page].
type Browser interface {
	Click(selector string)
	Script(expression string) string
	LeaveAndReturn()
	Print() []byte
	Screenshot(name string)
}

// dejaVuOnly hides all other fonts on Linux. DejaVu Sans is about a seventh wider than Arial.
const dejaVuOnly = `<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir><cachedir>%s</cachedir>
<alias><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>
<alias><family>system-ui</family><prefer><family>DejaVu Sans</family></prefer></alias></fontconfig>`

// InEach checks a page in Chromium and in Firefox, both without Arial and Liberation Sans.
func InEach(t *testing.T, html []byte, check func(*testing.T, Browser)) {
	fonts := save(t, "fonts.conf", fmt.Appendf(nil, dejaVuOnly, t.TempDir()))
	file, environment := save(t, "page.html", html), []string{"FONTCONFIG_FILE=" + fonts}
	t.Run("chromium", func(t *testing.T) {
		t.Parallel()
		check(t, openChromium(t, file, environment))
	})
	t.Run("firefox", func(t *testing.T) {
		t.Parallel()
		check(t, openFirefox(t, file, environment))
	})
}
