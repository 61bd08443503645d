package slurm

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// defaultArraySize is Slurm's default of MaxArraySize.
const defaultArraySize = 1001

// withheld lists the variables that sbatch must not see. It would pass on the grant of a job that submits
// as if it were the new job's, and would make an array of the merge.
var withheld = []string{"SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SBATCH_ARRAY_INX"}

// call runs one of Slurm's commands and returns its standard output.
func call(ctx context.Context, input, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	c := exec.CommandContext(ctx, program, args...)
	c.Stdin, c.Stderr = strings.NewReader(input), &stderr
	c.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		// A user's settings for squeue, such as SQUEUE_PARTITION, could hide jobs.
		return strings.HasPrefix(name, "SQUEUE_") || slices.Contains(withheld, name)
	})
	out, err := c.Output()
	if said := strings.Join(strings.Fields(stderr.String()), " "); err != nil && said != "" {
		return "", fmt.Errorf("%s failed: %s", program, said)
	} else if err != nil {
		return "", fmt.Errorf("cannot run %s: %w", program, err)
	}
	return string(out), nil
}

var arrayLimit = regexp.MustCompile(`(?m)(?:^MaxArraySize += |\bmax_array_tasks=)(\d+)`)

// ArraySize asks how many tasks an array may have, if they count from 0. With an error it returns the default.
func ArraySize(ctx context.Context) (int64, error) {
	config, err := call(ctx, "", "scontrol", "show", "config")
	var limits []int64
	for _, m := range arrayLimit.FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.ParseInt(m[1], 10, 64) // it is digits
		limits = append(limits, limit)
	}
	if limits == nil {
		return defaultArraySize, err
	}
	return slices.Min(limits), nil
}

// Queue is the jobs of a study that wait, run or are held. It leaves out jobs that are completing.
type Queue struct {
	Shards  int64          // into which they divide the work; 0 if there are no Tasks
	Tasks   map[int64]bool // by shard
	Arrays  []string       // their job ids
	Merging bool
}

// ended lists the states of jobs that will do no more. The others are many, and differ between releases.
var ended = []string{"BOOT_FAIL", "CANCELLED", "COMPLETED", "COMPLETING", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "STAGE_OUT", "TIMEOUT"}

// Queued asks for the user's jobs of a study.
func Queued(ctx context.Context, study string) (Queue, error) {
	listing, err := call(ctx, "", "squeue", "--me", "--all", "--array", "--noheader", "--format=%T %F %K %j", "--states=all")
	q := Queue{Tasks: map[int64]bool{}}
	for line := range strings.Lines(listing) {
		var (
			id                   string
			task, shards, offset int64
		)
		state, line, _ := strings.Cut(line, " ")
		if slices.Contains(ended, state) {
			continue
		}
		if strings.HasSuffix(strings.TrimSpace(line), " "+mergeName(study)) {
			q.Merging = true
		} else if _, err := fmt.Sscanf(line, "%s %d "+arrayName(study), &id, &task, &shards, &offset); err == nil {
			q.Shards, q.Tasks[offset+task] = shards, true
			if !slices.Contains(q.Arrays, id) {
				q.Arrays = append(q.Arrays, id)
			}
		}
	}
	return q, err
}

// arrayName is a format that takes the number of shards, and the shard of the array's task 0.
func arrayName(study string) string { return "tritnet-" + study + "-%d+%d" }

func mergeName(study string) string { return "tritnet-" + study + "-merge" }
