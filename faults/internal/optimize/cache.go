package optimize

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/virtualnode"
)

// ofCluster is quick enough for thousands of clusters. What cuts.Approximate misses is mostly far below its bound.
var ofCluster = accuracy{share: 0.25, blocks: 8, effort: 1_000_000}

// score is what a cluster or a design costs and loses.
type score struct {
	cost, loss float64
	ports      int // that it takes at switches
}

// scorer is a space with the scores that all its jobs share.
type scorer struct {
	*space
	// Jobs that run together share only the entries of earlier rounds, so none depends on how far another has come.
	known cacheEntries
}

// newScorer takes kept as newSpace does.
func newScorer(p Problem, kept int) scorer { return scorer{newSpace(p, kept), newCacheEntries()} }

func (s scorer) newCache(ctx context.Context) *scoreCache {
	return &scoreCache{scorer: s, ctx: ctx, added: newCacheEntries()}
}

// scoreCache holds the scores of clusters by their patterns, and counts the effort of one job.
// A cost is infinite past a limit, and a loss is NaN until it is needed.
type scoreCache struct {
	scorer
	ctx          context.Context
	added        cacheEntries
	spent        cuts.Effort
	key, classes []byte
	bare         design // room for scoreAlone
}

// cacheEntries are the contents of a cache.
type cacheEntries struct {
	scores    map[string]score // by pattern
	templates map[string]front // by the kind of tunnel and the classes of the nodes
}

func newCacheEntries() cacheEntries { return cacheEntries{map[string]score{}, map[string]front{}} }

// templatesFor returns the best known ways to build a cluster from some nodes, which are in order of class.
func (l *scoreCache) templatesFor(tunnels virtualnode.TunnelKind, nodes []int) front {
	l.classes = append(l.classes[:0], tunnels[0])
	for _, a := range nodes {
		l.classes = binary.AppendUvarint(l.classes, uint64(l.sites[a].class))
	}
	if templates, found := l.added.templates[string(l.classes)]; found {
		return templates
	}
	return l.known.templates[string(l.classes)]
}

func (l *scoreCache) offerTemplate(d design, nodes []int, s score) {
	if templates := l.templatesFor(d.tunnels, nodes); templates.wants(s) && !math.IsInf(s.cost, 1) {
		template := entry{s, design{tunnels: d.tunnels}}
		for _, a := range nodes {
			template.nodes = append(template.nodes, d.nodes[a].renamed(func(b int) int { return slices.Index(nodes, b) }))
		}
		templates = slices.Clone(templates)
		templates.add(template)
		l.added.templates[string(l.classes)] = templates
	}
}

// score looks up a cluster, and sorts its nodes.
func (l *scoreCache) score(d design, nodes []int, withLoss bool) score {
	return l.scoreWithin(d, nodes, withLoss, ofCluster.effort)
}

// measureAll scores the clusters of a design with a share of the search's steps, however many patterns are new.
// The small ones go first, since they matter most and leave most of their part to the others.
func (l *scoreCache) measureAll(d design, clusters [][]int) {
	const share, least = 50, 4_000_000
	var unknown [][]int
	seen := map[string]bool{}
	for _, cluster := range clusters {
		if math.IsNaN(l.score(d, cluster, false).loss) && !seen[string(l.key)] {
			seen[string(l.key)], unknown = true, append(unknown, cluster)
		}
	}
	switches := func(cluster []int) (count int) {
		for _, a := range cluster {
			count += len(l.sites[a].switches)
		}
		return count
	}
	slices.SortStableFunc(unknown, func(a, b []int) int { return switches(a) - switches(b) })
	end := l.spent + max(l.Steps()/share, least)
	for i, cluster := range unknown {
		l.scoreWithin(d, cluster, true, min(ofCluster.effort, max(end-l.spent, 0)/cuts.Effort(1+(len(unknown)-i)/2)))
	}
}

