package schedule

import (
	"sync"

	"github.com/tritnet/tritnet/faults"
)

// Spares holds what workers have made and are not using. Unlike a sync.Pool, it drops nothing that is costly to make again.
type Spares[T any] struct {
	mu   sync.Mutex
	free []T
}

// Get returns one that no other worker has, if there is any.
func (s *Spares[T]) Get() (spare T, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.free) - 1
	if last >= 0 {
		spare, s.free = s.free[last], s.free[:last]
	}
	return spare, last >= 0
}

// Put keeps one for later.
func (s *Spares[T]) Put(spare T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.free = append(s.free, spare)
}

// Evaluators is a pool of one plan's evaluators. They share its tables, which are made on first use.
type Evaluators struct {
	Spares[*faults.Evaluator]
	making sync.Mutex
	first  *faults.Evaluator
}

// Get returns an evaluator that no other worker has.
func (es *Evaluators) Get(p *faults.Plan) (_ *faults.Evaluator, err error) {
	if e, found := es.Spares.Get(); found {
		return e, nil
	}
	es.making.Lock()
	defer es.making.Unlock()
	if es.first != nil {
		return es.first.Clone(), nil
	}
	es.first, err = faults.NewEvaluator(p)
	return es.first, err
}
