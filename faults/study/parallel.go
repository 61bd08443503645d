package study

import (
	"context"
	"runtime"
	"sync"

	"github.com/tritnet/tritnet/faults"
)

// lead is how many jobs for each worker may be started ahead of the oldest unfinished one.
// It bounds the results that wait in memory, and lets the others pass a slow job.
const lead = 256

// inOrder computes the jobs from 0 to total-1 on all workers, each with an emulator of its own.
// It hands the results to take in ascending order, on the caller's goroutine, so that
// nothing that take does can depend on the workers.
func inOrder[T any](
	ctx context.Context, o Options, total int64,
	compute func(ctx context.Context, e *faults.Emulator, job int64) (T, error), take func(job int64, result T),
) error {
	workers := int64(o.Workers)
	if workers <= 0 {
		workers = int64(runtime.GOMAXPROCS(0))
	}
	workers = min(workers, total)
	type outcome struct {
		result T
		err    error
	}
	slots := make([]chan outcome, min(workers*lead, total)) // job j reports to slot j mod their number
	ahead, jobs := int64(len(slots)), make(chan int64, len(slots))
	for job := range ahead {
		slots[job] = make(chan outcome, 1)
		jobs <- job
	}
	progress := func(done int64) {
		if o.Progress != nil {
			o.Progress(done, total)
		}
	}
	progress(0)

	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer func() {
		cancel()
		close(jobs)
		running.Wait()
	}()
	for range workers {
		running.Go(func() {
			var e faults.Emulator
			for job := range jobs {
				out := outcome{err: ctx.Err()}
				if out.err == nil {
					out.result, out.err = compute(ctx, &e, job)
				}
				slots[job%ahead] <- out
			}
		})
	}
	for job := range total {
		out := <-slots[job%ahead]
		if out.err != nil {
			return out.err
		}
		if job+ahead < total {
			jobs <- job + ahead
		}
		take(job, out.result)
		progress(job + 1)
	}
	return nil
}
