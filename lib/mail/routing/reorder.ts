interface Placed {
  id: string;
  priority: number;
}

const GAP = 10;

/** The priorities that must change for `moved` to run at `index` among `others`, which are in running order. */
export function prioritiesAfterMove(others: Placed[], moved: Placed, index: number): Placed[] {
  // Among equal priorities the older route, which has the smaller id, runs first.
  const leastAfter = (earlier: Placed, id: string) => earlier.priority + (earlier.id < id ? 0 : 1);
  const [before, after] = [others[index - 1], others[index]];
  if (!before) return after ? [{ id: moved.id, priority: after.priority - GAP }] : [];

  const between = after ? Math.floor((before.priority + after.priority) / 2) : before.priority + GAP;
  let previous = { id: moved.id, priority: Math.max(between, leastAfter(before, moved.id)) };
  const changes = [previous];
  for (const next of others.slice(index)) {
    const priority = leastAfter(previous, next.id);
    if (next.priority >= priority) break;
    changes.push((previous = { id: next.id, priority }));
  }
  return changes;
}
