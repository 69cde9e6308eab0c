import { Fault, under } from "./errors.js";
import { current, type Reader } from "./run.js";
import { isSmall, isText, narrow, number, string } from "./scalars.js";
import { byCodePoint, deeper, isObject, notUnicode, put } from "./tree.js";
import type { Entries, Json } from "./tree.js";

export const NOT_AN_OBJECT = /* @__PURE__ */ new Fault("must be an object");
const NOT_AN_ARRAY = /* @__PURE__ */ new Fault("must be an array");

export function json(value: unknown, depth: number): Json {
  if (typeof value === "string") return string(value);
  if (typeof value === "boolean" || value === null) return value;
  if (isSmall(value)) return value;
  if (Array.isArray(value)) return list(value, depth, json);
  if (isObject(value)) return entries(value, deeper(depth), json) as Json;
  if (value instanceof Date) return string(value);
  if (typeof value !== "bigint" && !Number.isFinite(value)) {
    throw new Fault("must be JSON");
  }
  if (typeof value !== "bigint" || value < -(2n ** 63n) || value >= 2n ** 64n) {
    return number(value);
  }
  current.large++;
  return narrow(value, current.mode);
}

export function nullable<T>(read: Reader<T>): Reader<T | null> {
  return (value, depth) => (value === null ? null : read(value, depth));
}

export function listOf<T>(read: Reader<T>): Reader<T[]> {
  return (value, depth) => list(value, depth, read);
}

export function mapOf<T>(read: Reader<T>): Reader<Record<string, T>> {
  return (value, depth) => map(value, depth, read);
}

/** The items that `first` has readers for are read by those. */
export function list<T>(
  value: unknown,
  depth: number,
  read: Reader<T>,
  first?: readonly Reader<T>[],
): T[] {
  if (!Array.isArray(value)) throw NOT_AN_ARRAY;
  const inner = deeper(depth);
  let items: unknown[] = value;
  let index = 0;
  // Most lists of scalars are of strings, and this loop makes no call for them.
  if (read === string && first === undefined) {
    while (index < value.length && isText(value[index])) index++;
  }
  try {
    for (; index < value.length; index++) {
      const item: unknown = value[index];
      const result = (first?.[index] ?? read)(item, inner);
      if (result === item) continue;
      if (items === value) items = value.slice();
      items[index] = result;
    }
  } catch (error) {
    throw under(index, error);
  }
  return items as T[];
}

export function tuple<T>(
  value: unknown,
  depth: number,
  items: readonly Reader[],
  least: number,
  rest?: Reader,
): T {
  if (!Array.isArray(value)) throw NOT_AN_ARRAY;
  if (value.length < least) {
    throw new Fault(`must have at least ${least} items`);
  }
  if (rest === undefined && value.length > items.length) {
    throw new Fault(`must have at most ${items.length} items`);
  }
  return list(value, depth, rest ?? json, items) as T;
}

export function map<T>(
  value: unknown,
  depth: number,
  read: Reader<T>,
): Record<string, T> {
  if (!isObject(value)) throw NOT_AN_OBJECT;
  return entries(value, deeper(depth), read) as Record<string, T>;
}

/** Reads the keys that are not `declared`, and reports the least faulty one. */
export function entries(
  object: Entries,
  depth: number,
  read: Reader,
  declared?: ReadonlySet<string>,
): Entries {
  let result = object;
  let least: { key: string; fault: Fault } | undefined;
  // Spelled this way, V8 neither lists the keys nor looks any of them up.
  for (const key in object) {
    if (!Object.prototype.hasOwnProperty.call(object, key)) continue;
    if (declared?.has(key)) continue;
    if (!isText(key)) throw notUnicode();
    const value = object[key];
    if (read === json && (isText(value) || isSmall(value))) continue;
    if (least !== undefined && byCodePoint(least.key, key) < 0) continue;
    try {
      const entry = value === undefined ? value : read(value, depth);
      if (entry === value && value !== undefined) continue;
      if (result === object) result = { ...object };
      if (entry === undefined) delete result[key];
      else put(result, key, entry);
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      least = { key, fault };
    }
  }
  if (least !== undefined) throw least.fault.under(least.key);
  return result;
}
