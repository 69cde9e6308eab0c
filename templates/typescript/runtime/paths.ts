// Compares, merges and moves the parts of trees. Nothing here changes its input.

import { equal } from "./equality.js";
import { isObject, keysOf, own, put, without, type Entries } from "./tree.js";

export type Keys = readonly string[];

export const CONFLICT = {};

export function fieldOf(value: unknown, key: string): unknown {
  return isObject(value) ? own(value, key) : undefined;
}

export function valueAt(value: unknown, keys: Keys): unknown {
  return keys.reduce(fieldOf, value);
}

/** JSON's equality. Parts that both share are not looked into. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a === typeof b && typeof a !== "object") return false;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, at) => same(item, b[at]));
  }
  if (!isObject(a) || !isObject(b)) return equal(a, b);
  const keys = keysOf(a);
  if (keys.length !== keysOf(b).length) return false;
  return keys.every((key) => same(a[key], own(b, key)));
}

/** `base` with the edits of both, or CONFLICT. */
export function merged(base: unknown, a: unknown, b: unknown): unknown {
  if (same(b, base) || same(a, b)) return a;
  if (same(a, base)) return b;
  if (isObject(base) && isObject(a) && isObject(b)) {
    const fields = {};
    for (const key of Object.keys({ ...a, ...b, ...base })) {
      const field = merged(own(base, key), own(a, key), own(b, key));
      if (field === CONFLICT) return CONFLICT;
      if (field !== undefined) put(fields, key, field);
    }
    return fields;
  }
  if (Array.isArray(base) && Array.isArray(a) && Array.isArray(b)) {
    if (a.length !== base.length || b.length !== base.length) return CONFLICT;
    const items = base.map((item, at) => merged(item, a[at], b[at]));
    return items.includes(CONFLICT) ? CONFLICT : items;
  }
  return CONFLICT;
}

/**
 * A copy without the value at `keys`, which is there. Past the first `keep`
 * keys, an object that this empties goes too.
 */
export function pruned(holder: Entries, keys: Keys, keep: number): Entries {
  const [key = "", ...rest] = keys;
  if (rest.length === 0) return without(holder, key);
  const inner = pruned(holder[key] as Entries, rest, keep - 1);
  const isSpent = keep <= 0 && keysOf(inner).length === 0;
  return isSpent ? without(holder, key) : { ...holder, [key]: inner };
}

/** A copy with a value at `keys`, or CONFLICT if that place is taken. */
export function grafted(
  holder: unknown,
  keys: Keys,
  starts: readonly unknown[],
  moved: unknown,
): unknown {
  if (!isObject(holder)) return CONFLICT;
  const [key = "", ...rest] = keys;
  const held = own(holder, key);
  if (rest.length > 0) {
    const inner = held === undefined ? (starts[0] ?? {}) : held;
    moved = grafted(inner, rest, starts.slice(1), moved);
  } else if (held !== undefined) {
    return CONFLICT;
  }
  return moved === CONFLICT ? CONFLICT : { ...holder, [key]: moved };
}
