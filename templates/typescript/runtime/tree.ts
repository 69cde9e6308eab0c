import { DecodeError } from "./errors.js";

/** Any JSON value. An integer past 2^53 is a bigint. */
export type Json =
  | null
  | boolean
  | number
  | bigint
  | string
  | Json[]
  | { [key: string]: Json | undefined };

export type Entries = Record<string, unknown>;

export type Kind =
  "null" | "boolean" | "integer" | "fraction" | "string" | "array" | "object";

export const MAX_DEPTH = 128;
/** 2^53. A bundler keeps any arithmetic at the top level, so it is spelled out. */
export const SAFE = 9007199254740992;

/** The depth of what lies inside an object or array at this depth. */
export function deeper(depth: number): number {
  if (depth >= MAX_DEPTH) throw tooDeep();
  return depth + 1;
}

function tooDeep(): DecodeError {
  return new DecodeError("range", "", `nested more than ${MAX_DEPTH} deep`);
}

export function isObject(value: unknown): value is Entries {
  if (typeof value !== "object" || value === null) return false;
  return value.constructor === Object || hasPlainPrototype(value);
}

export function isContainer(value: unknown): boolean {
  return Array.isArray(value) || isObject(value);
}

function hasPlainPrototype(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The value at a key, never an inherited one such as `constructor`. */
export function own(object: object, key: string): unknown {
  return Object.hasOwn(object, key) ? (object as Entries)[key] : undefined;
}

export function put(object: Entries, key: string, value: unknown): void {
  if (key === "__proto__") {
    const open = { enumerable: true, writable: true, configurable: true };
    Object.defineProperty(object, key, { value, ...open });
  } else {
    object[key] = value;
  }
}

/** A copy that lacks a key. `delete` would make every later access slow. */
export function without(object: Entries, unwanted: string): Entries {
  const { [unwanted]: _, ...copy } = object;
  return copy;
}

/** The keys that hold a value. */
export function keysOf(object: Entries): string[] {
  return Object.keys(object).filter((key) => object[key] !== undefined);
}

export function byCodePoint(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/** Undefined for what JSON lacks. */
export function kindOf(value: unknown): Kind | undefined {
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  if (typeof value === "bigint" || Number.isInteger(value)) return "integer";
  if (value === null) return "null";
  if (isObject(value)) return "object";
  if (Array.isArray(value)) return "array";
  if (Number.isFinite(value)) return "fraction";
  return value instanceof Date ? "string" : undefined;
}

function padded(value: number, digits = 2): string {
  return String(value).padStart(digits, "0");
}

/** RFC 3339 text in UTC, or undefined for an instant that has none. */
export function timestampText(date: Date, nanos?: number): string | undefined {
  const year = date.getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) return undefined;
  const day = `${padded(year, 4)}-${padded(date.getUTCMonth() + 1)}-${padded(date.getUTCDate())}`;
  const time = `${padded(date.getUTCHours())}:${padded(date.getUTCMinutes())}:${padded(date.getUTCSeconds())}`;
  let fraction = nanos ?? date.getUTCMilliseconds() * 1e6;
  if (fraction === 0) return `${day}T${time}Z`;
  let digits = 9;
  for (; fraction % 10 === 0; digits--) fraction /= 10;
  return `${day}T${time}.${padded(fraction, digits)}Z`;
}

/** A Date as its text and a small bigint as a number; all else as it is. */
export function plain(value: unknown): unknown {
  if (typeof value === "bigint") {
    return value >= -SAFE && value <= SAFE ? Number(value) : value;
  }
  return value instanceof Date ? (timestampText(value) ?? value) : value;
}

/** Whether a value or key passes the test. It also enforces the depth limit. */
export function holds(
  tree: unknown,
  test: (leaf: unknown) => boolean,
  depth = 0,
): boolean {
  const isArray = Array.isArray(tree);
  if (!isArray && !isObject(tree)) return test(tree);
  const inner = deeper(depth);
  let found = false;
  if (isArray) {
    for (const item of tree) found = holds(item, test, inner) || found;
  } else {
    for (const key in tree) {
      found = holds(tree[key], test, inner) || found || test(key);
    }
  }
  return found;
}

/** Whether a string has no lone surrogate. The types of ES2022 lack the method. */
export function isUnicode(text: string): boolean {
  return (text as string & { isWellFormed(): boolean }).isWellFormed();
}

export function notUnicode(): DecodeError {
  return new DecodeError("invalid", "", "has text that is not Unicode");
}
