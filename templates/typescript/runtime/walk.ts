import { equal } from "./equality.js";
import { segment } from "./errors.js";
import { byCodePoint, deeper, isObject, keysOf, own, plain } from "./tree.js";
import { isContainer, put, without, type Entries } from "./tree.js";

/** Converts one value. It returns the value itself when nothing changes. */
export type Convert = (value: unknown, at: Walk) => unknown;

/** One step between adjacent versions, in one direction. */
export interface Hop {
  readonly from: string;
  readonly to: string;
  /** The function for a whole message, by its type's key. */
  readonly entries: Readonly<Record<string, Convert>>;
  /** The key that a type has in the target, where that differs. */
  readonly renames?: Readonly<Record<string, string>>;
}

/** Something that a rule discarded, replaced or made up. */
export interface Loss {
  /** A JSON pointer into the message as it entered the step. */
  readonly path: string;
  readonly from: string;
  readonly to: string;
  readonly kind: "dropped" | "replaced" | "filled";
}

interface Route {
  readonly from: readonly string[];
  readonly to: readonly string[];
  /** An object that the move empties is removed, past this many keys. */
  readonly keep?: number;
}

/** Thrown within a step. An enclosing value in one of `scopes` is dropped. */
export class Refusal {
  readonly path: string;
  readonly reason: string;
  readonly scopes: readonly string[];

  constructor(path: string, reason: string, scopes: readonly string[]) {
    this.path = path;
    this.reason = reason;
    this.scopes = scopes;
  }
}

interface Outcome {
  readonly path: string;
  readonly result: unknown;
  readonly losses: readonly Loss[];
}

/**
 * One message on its way through one hop. A method about objects or arrays
 * passes any other value through.
 */
export class Walk {
  private readonly hop: Hop;
  private readonly losses: Loss[];
  private readonly path: (string | number)[] = [];
  /** The newest copy, which nothing else has seen and so may be edited. */
  private draft: Entries | undefined;
  private tried: Map<unknown, Map<unknown, Outcome>> | undefined;

  constructor(hop: Hop, losses: Loss[]) {
    this.hop = hop;
    this.losses = losses;
  }

  refusal(reason: string, ...scopes: string[]): Refusal {
    return new Refusal(this.pointer(), reason, scopes);
  }

  passes(
    check: (value: unknown, depth: number) => unknown,
    value: unknown,
  ): boolean {
    // Verdicts are remembered by identity, so the value must stay as it is.
    this.draft = undefined;
    return check(value, this.path.length) === undefined;
  }

  equals(value: unknown, other: unknown): boolean {
    return equal(value, other);
  }

  tagOf(value: unknown, key: string): unknown {
    return plain(fieldOf(value, key));
  }

  replaced(replacement: unknown): unknown {
    this.lose("replaced");
    return replacement;
  }

  skipNull(value: unknown, key: string): unknown {
    return fieldOf(value, key) === null ? this.edit(value, key) : value;
  }

  /** Removes a field, with a loss unless it holds one of `quiet`. */
  drop(value: unknown, key: string, ...quiet: unknown[]): unknown {
    const field = fieldOf(value, key);
    if (field === undefined) return value;
    if (!quiet.some((each) => equal(field, each))) this.lose("dropped", key);
    return this.edit(value, key);
  }

  /** Removes a field that holds one of `quiet`, and refuses any other value. */
  leaveOut(
    value: unknown,
    key: string,
    quiet: readonly unknown[],
    reason: string,
    ...scopes: string[]
  ): unknown {
    const field = fieldOf(value, key);
    if (field === undefined) return value;
    if (quiet.some((each) => equal(field, each))) return this.edit(value, key);
    throw new Refusal(this.pointer(key), reason, scopes);
  }

  /** Writes the value that an absent field stood for. */
  spellOut(value: unknown, key: string, filler: unknown): unknown {
    return lacks(value, key) ? this.edit(value, key, filler) : value;
  }

  /** Writes a rule's value in an absent field, with a loss. */
  fill(value: unknown, key: string, filler: unknown): unknown {
    if (lacks(value, key)) this.lose("filled", key);
    return this.spellOut(value, key, filler);
  }

  need(value: unknown, key: string, reason: string, ...scopes: string[]): void {
    if (lacks(value, key)) throw new Refusal(this.pointer(key), reason, scopes);
  }

  field(
    value: unknown,
    key: string,
    convert: Convert,
    scope?: string,
  ): unknown {
    const field = fieldOf(value, key);
    if (field === undefined) return value;
    const isDraft = value === this.draft;
    const result = this.inside(key, field, convert, scope);
    if (isDraft) this.draft = value as Entries;
    return result === field ? value : this.edit(value, key, result);
  }

  others(
    value: unknown,
    known: readonly string[],
    convert: Convert,
    scope?: string,
  ): unknown {
    if (!isObject(value)) return value;
    let copy: Entries | undefined;
    const keys = keysOf(value).filter((key) => !known.includes(key));
    for (const key of keys.sort(byCodePoint)) {
      const result = this.inside(key, value[key], convert, scope);
      if (result === value[key]) continue;
      copy ??= { ...value };
      if (result === undefined) delete copy[key];
      else put(copy, key, result);
    }
    return copy ?? value;
  }

