import { Refusal, type Check, type Loss } from "./cursor.js";
import { callHook, type Hook } from "./hooks.js";
import { CONFLICT, fieldOf, grafted, merged, pruned } from "./paths.js";
import { same, valueAt, type Keys } from "./paths.js";
import { Reshaping } from "./reshaping.js";
import { isObject, keysOf, own, put, without, type Entries } from "./tree.js";

export type Step = (edit: Edit) => void;

/** One step between adjacent versions, in one direction. */
export interface Hop {
  readonly from: string;
  readonly to: string;
  /** The function for a whole message, by its type's key. */
  readonly entries: Readonly<Record<string, Step>>;
  /** The key that a type has in the target, where that differs. */
  readonly renames?: Readonly<Record<string, string>>;
}

type Values = readonly unknown[];

/**
 * The operations that generated converters are made of. One about objects or
 * arrays passes any other value through. `reason` and `scopes` are those of the
 * refusal that it may throw.
 */
export class Edit extends Reshaping {
  // What compareAs, part, expect and route leave for the next operation.
  private spelled: unknown;
  private parts: [step: Step | null, holds: Keys[]][] = [];
  private expectations: [after: Check, before: Check, last: boolean][] = [];
  private routes: [source: Keys, target: Keys, keep: number, Values][] = [];

  /** Names the type of a message whose own became several. */
  become(type: string): void {
    this.type = type;
  }

  refuse(reason: string, ...scopes: string[]): void {
    throw this.refusal(reason, scopes);
  }

  refuseNull(reason: string, ...scopes: string[]): void {
    if (this.value === null) throw this.refusal(reason, scopes);
  }

  require(check: Check, reason: string, ...scopes: string[]): void {
    if (!this.passes(check)) throw this.refusal(reason, scopes);
  }

  /** Exchanges a value for one that means the same, and tells whether it did. */
  swap(old: unknown, replacement: unknown): boolean {
    if (!same(this.value, old)) return false;
    this.value = replacement;
    return true;
  }

  /** As `swap`, with a loss. */
  replace(old: unknown, replacement: unknown): boolean {
    const replaced = this.swap(old, replacement);
    if (replaced) this.lose("replaced");
    return replaced;
  }

  ifFrom(version: string, step: Step): void {
    if (this.crossing.passed.includes(version)) step(this);
  }

  /** Removes the value, with one loss, if the step refuses within this scope. */
  orDrop(scope: string, step: Step): void {
    const [depth, mark] = [this.path.length, this.crossing.losses.length];
    try {
      step(this);
    } catch (error) {
      if (!(error instanceof Refusal && error.scopes.includes(scope))) {
        throw error;
      }
      this.path.length = depth;
      this.crossing.losses.length = mark;
      this.lose("dropped");
      this.value = undefined;
    }
  }

  /** Keeps the result of the first step that does not refuse. */
  firstOf(steps: readonly Step[], reason: string, ...scopes: string[]): void {
    for (const step of steps) {
      const { result, losses, refusal } = this.attempt(step);
      if (refusal) continue;
      this.value = result;
      for (const loss of losses) this.crossing.losses.push(loss);
      return;
    }
    throw this.refusal(reason, scopes);
  }

  /** Adds a part to the next `merge`, if the value passes. */
  part(check: Check, step: Step | null, ...holds: Keys[]): void {
    if (this.passes(check)) this.parts.push([step, holds]);
  }

  /** Converts the value as each part, and keeps the edits of them all. */
  merge(otherwise: Step | null, reason: string, ...scopes: string[]): void {
    const parts = this.parts.splice(0);
    if (parts.length === 0) return otherwise?.(this);
    const lost = new Map<string, Loss>();
    const results = parts.map(([step]) => {
      const { result, losses, refusal } = this.attempt(step);
      if (refusal) throw refusal;
      for (const loss of losses) lost.set(loss.kind + loss.path, loss);
      return result;
    });
    const whole = results.reduce((a, b) =>
      a === CONFLICT ? a : merged(this.value, a, b),
    );
    const isKept = parts.every(([, holds], at) =>
      holds.every((keys) =>
        same(valueAt(whole, keys), valueAt(results[at], keys)),
      ),
    );
    if (whole === CONFLICT || !isKept) throw this.refusal(reason, scopes);
    this.value = whole;
    for (const loss of lost.values()) this.crossing.losses.push(loss);
  }

  /** Tells the next `verify` that only a value `before` may give one `after`. */
  expect(after: Check, before: Check): void {
    this.expectations.push([after, before, false]);
  }

  /** If the result passes `after`, the expectations that follow do not count. */
  expectLast(after: Check, before: Check): void {
    this.expectations.push([after, before, true]);
  }

  verify(step: Step | null, reason: string, ...scopes: string[]): void {
    const [expectations, given] = [this.expectations.splice(0), this.value];
    this.draft = undefined;
    step?.(this);
    for (const [after, before, last] of expectations) {
      if (!this.passes(after)) continue;
      if (!this.accepts(before, given)) throw this.refusal(reason, scopes);
      if (last) break;
    }
  }

  skipNull(key: string): void {
    if (fieldOf(this.value, key) === null) this.set(key);
  }

  /** The next operation compares the step's result with its quiet values. */
  compareAs(key: string, step: Step): void {
    const held = fieldOf(this.value, key);
    if (held !== undefined) this.spelled = this.visit(key, held, step);
  }

