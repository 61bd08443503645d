package slurm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Batch is some shards of a study, and the merge that follows them.
type Batch struct {
	Study  string   // letters and digits that name it in the queue
	Shards int64    // into which the work is divided
	Todo   []int64  // the shards to submit, in ascending order
	After  []string // the ids of other jobs that the merge waits for

	ArraySize   int64    // at least 1
	Throttle    int64    // the most tasks that run at once, or 0
	Options     []string // for sbatch
	Logs        string   // the absolute path of the folder for the jobs' output
	Work, Merge []string // the command lines; Work is given --shard
}

// job is one call of sbatch. Its options are arguments, since SBATCH_ variables would overrule lines of the script.
type job struct {
	args   []string
	script string
}

// job puts its own options last, so that they override the user's.
func (b *Batch) job(name, log, command string, options ...string) job {
	// In the name of the output, % begins a pattern. A backslash turns patterns off and is dropped,
	// so with one the script has to open the file, and loses what Slurm itself would say there.
	output, redirect := strings.ReplaceAll(b.Logs, "%", "%%")+"/"+log, ""
	if strings.Contains(b.Logs, `\`) {
		output, redirect = "/dev/null", fmt.Sprintf(" >>%s/\"%s\" 2>&1", shellescape.Quote(b.Logs), logVariables.Replace(log))
	}
	return job{
		slices.Concat(slices.DeleteFunc(slices.Clone(b.Options), quiet.MatchString), []string{"--parsable", "--nodes=1", "--ntasks=1", "--job-name=" + name, "--output=" + output, "--open-mode=append"}, options),
		// Without exec, the SIGTERM that ends a job would end the shell, and the job with it, before the work is saved.
		"#!/bin/sh\nexport GOMAXPROCS=\"$SLURM_CPUS_ON_NODE\"\nexec " + command + redirect + "\n",
	}
}

// quiet matches the option that would keep sbatch from printing a job's id. It prints nothing else anyway.
var quiet = regexp.MustCompile(`^(-Q|--qu(i(et?)?)?)$`)

var logVariables = strings.NewReplacer("%A", "${SLURM_ARRAY_JOB_ID}", "%a", "${SLURM_ARRAY_TASK_ID}", "%j", "${SLURM_JOB_ID}")

// nextArray counts the shards at the start of some that fit one array.
func (b *Batch) nextArray(todo []int64) int {
	count, _ := slices.BinarySearch(todo, b.offset(todo[0])+b.ArraySize)
	return count
}

// offset returns the shard of task 0 in a shard's array. Slurm limits the indexes of tasks, and not only their number.
func (b *Batch) offset(shard int64) int64 { return shard / b.ArraySize * b.ArraySize }

// array is the job for some shards. A throttle holds for one array only, so each then waits for the earlier ones.
func (b *Batch) array(shards []int64, earlier []string) job {
	offset := b.offset(shards[0])
	command := fmt.Sprintf(`%s --shard "$((%d + SLURM_ARRAY_TASK_ID))/%d" --workers "$SLURM_CPUS_ON_NODE"`, shellescape.QuoteCommand(b.Work), offset, b.Shards)
	options := []string{"--array=" + Ranges(shards, offset)}
	if b.Throttle > 0 {
		options[0] += fmt.Sprint("%", b.Throttle)
		options = append(options, b.dependency(earlier)...)
	}
	return b.job(fmt.Sprintf(arrayName(b.Study), b.Shards, offset), "%A_%a.log", command, options...)
}

// merge runs even if a shard fails, and then names the missing work.
func (b *Batch) merge(arrays []string) job {
	return b.job(mergeName(b.Study), "merge-%j.log", shellescape.QuoteCommand(b.Merge), b.dependency(arrays)...)
}

const afterAny = "--dependency=afterany:"

// dependency returns the option, if one is needed, to wait for some arrays and for After. With afterok a job could stay in the queue for ever.
func (b *Batch) dependency(arrays []string) []string {
	if after := slices.Concat(b.After, arrays); len(after) > 0 {
		return []string{afterAny + strings.Join(after, ":")}
	}
	return nil
}

var size = regexp.MustCompile(`(?i)^(\d{1,9})(?:([KMGT])B?)?$`)

// Bytes reads a value of sbatch's --mem. It returns 0 for one that it does not know, and for 0, which is all of a node's memory.
func Bytes(text string) int64 {
	m := size.FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(m[1], 64) // it is digits
	unit := strings.Index("KMGT", cmp.Or(strings.ToUpper(m[2]), "M"))
	return int64(min(math.Ldexp(number, 10*(unit+1)), 1<<62))
}

// Ranges writes ascending numbers, less an offset, as in 0-3,7.
func Ranges(numbers []int64, offset int64) string {
	var ranges []string
	for len(numbers) > 0 {
		n, text := 1, strconv.FormatInt(numbers[0]-offset, 10)
		for n < len(numbers) && numbers[n] == numbers[n-1]+1 {
			n++
		}
		if n > 1 {
			text += "-" + strconv.FormatInt(numbers[n-1]-offset, 10)
		}
		ranges, numbers = append(ranges, text), numbers[n:]
	}
	return strings.Join(ranges, ",")
}

// jobID finds the id in what --parsable prints, after whatever a site's wrapper of sbatch has to say.
var jobID = regexp.MustCompile(`(?m)^(\d+)(;.*)?$`)

func (j job) submit(ctx context.Context) (string, error) {
	out, err := call(ctx, j.script, "sbatch", j.args...)
	if m := jobID.FindStringSubmatch(out); m != nil {
		return m[1], nil
	} else if err == nil {
		err = fmt.Errorf("sbatch gave no job id, but %q", out)
	}
	return "", err
}

// Submitted is the jobs that a cluster has taken.
type Submitted struct {
	Arrays []string // their ids
	Shards int      // how many of Batch.Todo they hold
	Merge  string   // its id, or "" if the queue is full
}

// fullQueue matches what sbatch says at a limit on submitted jobs: MaxSubmitJobs or GrpSubmitJobs of an association or a QOS.
var fullQueue = regexp.MustCompile(`SubmitJob|job submit limit`)

// Submit returns what it has submitted, even with an error. Under a limit on submitted jobs it halves an array until that fits, and stops there.
func (b *Batch) Submit(ctx context.Context) (s Submitted, err error) {
	isFull := func() bool { return err != nil && fullQueue.MatchString(err.Error()) }
	for s.Shards < len(b.Todo) && err == nil {
		todo := b.Todo[s.Shards:]
		whole := b.nextArray(todo)
		for count := whole; count > 0; count /= 2 {
			var id string
			id, err = b.array(todo[:count], s.Arrays).submit(ctx)
			if err == nil {
				s.Arrays, s.Shards = append(s.Arrays, id), s.Shards+count
			}
			if err == nil && count < whole {
				return s, nil
			}
			if !isFull() {
				break
			}
		}
	}
	if err == nil {
		s.Merge, err = b.merge(s.Arrays).submit(ctx)
	}
	if isFull() && s.Shards > 0 {
		return s, nil
	}
	return s, err
}

// Script returns a shell script that does what Submit does, if the queue has room.
func (b *Batch) Script() string {
	var (
		text strings.Builder
		ids  []string
	)
	fmt.Fprintf(&text, "#!/bin/sh\nset -e\nunset %s\n", strings.Join(withheld, " "))
	for todo := b.Todo; len(todo) > 0; todo = todo[b.nextArray(todo):] {
		fmt.Fprintf(&text, "\nsubmit() {\n%s}\narray%d=$(submit)\n", b.array(todo[:b.nextArray(todo)], ids).shell(), len(ids))
		ids = append(ids, fmt.Sprintf("${array%d%%;*}", len(ids)))
	}
	return text.String() + "\n" + b.merge(ids).shell()
}

func (j job) shell() string {
	args, last := shellescape.QuoteCommand(j.args), len(j.args)-1
	if strings.HasPrefix(j.args[last], afterAny) { // for the shell to fill in
		args = shellescape.QuoteCommand(j.args[:last]) + ` "` + j.args[last] + `"`
	}
	end := "END"
	for strings.Contains(j.script, end) {
		end += "_"
	}
	return fmt.Sprintf("sbatch %s <<'%s'\n%s%[2]s\n", args, end, j.script)
}