// scoreWithin is score with a limit on the effort of measuring. With too little, the loss errs high.
func (l *scoreCache) scoreWithin(d design, nodes []int, withLoss bool, effort cuts.Effort) score {
	l.key = l.pattern(l.key[:0], d, nodes)
	s, found := l.added.scores[string(l.key)]
	if !found {
		s, found = l.known.scores[string(l.key)]
	}
	l.spent += cuts.Effort(4 * len(nodes))
	if found && !(withLoss && math.IsNaN(s.loss)) {
		return s
	}
	s = score{cost: math.Inf(1), loss: math.Inf(1)}
	if m, ok := l.submachine(d, nodes); ok {
		l.spent += cuts.Effort(500 + 25*m.Hardware().Parts())
		if m.fits(&l.Problem) {
			s = m.price(l.Costs)
		}
		if withLoss && math.IsNaN(s.loss) {
			how := ofCluster
			how.effort, how.extra = max(effort, 1), l.extraEffort(min(l.Steps()/4000, effort))
			measured := l.measure(l.ctx, m.system(&l.Problem), len(nodes), how)
			s.loss, l.spent = measured.loss, l.spent+measured.spent
		}
	}
	l.added.scores[string(l.key)] = s
	return s
}

// scoreAlone returns the score, without its loss, of a node that has a shape and no ties.
func (l *scoreCache) scoreAlone(a, shape int) score {
	if l.bare.nodes == nil {
		l.bare.nodes = make([]choice, len(l.sites))
	}
	l.bare.nodes[a].shape = shape
	return l.score(l.bare, []int{a}, false)
}

// price returns the score of a design without its loss.
func (l *scoreCache) price(d design) score {
	sum := score{cost: l.core}
	for _, cluster := range d.clusters() {
		sum = sum.plus(l.score(d, cluster, false))
	}
	return sum
}

// fits reports whether a design keeps to the degrees.
func (l *scoreCache) fits(d design) bool {
	s := l.price(d)
	return !math.IsInf(s.cost, 1) && s.ports <= l.mostPorts
}

// share adds a job's new entries to the shared ones. No job may be running.
func (l *scoreCache) share() {
	maps.DeleteFunc(l.added.scores, func(key string, _ score) bool {
		s, found := l.known.scores[key]
		return found && !math.IsNaN(s.loss)
	})
	maps.Copy(l.known.scores, l.added.scores)
	for classes, templates := range l.added.templates {
		all := l.known.templates[classes]
		all.add(templates...)
		l.known.templates[classes] = all
	}
}

// pattern appends a key that is equal only for clusters with equal submachines, and for most of those. It sorts the nodes.
func (sp *space) pattern(key []byte, d design, nodes []int) []byte {
	slices.SortFunc(nodes, func(a, b int) int {
		x, y := &d.nodes[a], &d.nodes[b]
		return cmp.Or(sp.sites[a].class-sp.sites[b].class, x.shape-y.shape, len(x.partners)-len(y.partners), len(x.backups)-len(y.backups), a-b)
	})
	var shared []string // the switches that other nodes have too
	var room [2 * faults.MaxPerNode]int
	for _, a := range nodes {
		c, ties := &d.nodes[a], room[:0]
		for _, l := range c.backups {
			ties = append(ties, (l.index+1)*len(nodes)+slices.Index(nodes, l.node))
		}
		for _, b := range c.partners {
			ties = append(ties, slices.Index(nodes, b))
		}
		slices.Sort(ties)
		tunnels := byte(0)
		if len(c.partners) > 0 {
			tunnels = d.tunnels[0]
		}
		key = append(binary.AppendUvarint(binary.AppendUvarint(key, uint64(sp.sites[a].class)), uint64(c.shape)), tunnels, byte(len(ties)))
		for _, tie := range ties {
			key = binary.AppendUvarint(key, uint64(tie))
		}
		for _, k := range sp.sites[a].switches {
			if k.nodes > 1 {
				shared = append(shared, k.name)
				key = binary.AppendUvarint(key, uint64(slices.Index(shared, k.name)))
			}
		}
	}
	return key
}
