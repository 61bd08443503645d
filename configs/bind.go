package configs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// bind returns the value for a field. It uses reflection because a user's own protocol brings its own struct.
func bind(v reflect.Value) value {
	switch p := v.Addr().Interface().(type) {
	case *faults.Event:
		return eventKeys(p)
	case *virtualnode.Override:
		return overrideKeys(p)
	case *protocol.Spec:
		return protocolEntry{p}
	case *protocol.Channel:
		return channel{channelKeys(p)}
	}
	if v.Kind() == reflect.Struct {
		return taggedKeys(v)
	}
	return bound{v}
}

func bindTo[T any](p *T) value { return bind(reflect.ValueOf(p).Elem()) }

// taggedKeys binds the fields of a struct that have a `yaml` tag, with the meaning in their `help` tag.
// One that also has the tag `only:"key=choice"` is read only if that earlier key has that choice.
func taggedKeys(v reflect.Value) section {
	var s section
	for f, field := range v.Fields() {
		name, option, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		if option == "inline" {
			s = append(s, taggedKeys(field)...)
		}
		if name == "" || name == "-" {
			continue
		}
		k := custom(name, bind(field), f.Tag.Get("help"))
		if field.Kind() == reflect.Pointer {
			k = k.nullable()
		}
		if selector, choice, ok := strings.Cut(f.Tag.Get("only"), "="); ok {
			k = k.only(s.chosen(selector, choice))
		}
		s = append(s, k)
	}
	return s
}

// chosen holds if a key of the section, which is text, has a choice.
func (s section) chosen(selector, choice string) condition {
	k := s.find(selector)
	if k == nil {
		panic("configs: the tag `only` names " + selector + ", which is no earlier key")
	}
	word := k.value.(bound)
	text := word.Addr().Convert(reflect.TypeFor[*string]()).Interface().(*string)
	return chosenOrMistyped{oneOf[string]{selector, text, []string{choice}}, word}
}

// chosenOrMistyped also holds for a mistyped selector. That is the mistake to report, which the protocol's Check does.
type chosenOrMistyped struct {
	oneOf[string]
	word bound
}

func (c chosenOrMistyped) holds() bool {
	known := c.word.describeText().Enum
	return c.oneOf.holds() || known != nil && !slices.Contains(known, any(*c.p))
}

// bound is a number, a boolean, text, or a pointer, slice, array or map of values.
// A named string type is a choice, so its letter case does not matter.
type bound struct{ reflect.Value }

func (b bound) read(r *reader, name string, n *tree.Node) error {
	var err error
	switch kind := b.Kind(); {
	case b.CanInt() || b.CanUint():
		err = b.readWhole(n)
	case b.CanFloat():
		var f float64
		f, err = n.Real()
		b.SetFloat(f)
	case kind == reflect.Bool:
		var yes bool
		yes, err = n.Bool()
		b.SetBool(yes)
	case kind == reflect.String:
		err = b.readString(n)
	case kind == reflect.Pointer:
		b.Set(reflect.New(b.Type().Elem()))
		err = bind(b.Elem()).read(r, name, n)
	case kind == reflect.Slice || kind == reflect.Array:
		err = b.readList(r, name, n)
	case kind == reflect.Map:
		err = b.readMap(r, name, n)
	default:
		panic("configs: cannot read " + name + " into a " + b.Type().String())
	}
	return mistake(name, n, err)
}

func (b bound) readWhole(n *tree.Node) error {
	i, err := n.Whole()
	switch {
	case err != nil:
		return err
	case b.CanInt() && i.IsInt64() && !b.OverflowInt(i.Int64()):
		b.SetInt(i.Int64())
	case b.CanUint() && i.IsUint64() && !b.OverflowUint(i.Uint64()):
		b.SetUint(i.Uint64())
	case i.Sign() < 0:
		return fmt.Errorf("%s is out of range; write a number from 0 up", n.Text)
	default:
		return fmt.Errorf("%s is too large; write a smaller number", n.Text)
	}
	return nil
}

func (b bound) readString(n *tree.Node) error {
	isText := b.Type() == reflect.TypeFor[string]()
	switch {
	case n.Kind != tree.Scalar && isText:
		return n.Mismatch("text (in quotes, if it holds brackets or a colon)")
	case n.Kind != tree.Scalar:
		return n.Mismatch("one word")
	case isText:
		b.SetString(n.Text)
	default:
		b.SetString(notation.Shorten(notation.Fold(n.Text)))
	}
	return nil
}