  item(value: unknown, index: number, convert: Convert): unknown {
    if (!Array.isArray(value) || index >= value.length) return value;
    const result = this.inside(index, value[index], convert);
    if (result === value[index]) return value;
    return value.map((item: unknown, at) => (at === index ? result : item));
  }

  items(value: unknown, start: number, convert: Convert, scope?: string) {
    if (!Array.isArray(value)) return value;
    let copy: unknown[] | undefined;
    for (let index = start; index < value.length; index++) {
      const result = this.inside(index, value[index], convert, scope);
      if (result !== value[index]) copy ??= value.slice(0, index);
      if (result !== undefined) copy?.push(result);
    }
    return copy ?? value;
  }

  /** Takes the value at every route's source, then puts each at its target. */
  move(
    value: unknown,
    routes: readonly Route[],
    reason: string,
    ...scopes: string[]
  ): unknown {
    const taken = routes.map((route) => {
      const moved = route.from.reduce(fieldOf, value);
      if (moved !== undefined) {
        value = pruned(value as Entries, route.from, route.keep ?? 0);
      }
      return { route, moved };
    });
    for (const { route, moved } of taken) {
      if (moved === undefined) continue;
      value = grafted(value, route.to, moved);
      if (value === undefined) {
        throw new Refusal(this.pointer(...route.from), reason, scopes);
      }
    }
    return value;
  }

  /** The result of the first function that does not refuse. */
  firstOf(
    value: unknown,
    functions: readonly Convert[],
    reason: string,
    ...scopes: string[]
  ): unknown {
    for (const convert of functions) {
      const { result, losses } = this.attempt(convert, value);
      for (const loss of losses) this.losses.push(loss);
      if (result !== undefined) return result;
    }
    throw this.refusal(reason, ...scopes);
  }

  /** Outcomes are remembered, or nested unions would take 2^n steps. */
  private attempt(convert: Convert, value: unknown): Outcome {
    const path = this.pointer();
    const tried = (this.tried ??= new Map());
    const known: Map<unknown, Outcome> = tried.get(convert) ?? new Map();
    tried.set(convert, known);
    const earlier = known.get(value);
    if (earlier?.path === path) return earlier;
    const [depth, mark] = [this.path.length, this.losses.length];
    let result: unknown;
    this.draft = undefined;
    try {
      result = convert(value, this);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.path.length = depth;
      this.losses.length = mark;
    }
    this.draft = undefined;
    const outcome = { path, result, losses: this.losses.splice(mark) };
    known.set(value, outcome);
    return outcome;
  }

  /** The converted part, or undefined when a refusal in `scope` drops it. */
  private inside(
    key: string | number,
    part: unknown,
    convert: Convert,
    scope?: string,
  ): unknown {
    const depth = this.path.length + 1;
    if (isContainer(part)) deeper(depth);
    const mark = this.losses.length;
    let result: unknown;
    this.path.push(key);
    try {
      result = convert(part, this);
    } catch (error) {
      const scopes = error instanceof Refusal ? error.scopes : [];
      if (scope === undefined || !scopes.includes(scope)) throw error;
      this.path.length = depth;
      this.losses.length = mark;
      this.lose("dropped");
    }
    this.path.pop();
    this.draft = undefined;
    return result;
  }

  /** Sets a field of an object, or with no `field` removes it. */
  private edit(value: unknown, key: string, field?: unknown): Entries {
    const object = value as Entries;
    if (field === undefined) return (this.draft = without(object, key));
    const draft = object === this.draft ? object : { ...object };
    put(draft, key, field);
    return (this.draft = draft);
  }

  private lose(kind: Loss["kind"], ...keys: string[]): void {
    const { from, to } = this.hop;
    this.losses.push({ path: this.pointer(...keys), from, to, kind });
  }

  private pointer(...keys: string[]): string {
    return [...this.path, ...keys].map(segment).join("");
  }
}

function fieldOf(value: unknown, key: string): unknown {
  return isObject(value) ? own(value, key) : undefined;
}

function lacks(value: unknown, key: string): boolean {
  return isObject(value) && own(value, key) === undefined;
}

/** A copy that lacks the value at `keys`, which is there. */
function pruned(
  holder: Entries,
  keys: readonly string[],
  keep: number,
): Entries {
  const [key = "", ...rest] = keys;
  if (rest.length === 0) return without(holder, key);
  const inner = pruned(holder[key] as Entries, rest, keep - 1);
  const isSpent = keep <= 0 && keysOf(inner).length === 0;
  return isSpent ? without(holder, key) : { ...holder, [key]: inner };
}

/** A copy with a value at `keys`, or undefined when that place is taken. */
function grafted(
  holder: unknown,
  keys: readonly string[],
  moved: unknown,
): unknown {
  if (keys.length === 0) return holder === undefined ? moved : undefined;
  if (holder !== undefined && !isObject(holder)) return undefined;
  const [key = "", ...rest] = keys;
  const inner = grafted(fieldOf(holder, key), rest, moved);
  return inner === undefined ? undefined : { ...holder, [key]: inner };
}
