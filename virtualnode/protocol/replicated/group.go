package replicated

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

type groupID int64

// firstGroupID is that of the first partition's group. Those of the others follow it.
const firstGroupID groupID = 1

// group is what all members agree on after a step.
type group struct {
	name string
	step int64
	protocol.Group
	lives       []int32 // by member
	epoch       int32   // counts the changes of members and their lives
	spaces      []*space
	editResults []editResult // the latest of each node
}

// editResult is how a server's edit ended.
type editResult struct {
	node    protocol.Node
	serial  int64
	refusal refusal
}

// edit is a change to a group itself. A step holds at most one.
type edit struct {
	verb         editVerb
	by           protocol.Node
	serial       int64 // of an administrator's edit, or 0
	server       protocol.Node
	life, weight int32
	space        SpaceID
	content      []byte // of a space to add
}

type editVerb uint8

const (
	noEdit editVerb = iota
	addServer
	removeServer
	admit // a member's new life
	addSpace
	closeSpace
	flushSpace
	releaseSpace
)

func (g *group) space(id SpaceID) *space {
	for _, s := range g.spaces {
		if s.id == id {
			return s
		}
	}
	return nil
}

func named(spaces []*space, name string) *space {
	for _, s := range spaces {
		if s.name == name {
			return s
		}
	}
	return nil
}

// editResult returns the index of a node's entry in editResults, or -1.
func (g *group) editResult(n protocol.Node) int {
	return slices.IndexFunc(g.editResults, func(v editResult) bool { return v.node == n })
}

// applyEdit applies an edit. The edit was made against the state of the step before, so it is still valid.
func (c *Cluster) applyEdit(g *group, e *edit) {
	refused := accepted
	switch s := g.space(e.space); e.verb {
	case addServer:
		g.Members, g.Weights, g.lives = append(g.Members, e.server), append(g.Weights, int(e.weight)), append(g.lives, e.life)
		g.regroup()
	case removeServer:
		refused = g.remove(e.server)
	case admit:
		g.lives[g.Place(e.server)] = e.life
		g.epoch++
	case addSpace:
		s = c.newSpace(0, "", 0)
		s.code(protocol.Reader(e.content))
		if named(g.spaces, s.name) != nil {
			refused = nameTaken
			break
		}
		s.version++
		g.spaces = append(g.spaces, s)
	case closeSpace:
		s.stage = closed
		if c.config.Replication == Enterprise {
			s.stage = closing
		}
	case flushSpace:
		s.flushed = append(s.flushed, e.by)
		g.closeIfFlushed(s)
	case releaseSpace:
		g.spaces = slices.DeleteFunc(g.spaces, func(x *space) bool { return x == s })
	}
	switch i, result := g.editResult(e.by), (editResult{e.by, e.serial, refused}); {
	case e.serial == 0:
	case i < 0:
		g.editResults = append(g.editResults, result)
	default:
		g.editResults[i] = result
	}
}

// remove takes a member out. The first of the others adopts the spaces that began on it.
func (g *group) remove(n protocol.Node) refusal {
	for _, s := range g.spaces {
		if len(g.Members) == 1 || s.origin == n && s.stage == closed {
			return stillNeeded
		}
	}
	i := g.Place(n)
	g.Members, g.Weights, g.lives = slices.Delete(g.Members, i, i+1), slices.Delete(g.Weights, i, i+1), slices.Delete(g.lives, i, i+1)
	for _, s := range g.spaces {
		if s.origin == n {
			s.origin = g.Members[0]
		}
		g.closeIfFlushed(s)
	}
	g.regroup()
	return accepted
}

func (g *group) regroup() {
	g.epoch++
	for _, s := range g.spaces {
		if s.stage != closed { // otherwise it would overtake the copy that has returned to its origin
			s.version++
		}
	}
}

func (g *group) closeIfFlushed(s *space) {
	if s.stage == closing && !slices.ContainsFunc(g.Members, func(n protocol.Node) bool { return !slices.Contains(s.flushed, n) }) {
		s.stage, s.flushed = closed, nil
	}
}

func (c *Cluster) codeGroup(codec *protocol.Codec, g *group) {
	protocol.String(codec, &g.name)
	protocol.Int(codec, &g.step)
	protocol.Ints(codec, &g.Members)
	protocol.Ints(codec, &g.Weights)
	protocol.Ints(codec, &g.lives)
	protocol.Int(codec, &g.epoch)
	c.codeSpaces(codec, &g.spaces)
	codeAll(codec, &g.editResults, (*editResult).code)
}

func (v *editResult) code(c *protocol.Codec) {
	protocol.Int(c, &v.node)
	protocol.Int(c, &v.serial)
	protocol.Int(c, &v.refusal)
}

func (e *edit) code(c *protocol.Codec) {
	protocol.Int(c, &e.verb)
	if e.verb == noEdit {
		return
	}
	protocol.Int(c, &e.by, &e.server)
	protocol.Int(c, &e.serial)
	protocol.Int(c, &e.life, &e.weight)
	protocol.Int(c, &e.space)
	protocol.Blob(c, &e.content)
}
