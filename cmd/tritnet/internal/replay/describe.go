package replay

import (
	"fmt"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/drawing"
	"github.com/tritnet/tritnet/faults/scene"
)

// describe puts a part's state into words.
func describe(p scene.Part, look drawing.Look) string {
	serves := "node " + strings.ReplaceAll(look.Serves, " ", " and node ")
	switch {
	case p.Kind == scene.Node:
		return describeNode(p, look.State)
	case p.Kind == scene.Switch && p.Size > 1 && look.Failed > 0:
		return fmt.Sprintf("failed parts: %d", look.Failed)
	case look.Failed >= p.Size:
		return "failed"
	case look.Failed > 0:
		return fmt.Sprintf("%d of its links failed", look.Failed)
	case look.Dead:
		return "works, but leads to a failed part"
	case p.Kind == scene.Link && look.Role != scene.Usual:
		return "backup link, in use"
	case p.Use == scene.Backup:
		return "backup link, on standby"
	case p.Use == scene.Tunnel:
		return "artificial tunnel, works"
	case p.Width > 1:
		return fmt.Sprintf("works, with %d channels each way", p.Width)
	case look.Role == scene.Idle:
		return "works, but serves no node"
	case look.Role == scene.Borrowed:
		return "borrowed by " + serves
	case look.Role == scene.Shared:
		return "shared with " + serves
	case p.Kind == scene.Processor:
		return "serves its own node"
	}
	return "works"
}

func describeNode(p scene.Part, state scene.State) string {
	text := "served"
	switch {
	case state.Lost >= p.Size:
		text = "lost"
	case state.Lost > 0:
		text = fmt.Sprintf("%d of its nodes lost", state.Lost)
	case state.Down >= p.Size:
		text = "down: no processor serves it at present"
	case state.Role != scene.Usual && p.Size == 1:
		text += fmt.Sprintf(" by a %s processor", state.Role)
	}
	if state.Down > 0 && state.Down < p.Size {
		text += fmt.Sprintf("; nodes down: %d", state.Down)
	}
	if state.Speed != "" {
		text += ", at speed " + state.Speed
	}
	if state.Failed > 0 {
		text += fmt.Sprintf("; failed parts: %d", state.Failed)
	}
	return text
}
