import { Fault, under } from "./errors.js";
import { current, type Reader } from "./run.js";
import { isSmall, isText, narrow, number, rangeOf, string } from "./scalars.js";
import {
  MAX_DEPTH,
  byCodePoint,
  deeper,
  isObject,
  notUnicode,
  put,
} from "./tree.js";
import type { Entries, Json } from "./tree.js";

export const NOT_AN_OBJECT = /* @__PURE__ */ new Fault("must be an object");
const NOT_AN_ARRAY = /* @__PURE__ */ new Fault("must be an array");

export function json(value: unknown, depth: number): Json {
  return isUsualJson(value, depth) ? value : anyJson(value, depth);
}

/** Whether it is JSON with no fault, no large number and nothing to change. */
function isUsualJson(value: unknown, depth: number): value is Json {
  if (typeof value !== "object" || value === null) return isUsualLeaf(value);
  if (depth >= MAX_DEPTH) return false;
  const inner = depth + 1;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const item: unknown = value[index];
      if (!isUsualLeaf(item) && !isUsualJson(item, inner)) return false;
    }
    return true;
  }
  if (value.constructor !== Object) return false;
  for (const key in value) {
    const entry = (value as Entries)[key];
    if (!isText(key)) return false;
    if (!isUsualLeaf(entry) && !isUsualJson(entry, inner)) return false;
  }
  return true;
}

function isUsualLeaf(value: unknown): boolean {
  if (typeof value === "boolean" || value === null) return true;
  return isText(value) || isSmall(value);
}

function anyJson(value: unknown, depth: number): Json {
  if (isUsualLeaf(value)) return value as Json;
  if (Array.isArray(value)) return list(value, depth, anyJson);
  if (isObject(value)) return entries(value, deeper(depth), anyJson) as Json;
  if (typeof value === "string" || value instanceof Date) return string(value);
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

/**
 * How many leading items the reader would pass as they are, where a plain loop
 * can tell. That is several times as fast as a call for each.
 */
function passingScalars(items: unknown[], read: Reader): number {
  let index = 0;
  if (read === string) {
    while (index < items.length && isText(items[index])) index++;
    return index;
  }
  const range = rangeOf(read);
  if (range === undefined) return 0;
  for (; index < items.length; index++) {
    const item = items[index];
    if (
      typeof item !== "number" ||
      !(item >= range.least && item <= range.most)
    )
      break;
    if (range.isWhole && !Number.isInteger(item)) break;
  }
  return index;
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
  let index = first === undefined ? passingScalars(value, read) : 0;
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
    if (read === json && isUsualLeaf(value)) continue;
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
