// Finding things by their times, which are seconds from the dance's start.

const SLACK = 1e-3;

// The index of the last item that has begun by this time, or -1.
export function indexAt(items, time, timeOf = (item) => item.time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= time + SLACK) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function barAt(dance, time) {
  return Math.max(indexAt(dance.bars, time, (bar) => bar.start), 0);
}

// The value at x of the broken line through some points. It is level beyond its ends.
export function interpolate(xs, ys, x) {
  const before = indexAt(xs, x, (each) => each);
  if (before < 0) return ys[0];
  if (before === xs.length - 1) return ys[before];
  const share = (x - xs[before]) / (xs[before + 1] - xs[before]);
  return ys[before] + share * (ys[before + 1] - ys[before]);
}

// The time in another version of a dance that is on the same count.
export function onSameCount(time, before, after) {
  const shared = Math.min(before.beats.length, after.beats.length);
  if (!shared) return Math.min(time, after.length);
  const marks = (dance) => [0, ...dance.beats.slice(0, shared).map((beat) => beat.time)];
  const [old, fresh] = [marks(before), marks(after)];
  const beyond = Math.max(time - old[shared], 0);
  return Math.min(interpolate(old, fresh, time) + beyond, after.length);
}
