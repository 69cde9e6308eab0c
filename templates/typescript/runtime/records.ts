import { NOT_AN_OBJECT, entries, json, list, map } from "./containers.js";
import { Fault, MISSING, under } from "./errors.js";
import { current, type Reader } from "./run.js";
import * as scalars from "./scalars.js";
import { deeper, isObject, put, without, type Entries } from "./tree.js";

/** The keys that a record declares. */
export class Keys {
  readonly declared: ReadonlySet<string>;
  /** The declared key last seen at each position: a peer keeps one order. */
  private readonly recent: string[];

  constructor(...keys: string[]) {
    this.declared = new Set(keys);
    this.recent = keys;
  }

  /** Whether the object has only declared keys. */
  cover(object: Entries): boolean {
    const recent = this.recent;
    let position = 0;
    for (const key in object) {
      if (position === recent.length) return false;
      if (key !== recent[position]) {
        if (!this.declared.has(key)) return false;
        recent[position] = key;
      }
      position++;
    }
    return true;
  }
}

function forbidden(): never {
  throw new Fault("is not a field of this object");
}

/**
 * One record being read. The caller loads each field itself, and the common
 * case of each method is small enough to be inlined there.
 */
export class Fields {
  declare readonly input: Entries;
  declare private output: Entries;
  declare private readonly depth: number;

  constructor(value: unknown, depth: number) {
    if (!isObject(value)) throw NOT_AN_OBJECT;
    this.input = value;
    this.output = value;
    this.depth = deeper(depth);
  }

  /** Whether an optional field is there. Null is read as absent. */
  present(key: string, value: unknown): boolean {
    if (value === null) return this.remove(key);
    return value !== undefined;
  }

  /** Whether a required field that may be null holds something else. */
  notNull(key: string, value: unknown): boolean {
    if (value !== undefined) return value !== null;
    this.fill(key, null);
    return false;
  }

  /** A constant that a message may leave out, and a model always has. */
  tag(key: string, value: unknown, constant: string | number | boolean): void {
    if (value === undefined) this.write(key, constant);
    else this.constant(key, value, constant);
  }

  constant(key: string, value: unknown, only: string | number | boolean): void {
    if (value === only) return;
    if (value === undefined) this.fill(key, only);
    else this.read(key, value, scalars.literal([only]));
  }

  string(key: string, value: unknown): void {
    if (typeof value !== "string") this.read(key, value, scalars.string);
  }

  boolean(key: string, value: unknown): void {
    if (typeof value !== "boolean") this.read(key, value, scalars.boolean);
  }

  integer(key: string, value: unknown): void {
    if (!Number.isSafeInteger(value)) this.read(key, value, scalars.integer);
  }

  number(key: string, value: unknown): void {
    if (!Number.isFinite(value)) this.read(key, value, scalars.number);
  }

  list(key: string, value: unknown, item: Reader): void {
    if (value === undefined) return this.fill(key, []);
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

  read(key: string, value: unknown, read: Reader): void {
    try {
      if (value === undefined) throw MISSING;
      const result = read(value, this.depth);
      if (result !== value) this.write(key, result);
    } catch (error) {
      throw under(key, error);
    }
  }

  /** The model of a record that keeps its undeclared fields. */
  open<T>(keys: Keys, read: Reader = json): T {
    if (keys.cover(this.input)) return this.output as T;
    return entries(this.output, this.depth, read, keys.declared) as T;
  }

  closed<T>(keys: Keys): T {
    return this.open(keys, forbidden);
  }

  /** A required field is absent. A model may leave it to the encoder. */
  private fill(key: string, value: unknown): void {
    if (current.mode === "decode") throw MISSING.under(key);
    this.write(key, value);
  }

  private write(key: string, value: unknown): void {
    if (this.output === this.input) this.output = { ...this.input };
    put(this.output, key, value);
  }

  private remove(key: string): false {
    this.output = without(this.output, key);
    return false;
  }
}
