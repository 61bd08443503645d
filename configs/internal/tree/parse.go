package tree

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/tritnet/tritnet/internal/notation"
)

// Limits on one YAML text.
const (
	MaxBytes  = 1 << 20
	MaxDepth  = 32
	MaxValues = 250_000 // with every alias written out
	MaxMarks  = 150_000 // commas, colons, opening brackets and the dashes of lists
)

// ParseFile reads the single document of a file.
func ParseFile(name string, data []byte) (*Node, error) {
	return parse(data, func(line int) Place { return Place{name, max(line, 1)} })
}

// ParseFlag reads the value of a flag.
func ParseFlag(flag Place, text string) (*Node, error) {
	return parse([]byte(text), func(int) Place { return flag })
}

// version matches the directive of YAML 1.2, which the library refuses. Files read the same under both versions, since each key parses its own text.
var version = regexp.MustCompile(`\A(\x{feff}?(?:[ \t]*(?:#.*|%TAG.*)?\r?\n)*%YAML[ \t]+1\.)2\b`)

func parse(data []byte, at func(line int) Place) (*Node, error) {
	if len(data) > MaxBytes {
		return nil, at(1).Errorf("the file is larger than the limit of %d MiB; split the experiment", MaxBytes>>20)
	}
	if marks(data) > MaxMarks {
		return nil, at(1).Errorf("the file has more than the limit of %d commas, colons, brackets and dashes; split the experiment", MaxMarks)
	}
	data = version.ReplaceAll(data, []byte("${1}1"))
	docs, err := documents(data)
	switch {
	case err != nil:
		line, problem := explain(data, err)
		return nil, at(line).Errorf("%s", problem)
	case len(docs) == 0:
		return &Node{Place: at(1)}, nil
	case len(docs) > 1:
		return nil, at(docs[1].Line).Errorf("a second document starts here; remove this `---`, and use `cases` to compare designs")
	}
	c := converter{at: at, open: map[*yaml.Node]bool{}}
	return c.convert(docs[0].Content[0], 0)
}

// marks bounds the values in a text, at two for each, before the library has made its large node for every one.
func marks(data []byte) (count int) {
	for i, c := range data {
		if strings.IndexByte(",:?[{", c) >= 0 || c == '-' && (i+1 == len(data) || data[i+1] <= ' ') {
			count++
		}
	}
	return count
}

// documents returns the first two documents that hold something.
func documents(data []byte) ([]*yaml.Node, error) {
	var docs []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for len(docs) < 2 {
		doc := new(yaml.Node)
		if err := decoder.Decode(doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := doc.Content[0]; root.Tag != "!!null" || root.Value != "" {
			docs = append(docs, doc)
		}
	}
	return docs, nil
}

// converter copies YAML's nodes, writing out aliases and making the checks that the library skips for nodes.
type converter struct {
	at     func(line int) Place
	open   map[*yaml.Node]bool // the anchors that enclose the current node
	alias  *yaml.Node          // the outermost alias being written out
	values int
}

func (c *converter) convert(y *yaml.Node, depth int) (*Node, error) {
	if y.Kind == yaml.AliasNode {
		return c.follow(y, depth)
	}
	n := &Node{Place: c.at(y.Line), Text: y.Value}
	c.values += n.weight()
	switch {
	case c.values > MaxValues && c.alias != nil:
		return nil, c.at(c.alias.Line).Errorf("aliases expand to more than the limit of %d values; use fewer", MaxValues)
	case c.values > MaxValues:
		return nil, n.Errorf("there are more than the limit of %d values; split the experiment", MaxValues)
	case depth > MaxDepth:
		return nil, n.Errorf("%s", tooDeep)
	case y.Style&yaml.TaggedStyle != 0 && !plainTag.MatchString(y.Tag):
		return nil, n.Errorf("the tag %s is not supported; remove it, or quote text that starts with `!`", notation.Quote(y.Tag))
	}
	if y.Anchor != "" {
		c.open[y] = true
		defer delete(c.open, y)
	}
	switch {
	case y.Kind == yaml.SequenceNode:
		return n, c.fillList(n, y, depth)
	case y.Kind == yaml.MappingNode:
		return n, c.fillMap(n, y, depth)
	case y.Tag != "!!null":
		n.Kind = Scalar
	}
	return n, nil
}

var plainTag = regexp.MustCompile(`^!!(str|int|float|bool|null|seq|map)$`)

func (c *converter) follow(alias *yaml.Node, depth int) (*Node, error) {
	if c.open[alias.Alias] {
		return nil, c.at(alias.Line).Errorf("the alias *%s stands inside its own anchor; write the value out", alias.Value)
	}
	if c.alias == nil {
		c.alias = alias
		defer func() { c.alias = nil }()
	}
	return c.convert(alias.Alias, depth)
}

func (c *converter) fillList(n *Node, y *yaml.Node, depth int) error {
	n.Kind = List
	if err := c.checkCommas(y); err != nil {
		return err
	}
	for i, child := range y.Content {
		item, err := c.convert(child, depth+1)
		if err != nil {
			return err
		}
		if item.Kind == Null {
			return item.Errorf("an item of this list is empty; give it a value or remove it")
		}
		if i > 0 && touching(y.Content[i-1], child) {
			item.Joined = y.Content[i-1].Value + "," + child.Value
		}
		n.Items = append(n.Items, item)
	}
	return nil
}

func (c *converter) fillMap(n *Node, y *yaml.Node, depth int) error {
	n.Kind = Map
	seen := map[string]*Node{}
	var merged []*Node
	for i := 0; i < len(y.Content); i += 2 {
		if i > 0 && touching(y.Content[i-1], y.Content[i]) && y.Content[i+1].Value == "" && y.Content[i+1].Kind == yaml.ScalarNode {
			return c.commaError(y.Content[i-1], y.Content[i])
		}
		key, err := c.convert(y.Content[i], depth+1)
		if err != nil {
			return err
		}
		if key.Kind != Scalar {
			return key.Errorf("a key must be a word, not %s; put it in quotes", key.Describe())
		}
		value, err := c.convert(y.Content[i+1], depth+1)
		if err != nil {
			return err
		}
		if first := seen[notation.Fold(key.Text)]; first != nil {
			return Duplicate(first, key)
		}
		seen[notation.Fold(key.Text)] = key
		switch {
		case y.Content[i].Tag != "!!merge":
			n.Entries = append(n.Entries, Entry{key, value})
		case value.Kind == List:
			merged = value.Items
		default:
			merged = []*Node{value}
		}
	}
	return merge(n, merged, seen)
}

// merge adds the keys that `<<` brings and the map itself lacks.
func merge(n *Node, maps []*Node, seen map[string]*Node) error {
	for _, m := range maps {
		if m.Kind != Map {
			return m.Errorf("`<<` takes a map such as *base, not %s", m.Describe())
		}
		for _, e := range m.Entries {
			if name := notation.Fold(e.Key.Text); seen[name] == nil {
				seen[name] = e.Key
				n.Entries = append(n.Entries, e)
			}
		}
	}
	return nil
}

// Duplicate returns the error for a key that is given again.
func Duplicate(first, again *Node) error {
	if first.Place == again.Place {
		return again.Errorf("duplicate key %s; keep one of the two", again.Describe())
	}
	return again.Errorf("duplicate key %s, first given on line %d; keep one of the two", again.Describe(), first.Line)
}
