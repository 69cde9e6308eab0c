import { segment } from "./errors.js";
import { fieldOf } from "./paths.js";
import { MAX_DEPTH, deeper, isContainer, plain } from "./tree.js";
import { put, without, type Entries } from "./tree.js";

export type Check = (value: unknown, depth: number) => unknown;

/** Something that a rule discarded, replaced or made up. */
export interface Loss {
  /** A JSON pointer into the message as it entered the step. */
  readonly path: string;
  readonly from: string;
  readonly to: string;
  readonly kind: "dropped" | "replaced" | "filled";
}

/** The nearest `orDrop` around it with one of `scopes` drops its value instead. */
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

export interface Outcome {
  readonly result: unknown;
  readonly losses: readonly Loss[];
  readonly refusal?: Refusal | undefined;
}

/** One message on its way between two adjacent versions. */
export interface Crossing {
  readonly from: string;
  readonly to: string;
  /** The versions that it was in before. */
  readonly passed: readonly string[];
  readonly losses: Loss[];
}

/**
 * A place in a message that is being converted. It copies an object or an array
 * before it changes it. A value that is dropped becomes undefined.
 */
export class Cursor {
  value: unknown;
  type: string;
  protected readonly crossing: Crossing;
  protected readonly path: (string | number)[] = [];
  /** The newest copy, which nothing else has seen and so may be changed. */
  protected draft: unknown;
  private outcomes: Map<unknown, Map<string, [unknown, Outcome][]>> | undefined;

  constructor(value: unknown, type: string, crossing: Crossing) {
    this.value = value;
    this.type = type;
    this.crossing = crossing;
  }

  passes(check: Check): boolean {
    return this.accepts(check, this.value);
  }

  has(key: string): boolean {
    return fieldOf(this.value, key) !== undefined;
  }

  tag(key: string): unknown {
    return plain(fieldOf(this.value, key));
  }

  protected accepts(check: Check, value: unknown): boolean {
    // Verdicts are remembered by identity, so the value must stay as it is.
    this.draft = undefined;
    return check(value, this.path.length) === undefined;
  }

  protected lose(kind: Loss["kind"], key?: string | number): void {
    const { from, to, losses } = this.crossing;
    const path = this.pointer() + (key === undefined ? "" : segment(key));
    losses.push({ path, from, to, kind });
  }

  protected refusal(
    reason: string,
    scopes: readonly string[],
    ...keys: (string | number)[]
  ): Refusal {
    const path = this.pointer() + keys.map(segment).join("");
    return new Refusal(path, reason, scopes);
  }

  /** Sets a field of the current object, or with no `field` removes it. */
  protected set(key: string, field?: unknown): void {
    const object = this.value as Entries;
    if (field === undefined) {
      this.value = this.draft = without(object, key);
      return;
    }
    if (object !== this.draft) this.value = this.draft = { ...object };
    put(this.value as Entries, key, field);
  }

  /** What a step makes of a part of the value. */
  protected visit(
    key: string | number,
    part: unknown,
    step: (edit: this) => void,
  ): unknown {
    const { value, draft, path } = this;
    if (path.push(key) >= MAX_DEPTH && isContainer(part)) deeper(path.length);
    this.value = part;
    step(this);
    path.pop();
    const result = this.value;
    this.value = value;
    this.draft = draft;
    return result;
  }

  protected visitItems(start: number, end: number, step: (edit: this) => void) {
    const items = this.value;
    if (!Array.isArray(items)) return;
    let copy: unknown[] | undefined;
    for (let index = start; index < end && index < items.length; index++) {
      const result = this.visit(index, items[index], step);
      if (result !== items[index]) copy ??= items.slice(0, index);
      if (result !== undefined) copy?.push(result);
    }
    if (copy === undefined) return;
    this.value = end < items.length ? copy.concat(items.slice(end)) : copy;
  }

  /**
   * Runs a step and undoes it. Outcomes are remembered, or nested unions would
   * take exponential time.
   */
  protected attempt(step: ((edit: this) => void) | null): Outcome {
    const { value: given, path, crossing } = this;
    if (step === null) return { result: given, losses: [] };
    const known = this.outcomesOf(step);
    const earlier = known.find(([value]) => value === given);
    if (earlier) return earlier[1];
    const [depth, mark] = [path.length, crossing.losses.length];
    let refusal: Refusal | undefined;
    this.draft = undefined;
    try {
      step(this);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal = error;
      path.length = depth;
    }
    const losses = crossing.losses.splice(mark);
    const outcome = { result: this.value, losses, refusal };
    known.push([given, outcome]);
    this.value = given;
    this.draft = undefined;
    return outcome;
  }

  /** What a step has made of each value at this place. */
  private outcomesOf(step: unknown): [unknown, Outcome][] {
    const all = (this.outcomes ??= new Map());
    if (!all.has(step)) all.set(step, new Map());
    const [places, pointer] = [all.get(step), this.pointer()];
    if (!places.has(pointer)) places.set(pointer, []);
    return places.get(pointer);
  }

  private pointer(): string {
    let pointer = "";
    for (const key of this.path) pointer += segment(key);
    return pointer;
  }
}