  /** Removes a field, with a loss unless it holds one of `quiet`. */
  drop(key: string, ...quiet: unknown[]): void {
    const held = fieldOf(this.value, key);
    if (held === undefined) return;
    if (!this.isQuiet(held, quiet)) this.lose("dropped", key);
    this.set(key);
  }

  /** Removes a field that holds one of `quiet`, and refuses any other value. */
  leaveOut(key: string, quiet: Values, reason: string, ...scopes: string[]) {
    const held = fieldOf(this.value, key);
    if (held === undefined) return;
    if (!this.isQuiet(held, quiet)) throw this.refusal(reason, scopes, key);
    this.set(key);
  }

  /** As `drop`, but a field that holds one of `quiet` stays. */
  dropUndeclared(key: string, ...quiet: unknown[]): void {
    const held = fieldOf(this.value, key);
    if (held !== undefined && !this.isQuiet(held, quiet)) this.drop(key);
  }

  refuseUndeclared(
    key: string,
    quiet: Values,
    reason: string,
    ...scopes: string[]
  ): void {
    const held = fieldOf(this.value, key);
    if (held === undefined || this.isQuiet(held, quiet)) return;
    throw this.refusal(reason, scopes, key);
  }

  /** Writes the value that an absent field stands for. */
  spellOut(key: string, filler: unknown): void {
    if (this.lacks(key)) this.set(key, filler);
  }

  /** As `spellOut`, with a loss. */
  fill(key: string, filler: unknown): void {
    if (this.lacks(key)) this.lose("filled", key);
    this.spellOut(key, filler);
  }

  need(key: string, reason: string, ...scopes: string[]): void {
    if (this.lacks(key)) throw this.refusal(reason, scopes, key);
  }

  onField(key: string, step: Step): void {
    const held = fieldOf(this.value, key);
    if (held === undefined) return;
    const result = this.visit(key, held, step);
    if (result !== held) this.set(key, result);
  }

  onOthers(known: Keys, step: Step): void {
    this.onFields(this.others(known), step);
  }

  onOthersLike(known: Keys, keys: Check, step: Step): void {
    const like = this.others(known).filter((key) => this.accepts(keys, key));
    this.onFields(like, step);
  }

  onItem(index: number, step: Step): void {
    this.visitItems(index, index + 1, step);
  }

  onItems(step: Step): void {
    this.visitItems(0, Infinity, step);
  }

  onItemsFrom(start: number, step: Step): void {
    this.visitItems(start, Infinity, step);
  }

  rename(old: string, key: string, reason: string, ...scopes: string[]): void {
    const held = fieldOf(this.value, old);
    if (held === undefined) return;
    if (this.has(key)) throw this.refusal(reason, scopes, old);
    this.set(old);
    this.set(key, held);
  }

  /** Adds to the next `move`. `starts` are for absent objects on the way. */
  route(source: Keys, target: Keys, keep: number, ...starts: unknown[]): void {
    this.routes.push([source, target, keep, starts]);
  }

  /** Takes each route's value, converts the rest, and puts each in its place. */
  move(step: Step | null, reason: string, ...scopes: string[]): void {
    const routes = this.routes.splice(0);
    if (!isObject(this.value)) return;
    const taken = routes.map(([source, , keep]) => {
      const moved = valueAt(this.value, source);
      if (moved === undefined) return undefined;
      this.value = this.draft = pruned(this.value as Entries, source, keep);
      return moved;
    });
    step?.(this);
    routes.forEach(([source, target, , starts], at) => {
      if (taken[at] === undefined) return;
      this.value = this.draft = grafted(this.value, target, starts, taken[at]);
      if (this.value === CONFLICT)
        throw this.refusal(reason, scopes, ...source);
    });
  }

  /** Gives hand-written code some fields, and puts in those that it returns. */
  hook(
    name: string,
    hook: Hook | null,
    takes: Keys,
    gives: Keys,
    check: Check,
    reason: string,
    ...scopes: string[]
  ): void {
    const { value } = this;
    if (!isObject(value)) return;
    if (hook === null) {
      throw this.refusal(`the hook ${name} has no TypeScript file`, scopes);
    }
    const given = Object.fromEntries(takes.map((k) => [k, own(value, k)]));
    const { fields, lost, reason: why } = callHook(hook, given);
    if (why !== undefined) {
      throw this.refusal(`the hook ${name} refuses: ${why}`, scopes);
    }
    if (
      fields === undefined ||
      keysOf(fields).some((key) => !gives.includes(key)) ||
      lost.some((key) => !takes.includes(key) && !gives.includes(key)) ||
      !this.accepts(check, fields)
    ) {
      throw this.refusal(reason, scopes);
    }
    for (const key of new Set(lost)) {
      if (!takes.includes(key)) this.lose("filled", key);
      else this.lose(gives.includes(key) ? "replaced" : "dropped", key);
    }
    this.value = { ...takes.reduce(without, value), ...fields };
  }

  private lacks(key: string): boolean {
    return isObject(this.value) && own(this.value, key) === undefined;
  }

  private isQuiet(held: unknown, quiet: Values): boolean {
    const compared = this.spelled === undefined ? held : this.spelled;
    this.spelled = undefined;
    return quiet.some((each) => same(compared, each));
  }

  /** One copy serves them all, however many are dropped. */
  private onFields(keys: Keys, step: Step): void {
    const object = this.value as Entries;
    let copy: Entries | undefined;
    for (const key of keys) {
      const result = this.visit(key, object[key], step);
      if (result === object[key]) continue;
      copy ??= { ...object };
      if (result === undefined) delete copy[key];
      else put(copy, key, result);
    }
    if (copy) this.value = this.draft = copy;
  }
}
