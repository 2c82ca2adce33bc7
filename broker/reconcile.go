package broker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/fga"
)

// The names of the store's marks.
const (
	storeMark    = "openfga"
	standingMark = "standing tools"
	scanMark     = "scanned "
)

// Scan removes the tuples that landed after their task had ended. It follows
// OpenFGA's log of changes, so its work does not grow with the store. A tuple
// whose task has no record here is not Remit's, and stays.
func (b *Broker) Scan(ctx context.Context) error {
	b.scanning.Lock()
	defer b.scanning.Unlock()
	for _, objectType := range fga.Types(b.Rules().Catalog) {
		if err := b.scan(ctx, objectType); err != nil {
			return err
		}
	}
	return nil
}

// scanPlaces are where the last two scans of one type stopped in OpenFGA's log of changes.
type scanPlaces struct{ earlier, later string }

// scan starts from the earlier place, and so reads each stretch of the log twice. That is
// because a slow write can be logged behind one that has already been read.
func (b *Broker) scan(ctx context.Context, objectType string) error {
	mark := scanMark + b.parts.StoreID + " " + objectType
	places, started := b.scanned[objectType]
	if !started {
		stored, err := b.parts.Store.Mark(ctx, mark)
		if err != nil {
			return err
		}
		places = scanPlaces{stored, stored}
	}
	landed, reached, err := b.parts.Tuples.Landed(ctx, objectType, places.earlier)
	if err != nil {
		return openFGADown(err)
	}
	var late []grants.Tuple
	ended := map[string]bool{}
	for _, tuple := range landed {
		id := tuple.TaskID()
		if _, known := ended[id]; !known {
			status, err := b.parts.Store.Status(ctx, id)
			if err != nil && !fault.Is(err, fault.NotFound) {
				return err
			}
			ended[id] = err == nil && status.Ended()
		}
		if ended[id] {
			late = append(late, tuple)
		}
	}
	if err := b.parts.Tuples.Delete(late); err != nil {
		return openFGADown(err)
	}
	b.metrics.late.Add(float64(len(late)))
	b.scanned[objectType] = scanPlaces{earlier: places.later, later: reached}
	if places.later == places.earlier {
		return nil
	}
	return b.parts.Store.SetMark(mark, places.later)
}

// reconcile readies OpenFGA for some rules, while no other replica does.
func (b *Broker) reconcile(ctx context.Context, rules *Rules) error {
	return b.parts.Store.Alone(ctx, func() error {
		if err := b.bindStore(ctx); err != nil {
			return err
		}
		if err := b.parts.Tuples.Adopt(ctx, rules.Catalog); err != nil {
			return err
		}
		return b.reconcileStanding(ctx, rules.Ceilings.StandingTools())
	})
}

// bindStore keeps a database to one OpenFGA store while it has tasks with tuples.
// With two, one replica would call a task cleaned up whose tuples are in the other.
func (b *Broker) bindStore(ctx context.Context) error {
	bound, err := b.parts.Store.Mark(ctx, storeMark)
	if err != nil || bound == b.parts.StoreID {
		return err
	}
	open, _, err := b.parts.Store.Backlog(ctx)
	if err == nil && bound != "" && open > 0 {
		err = fmt.Errorf("%d tasks have their tuples in the OpenFGA store %s, not in %s; let them end there, "+
			"or stop every replica and run `remit reset-store`", open, bound, b.parts.StoreID)
	}
	if err != nil {
		return err
	}
	return b.parts.Store.SetMark(storeMark, b.parts.StoreID)
}

// reconcileStanding deletes only the tuples of task:* that Remit has written.
func (b *Broker) reconcileStanding(ctx context.Context, wanted []string) error {
	tuples := func(tools []string) (out []grants.Tuple) {
		for _, tool := range tools {
			out = append(out, grants.StandingTuple(tool))
		}
		return out
	}
	mark := standingMark + " " + b.parts.StoreID
	before, err := b.parts.Store.Mark(ctx, mark)
	if err != nil {
		return err
	}
	stale := slices.DeleteFunc(strings.Fields(before), func(tool string) bool { return slices.Contains(wanted, tool) })
	if err := b.parts.Tuples.Delete(tuples(stale)); err != nil {
		return err
	}
	if after := strings.Join(wanted, " "); after != before {
		if err := b.parts.Store.SetMark(mark, after); err != nil {
			return err
		}
	}
	return b.parts.Tuples.Write(tuples(wanted))
}