func (b bound) readList(r *reader, name string, n *tree.Node) error {
	items := n.Items
	switch {
	case b.Kind() == reflect.Array:
		if len(items) != b.Len() {
			return fmt.Errorf("expected a list of %d values in brackets, found %s", b.Len(), notation.Quote(n.String()))
		}
	case n.Kind == tree.Null && b.Len() == 0:
		return nil // such as `faults:` with every item commented out
	case n.Kind == tree.Scalar && strings.Contains(n.Text, ","):
		return fmt.Errorf("a list needs brackets; write [%s]", notation.Shorten(n.Text))
	case n.Kind == tree.Scalar && b.Type().Elem().Kind() == reflect.String:
		items = []*tree.Node{n}
	case n.Kind != tree.List:
		return n.Mismatch("a list, as [a, b] or with a dash before each item")
	}
	if b.Kind() == reflect.Slice {
		b.Set(reflect.MakeSlice(b.Type(), len(items), len(items)))
	}
	for i, item := range items {
		if err := r.read(bind(b.Index(i)), join(name, strconv.Itoa(i)), item); err != nil {
			return err
		}
	}
	return nil
}

func (b bound) readMap(r *reader, name string, n *tree.Node) error {
	if n.Kind != tree.Map && n.Kind != tree.Null {
		return n.Mismatch("a map, as {key: value}")
	}
	b.Set(reflect.MakeMap(b.Type()))
	seen := map[string]*tree.Node{}
	for _, e := range n.Entries {
		k, v := reflect.New(b.Type().Key()).Elem(), reflect.New(b.Type().Elem()).Elem()
		if err := r.read(bind(k), name, e.Key); err != nil {
			return err
		}
		understood := r.spelling[e.Key].Text // 3 and +3 are one key
		if first := seen[understood]; first != nil {
			return tree.Duplicate(first, e.Key)
		}
		seen[understood] = e.Key
		if err := r.read(bind(v), join(name, understood), e.Value); err != nil {
			return err
		}
		b.SetMapIndex(k, v)
	}
	return nil
}

func (b bound) write() *tree.Node {
	switch kind := b.Kind(); {
	case b.CanInt():
		return tree.Literal(strconv.FormatInt(b.Int(), 10))
	case b.CanUint():
		return tree.Literal(strconv.FormatUint(b.Uint(), 10))
	case b.CanFloat():
		return tree.Literal(strconv.FormatFloat(b.Float(), 'g', -1, b.Type().Bits()))
	case kind == reflect.Bool:
		return tree.Literal(strconv.FormatBool(b.Bool()))
	case kind == reflect.String:
		return tree.Text(b.String())
	case kind == reflect.Pointer:
		return bind(b.Elem()).write()
	case kind == reflect.Map:
		return b.writeMap()
	}
	n := &tree.Node{Kind: tree.List}
	for i := range b.Len() {
		n.Items = append(n.Items, bind(b.Index(i)).write())
	}
	return n
}

func (b bound) writeMap() *tree.Node {
	keys := b.MapKeys()
	slices.SortFunc(keys, func(x, y reflect.Value) int {
		if x.CanInt() {
			return cmp.Compare(x.Int(), y.Int())
		}
		return cmp.Compare(bound{x}.write().Text, bound{y}.write().Text)
	})
	n := &tree.Node{Kind: tree.Map}
	for _, k := range keys {
		v := reflect.New(b.Type().Elem()).Elem() // a map's own elements have no address
		v.Set(b.MapIndex(k))
		n.Entries = append(n.Entries, tree.Entry{Key: bound{k}.write(), Value: bind(v).write()})
	}
	return n
}

// nullable is a field whose zero value is written as null.
type nullable struct{ bound }

func (z nullable) read(r *reader, name string, n *tree.Node) error {
	if n.Kind == tree.Null {
		z.SetZero()
		return nil
	}
	return z.bound.read(r, name, n)
}

// automatic is a span of cycles that is null, or else not negative.
type automatic struct{ bound }

func (a automatic) read(r *reader, name string, n *tree.Node) error {
	if n.Kind == tree.Null {
		a.SetInt(int64(switchnet.Auto))
		return nil
	}
	if err := a.bound.read(r, name, n); err != nil || a.Int() >= 0 {
		return err
	}
	return mistake(name, n, fmt.Errorf("%s is negative; use a number of cycles, or null for the default", n.Text))
}

func (a automatic) write() *tree.Node {
	if a.Int() == int64(switchnet.Auto) {
		return &tree.Node{}
	}
	return a.bound.write()
}

func (z nullable) write() *tree.Node {
	if z.IsZero() && z.Type() != reflect.TypeFor[string]() {
		return &tree.Node{}
	}
	return z.bound.write()
}
