package versus

import (
	"context"
	"errors"
	"fmt"
)

// holdBesideBaseline times a row that has no Java side by turns with its baseline, and fills in its result.
func (r *runner) holdBesideBaseline(ctx context.Context, result *Result) (err error) {
	job, err := r.space.Start(ctx, result.Row)
	if err != nil {
		return fmt.Errorf("in Go: %w", err)
	}
	defer func() { err = errors.Join(err, job.Close()) }()
	baseline, err := r.space.Start(ctx, result.Row.BaselineRow())
	if err != nil {
		return fmt.Errorf("in the baseline: %w", err)
	}
	defer func() { err = errors.Join(err, baseline.Close()) }()
	if result.items = job.Items(); baseline.Items() != result.items {
		return fmt.Errorf("it has %d items, and its baseline %d", result.items, baseline.Items())
	}
	for range r.Count {
		if err := result.goSide.addSample(ctx, job); err != nil {
			return fmt.Errorf("in Go: %w", err)
		}
		if err := result.peerSide.addSample(ctx, baseline); err != nil {
			return fmt.Errorf("in the baseline: %w", err)
		}
	}
	result.goSide.outcome, err = job.Outcome()
	return err
}
