// Package versus times the rows of package bench in Go and in Java by turns, and checks that both
// computed the same. A row that has a baseline is timed by turns with that instead.
package versus

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gowritable/writable/bench"
	"github.com/gowritable/writable/javaref"
)

// Options says how to run rows.
type Options struct {
	// Java chooses the runner and Hadoop. Its JDK is ignored.
	Java javaref.Options
	// JDKs, each named as in [javaref.Options], are all warmed up on each row, which is then timed on the fastest.
	JDKs []string
	// JVMArgs are added to those of each JVM.
	JVMArgs []string
	// ForkEach gives every row new JVMs, whatever it could share.
	ForkEach bool
	// Count is the number of samples of each side. With 0, results are checked and nothing is timed.
	Count int
	// SampleTime is the least length of a sample, and Warmup the least for a JDK's warm-up on a row.
	SampleTime, Warmup time.Duration
	// Writable is as in [bench.Workspace].
	Writable string
	// Survey marks the results as those of [bench.Survey], which has goals of its own.
	Survey bool
	// Done, if set, is called as each row ends.
	Done func(Result)
}

// Run measures the rows. One that fails, as when its two sides disagree, has Err set in its
// result and does not stop the others.
func Run(ctx context.Context, rows []bench.Row, o Options) (_ *Results, err error) {
	if len(o.JDKs) == 0 {
		return nil, errors.New("no JDK to run Java on")
	}
	if o.Count > 0 {
		// testing.Benchmark takes its length from nowhere else.
		testing.Init()
		if err := flag.Set("test.benchtime", o.SampleTime.String()); err != nil {
			return nil, err
		}
	}
	dir, err := os.MkdirTemp("", "writable-bench")
	if err != nil {
		return nil, err
	}
	r := &runner{Options: o, space: bench.Workspace{Dir: dir, Writable: o.Writable}, jvms: map[string][]*jvm{}}
	defer func() {
		for name := range r.jvms {
			r.release(name)
		}
		r.closing.Wait()
		err = errors.Join(err, os.RemoveAll(dir))
	}()

	results := &Results{Rows: make([]Result, len(rows)), options: o}
	for i, row := range rows {
		if o.ForkEach {
			row.Java.JVM, row.Java.Reload = "", false
		}
		results.Rows[i].Row = row
	}
	for contests := byJavaSide(results.Rows); len(contests) > 0; contests = contests[1:] {
		if result := contests[0][0]; result.Row.Baseline != nil {
			err := r.holdBesideBaseline(ctx, result)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			contests[0].finish(err, o.Done)
			continue
		}
		name := contests[0].java().JVM
		jvms, err := r.acquire(ctx, name, contests[0].java().JVMArgs)
		if err != nil {
			return nil, err
		}
		results.noteVersions(jvms)
		err = r.hold(ctx, contests[0], jvms)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		contests[0].finish(err, o.Done)
		if name == "" || err != nil || !slices.ContainsFunc(contests[1:], func(c contest) bool { return c.java().JVM == name }) {
			r.release(name)
		}
	}
	return results, nil
}

type runner struct {
	Options
	space   bench.Workspace
	jvms    map[string][]*jvm // for each JDK, by the name that rows give
	closing sync.WaitGroup
}

// acquire returns the JVMs of the given name, starting them side by side if there are none.
func (r *runner) acquire(ctx context.Context, name string, args []string) ([]*jvm, error) {
	if jvms, ok := r.jvms[name]; ok {
		return jvms, nil
	}
	jvms := make([]*jvm, len(r.JDKs))
	var starting errgroup.Group
	for i, jdk := range r.JDKs {
		starting.Go(func() (err error) {
			if jvms[i], err = startJVM(ctx, &r.Options, jdk, r.space.Dir, args); err != nil {
				return fmt.Errorf("%w\nThe benchmark wanted JDK %s here; --jdk chooses others", err, jdk)
			}
			return nil
		})
	}
	err := starting.Wait()
	r.jvms[name] = slices.DeleteFunc(jvms, func(j *jvm) bool { return j == nil })
	return jvms, err
}

// release does not wait: a JVM spends its last 0.3 s asleep.
func (r *runner) release(name string) {
	for _, j := range r.jvms[name] {
		r.closing.Go(func() { _ = j.close() }) // whatever it was asked has been answered, or has failed a row
	}
	delete(r.jvms, name)
}
