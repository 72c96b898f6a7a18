package versus

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/gowritable/writable/bench"
)

// A contest is the rows that have one Java side, and so share its samples.
type contest []*Result

func (c contest) java() bench.Java { return c[0].Row.Java }

func byJavaSide(results []Result) []contest {
	var contests []contest
	for i := range results {
		side := results[i].Row.JavaSide()
		at := slices.IndexFunc(contests, func(c contest) bool { return c[0].Row.JavaSide() == side })
		if at < 0 {
			at, contests = len(contests), append(contests, nil)
		}
		contests[at] = append(contests[at], &results[i])
	}
	return contests
}

func (c contest) finish(err error, done func(Result)) {
	for _, result := range c {
		if err != nil {
			result.Err = err
		}
		if done != nil {
			done(*result)
		}
	}
}

// hold runs a contest and fills in its results.
func (r *runner) hold(ctx context.Context, c contest, jvms []*jvm) (err error) {
	var jobs []*bench.Job
	for _, result := range c {
		job, startErr := r.space.Start(ctx, result.Row)
		if startErr != nil {
			return fmt.Errorf("in Go: %w", startErr)
		}
		defer func() { err = errors.Join(err, job.Close()) }()
		jobs = append(jobs, job)
	}
	// Otherwise Go would go on returning memory to the system in Java's time.
	debug.FreeOSMemory()

	scratch, err := r.space.Scratch()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	java, err := r.fastest(c[0].Row, scratch, jvms)
	if err != nil {
		return err
	}
	for range r.Count {
		if err := r.round(ctx, c, jobs, java); err != nil {
			return err
		}
	}
	inJava, err := java.outcome()
	if err != nil {
		return err
	}
	for i, result := range c {
		result.items, result.jdk, result.peerSide.outcome = jobs[i].Items(), java.jdk, inJava
		result.goSide.outcome, result.Err = jobs[i].Outcome()
		if inGo := result.goSide.outcome; result.Err == nil && (inGo.Checksum != inJava.Checksum || inGo.Digest != inJava.Digest) {
			result.Err = fmt.Errorf("the results differ: checksum %#x and digest %#x in Go, %#x and %#x on JDK %d",
				inGo.Checksum, inGo.Digest, inJava.Checksum, inJava.Digest, java.jdk)
		}
	}
	return nil
}

// fastest warms each JVM up on the row, in turn, and returns the one that did best.
func (r *runner) fastest(row bench.Row, scratch string, jvms []*jvm) (*jvm, error) {
	inputs, err := r.space.Inputs(row)
	if err != nil {
		return nil, err
	}
	var winner *jvm
	best := math.Inf(1)
	for _, j := range jvms {
		own, err := os.MkdirTemp(scratch, "jdk")
		if err != nil {
			return nil, err
		}
		if err := j.load(row.Java, own, inputs); err != nil {
			return nil, err
		}
		nanoseconds, err := j.warm(r.Warmup)
		if err != nil {
			return nil, err
		}
		if nanoseconds < best {
			winner, best = j, nanoseconds
		}
	}
	return winner, nil
}

// round takes one sample of each Go side and then one of Java.
func (r *runner) round(ctx context.Context, c contest, jobs []*bench.Job, java *jvm) error {
	for i, job := range jobs {
		if err := c[i].goSide.addSample(ctx, job); err != nil {
			return fmt.Errorf("in Go: %w", err)
		}
	}
	s, _, err := java.sample(r.SampleTime)
	for _, result := range c {
		result.peerSide.samples = append(result.peerSide.samples, s)
	}
	return err
}

func (s *side) addSample(ctx context.Context, job *bench.Job) error {
	err := ctx.Err()
	if err != nil {
		return err
	}
	timed := testing.Benchmark(func(b *testing.B) { err = job.Benchmark(b) })
	n := float64(timed.N)
	s.samples = append(s.samples, sample{timed.N, float64(timed.T) / n, float64(timed.MemAllocs) / n})
	return err
}
