import { NOT_AN_OBJECT, entries, json, list, map } from "./containers.js";
import { Fault, MISSING, under } from "./errors.js";
import { current, type Reader } from "./run.js";
import * as scalars from "./scalars.js";
import { deeper, isObject, keysOf, put, type Entries } from "./tree.js";

type Constant = string | number | boolean;

const keySets = /* @__PURE__ */ new WeakMap<object, ReadonlySet<string>>();

function setOf(keys: readonly string[]): ReadonlySet<string> {
  let set = keySets.get(keys);
  if (set === undefined) keySets.set(keys, (set = new Set(keys)));
  return set;
}

function countKeys(object: object): number {
  let count = 0;
  for (const _ in object) count++;
  return count;
}

function forbidden(): never {
  throw new Fault("is not a field of this object");
}

/**
 * One record being read. The caller loads each field itself, and the common
 * case of each method is small enough to be inlined there.
 */
export class Fields<T> {
  declare readonly input: { readonly [Key in keyof T]?: unknown };
  /** The input, or a copy of it once a field has changed. */
  declare private output: Entries;
  declare private readonly depth: number;
  /** How many declared fields the input has had so far. */
  declare private seen: number;
  /** Whether a field of the output has been set to undefined, to remove it. */
  declare private hasGaps: boolean;

  constructor(value: unknown, depth: number) {
    if (!isObject(value)) throw NOT_AN_OBJECT;
    this.input = this.output = value as never;
    this.depth = deeper(depth);
    this.seen = 0;
    this.hasGaps = false;
  }

  /** Whether an optional field that may be null holds something else. */
  has(value: unknown): boolean {
    if (value === null) this.seen++;
    return value != null;
  }

  /** Whether an optional field is there. Null is read as absent. */
  present(key: string, value: unknown): boolean {
    if (value === null) this.remove(key);
    return value != null;
  }

  /** Whether a required field that may be null holds something else. */
  notNull(key: string, value: unknown): boolean {
    if (value === undefined) this.fill(key, null);
    return this.has(value);
  }

  /** A constant that a message may leave out, and a model always has. */
  tag(key: string, value: unknown, only: Constant): void {
    if (value === undefined) this.write(key, only);
    else this.constant(key, value, only);
  }

  constant(key: string, value: unknown, only: Constant): void {
    if (value === only && typeof only !== "number") this.seen++;
    else this.otherConstant(key, value, only);
  }

  string(key: string, value: unknown): string {
    if (!scalars.isText(value)) return this.read(key, value, scalars.string);
    this.seen++;
    return value;
  }

  boolean(key: string, value: unknown): void {
    if (typeof value === "boolean") this.seen++;
    else this.read(key, value, scalars.boolean);
  }

  integer(key: string, value: unknown): number {
    if (!Number.isSafeInteger(value))
      return this.read(key, value, scalars.integer);
    this.seen++;
    return value as number;
  }

  number(key: string, value: unknown): number {
    if (!scalars.isSmall(value)) return this.read(key, value, scalars.number);
    this.seen++;
    return value;
  }

  /** For an enum of a few strings, which are faster to compare than to look up. */
  member(
    key: string,
    value: unknown,
    read: scalars.LiteralReader<string>,
  ): void {
    const { values } = read;
    let index = 0;
    while (index < values.length && values[index] !== value) index++;
    if (index < values.length) this.seen++;
    else this.read(key, value, read);
  }

  list(key: string, value: unknown, item: Reader): void {
    if (value === undefined) return this.fill(key, []);
    this.seen++;
    try {
      const result = list(value, this.depth, item);
      if (result !== value) this.write(key, result);
    } catch (error) {
      throw under(key, error);
    }
  }

  map(key: string, value: unknown, entry: Reader): void {
    if (value === undefined) return this.fill(key, {});
    this.read(key, value, (object, depth) => map(object, depth, entry));
  }

  read<Value>(key: string, value: unknown, read: Reader<Value>): Value {
    this.seen++;
    try {
      if (value === undefined) throw MISSING;
      const result = read(value, this.depth);
      if (result !== value) this.write(key, result);
      return result;
    } catch (error) {
      throw under(key, error);
    }
  }

  /** Runs a check on a field that has been read, and that a quick test doubts. */
  check(key: string, check: Reader<Fault | undefined>): void {
    if (current.mode === "create") return;
    const fault = check(this.output[key], this.depth);
    if (fault !== undefined) throw fault.under(key);
  }

  /** The model of a record that keeps its undeclared fields. */
  open(keys: readonly string[], read: Reader = json): T {
    if (this.hasGaps) this.closeGaps();
    if (countKeys(this.input) === this.seen) return this.output as T;
    return entries(this.output, this.depth, read, setOf(keys)) as T;
  }

  closed(keys: readonly string[]): T {
    return this.open(keys, forbidden);
  }

  private remove(key: string): void {
    this.seen++;
    this.hasGaps = true;
    this.write(key, undefined);
  }

  /** It builds the output anew, since `delete` would slow every later access. */
  private closeGaps(): void {
    const { output } = this;
    this.output = {};
    for (const key of keysOf(output)) put(this.output, key, output[key]);
  }

  private otherConstant(key: string, value: unknown, only: Constant): void {
    if (value === undefined) this.fill(key, only);
    else if (value === only && scalars.isSmall(value)) this.seen++;
    else this.read(key, value, scalars.literal([only]));
  }

  /** A required field is absent. A model may leave it to the encoder. */
  private fill(key: string, value: unknown): void {
    if (current.mode === "decode") throw MISSING.under(key);
    this.write(key, value);
  }

  private write(key: string, value: unknown): void {
    if (this.output === this.input) this.output = { ...this.output };
    put(this.output, key, value);
  }
}
