package graphfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/internal/notation"
)

// The attributes that Write uses. DOT reserves the word node, hence the longer one.
const (
	keyKind   = "kind"
	keyNode   = "node_number"
	keyNodes  = "nodes"
	keyCycles = "cycles"
	keyWidth  = "width"
	keyWeight = "weight"
)

var delayKeys = [...]string{keyCycles, "delay", "latency"}

// vertexAttrs is what attributes say of a vertex. A later value replaces an earlier one.
type vertexAttrs struct {
	numbered bool
	kind     uint8 // a place in kinds
	node     int
	nodes    []int  // as Device.Nodes
	alias    string // a name to use in place of the id
}

var kinds = []Kind{"", Switch, Processor, VNS, InnerNetwork}

// kindIndex returns the place of a kind in kinds, or 0.
func kindIndex(k Kind) uint8 { return uint8(max(0, slices.Index(kinds, k))) }

// edgeAttrs is what attributes say of an edge. A later value replaces an earlier one.
type edgeAttrs struct {
	delays           [len(delayKeys)]int16
	weight           int16
	width, bandwidth int8
	invisible        bool
}

func (d *draft) setVertex(attrs *vertexAttrs, key, value string) {
	key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
	switch {
	case key == keyNode || key == "node":
		var ok bool
		attrs.node, ok = wholeValue(value, -MaxNode, MaxNode)
		attrs.numbered = ok
		if !ok && !missing(value) {
			d.fail("the node number %s is not a whole number of up to 15 digits; write one such as 3 or -3", quote(value))
		}
	case key == keyNodes:
		attrs.nodes = d.nodeList(value)
	case key == keyKind:
		attrs.kind = kindIndex(Kind(strings.ToLower(value)))
		if attrs.kind == 0 && !missing(value) {
			d.notes.add("vertices of a kind other than proc and vns are switches", func() string { return quote(value) })
		}
	case d.igraph && key == "name":
		attrs.alias = value
	case d.igraph && key == "id": // as igraph read it from another file
		attrs.alias = cmp.Or(attrs.alias, value)
	case key != "label":
		d.ignore("vertex", key)
	}
}

func (d *draft) setEdge(attrs *edgeAttrs, key, value string) {
	key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
	switch i := slices.Index(delayKeys[:], key); {
	case i >= 0:
		attrs.delays[i] = d.delay(value)
	case key == keyWeight:
		attrs.weight = d.weight(value)
	case key == keyWidth:
		attrs.width = d.width(key, value)
	case key == "bandwidth":
		attrs.bandwidth = d.width(key, value)
		d.notes.add("a bandwidth is read as the link's width, in channels that each carry a flit in a cycle", nil)
	case key == "style":
		attrs.invisible = strings.Contains(value, "invis")
	default:
		d.ignore("link", key)
	}
}

// drawingKeys are attributes that nobody would expect to change a machine.
var drawingKeys = strings.Fields(`_draw_ _hdraw_ _hldraw_ _ldraw_ _tdraw_ _tldraw_
	arrowhead arrowsize color constraint dir fillcolor fixedsize fontcolor fontname fontsize graphics labelgraphics
	headport height id key lp penwidth pos shape style tailport tooltip width x y`)

func (d *draft) ignore(owner, key string) {
	if key != "" && !slices.Contains(drawingKeys, key) {
		d.notes.add("attributes are ignored", func() string { return quote(key) + " of a " + owner })
	}
}

// nodeList reads a list such as [0, 1], or returns nil if the value is missing. A bare number could be meant as a count.
func (d *draft) nodeList(value string) []int {
	if missing(value) {
		return nil
	}
	inner, opened := strings.CutPrefix(value, "[")
	inner, closed := strings.CutSuffix(inner, "]")
	nodes, ok := []int{}, opened && closed
	for word := range strings.FieldsFuncSeq(inner, isSeparator) {
		node, whole := wholeName(word)
		if ok = ok && whole && d.holdsTerminals(len(nodes)+1); !ok {
			break
		}
		nodes = append(nodes, node)
	}
	slices.Sort(nodes)
	if !ok || len(slices.Compact(nodes)) < len(nodes) {
		d.fail("%s is not a list of different node numbers; write one such as [0, 1], or [] for a switch without nodes", quote(value))
	}
	return nodes
}

// width reads a link's width, or 0 if the value is missing.
func (d *draft) width(key, value string) int8 {
	width, ok := wholeValue(value, 1, MaxWidth)
	if !missing(value) && (!ok || strings.HasSuffix(value, ".000")) {
		d.fail("the %s %s is not clearly a whole number of channels from 1 to %d; write it as a multiple of the narrowest link's, "+
			"or rename it to have it ignored", key, quote(value), MaxWidth)
	}
	return int8(width)
}

// cyclesValue reads a delay. It refuses 2.000, which is two thousand in much of the world.
func cyclesValue(text string) (int, bool) {
	cycles, ok := wholeValue(text, 1, MaxCycles)
	if 1000*cycles <= MaxCycles && strings.HasSuffix(text, ".000") {
		return 0, false
	}
	return cycles, ok
}

const notCycles = "is not clearly a whole number of cycles from 1 to %d; write one in digits alone, with no point or comma"

// delay reads a link's delay, or 0 if the value is missing.
func (d *draft) delay(value string) int16 {
	if missing(value) {
		return 0
	}
	cycles, ok := cyclesValue(value)
	if !ok {
		d.fail("the delay %s "+notCycles, quote(value), MaxCycles)
	}
	return int16(cycles)
}

// weight reads a weight as a delay. Whether it is one is known only at the end of the file.
func (d *draft) weight(value string) int16 {
	if missing(value) {
		return 0
	}
	cycles, ok := cyclesValue(value)
	d.firstWeight = cmp.Or(d.firstWeight, d.line)
	if !ok && d.badWeight == nil {
		d.badWeight = &Error{d.line, fmt.Sprintf("the weight %s "+notCycles+", or set topology.weights to ignore",
			quote(value), MaxCycles)}
	}
	return int16(cycles)
}

// applyWeights turns weights into delays, if that is what they are.
func (d *draft) applyWeights() {
	switch unset := d.Weights == ""; {
	case d.firstWeight == 0 || d.Weights == IgnoreWeights:
	case unset && d.namedDelays && !d.bareWeights:
		d.notes.add("weights are ignored, since the file states delays by name", nil)
	case unset && slices.Contains([]Format{DOT, METIS, Adjacency}, d.Format):
		d.failAt(int32(d.firstWeight), "a weight in the format %s may be a delay, or a hint for drawing or partitioning; "+
			"set topology.weights to delay or ignore", d.Format)
	case d.badWeight != nil:
		d.err = d.badWeight
	default:
		if unset {
			d.notes.add("weights are read as link delays in cycles; topology.weights can say otherwise", nil)
		}
		for i, e := range d.edges {
			d.edges[i].cycles = cmp.Or(e.cycles, e.weight)
		}
	}
}

// missing reports whether a value is how igraph, Python, R or a spreadsheet writes that there is none.
func missing(value string) bool {
	return slices.Contains([]string{"", "nan", "none", "null", "na", "n/a", "<na>"}, strings.ToLower(value))
}

// wholeValue reads a whole number within bounds, or else returns 0 and false.
func wholeValue(text string, low, high float64) (int, bool) {
	x, err := notation.Real(text)
	if err != nil || x != math.Trunc(x) || x < low || x > high {
		return 0, false
	}
	return int(x), true
}
