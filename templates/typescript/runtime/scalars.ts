import { Fault } from "./errors.js";
import * as formats from "./formats.js";
import { current, type Mode, type Range, type Reader } from "./run.js";
import { SAFE, isUnicode, notUnicode, plain, timestampText } from "./tree.js";

export function outOfRange(): Fault {
  return new Fault("is out of range for its type", "range");
}

/** Whether it is a number that every format carries as it is. */
export function isSmall(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) < SAFE;
}

/** Whether it is a string that a reader passes as it is. */
export function isText(value: unknown): value is string {
  if (typeof value !== "string") return false;
  return !current.checksText || isUnicode(value);
}

export function nothing(value: unknown, _depth?: number): null {
  if (value === null) return value;
  throw new Fault("must be null");
}

export function boolean(value: unknown, _depth?: number): boolean {
  if (typeof value === "boolean") return value;
  throw new Fault("must be a boolean");
}

export function string(value: unknown, _depth?: number): string {
  return isText(value) ? value : timestamp(value);
}

function timestamp(value: unknown): string {
  if (typeof value === "string") throw notUnicode();
  if (!(value instanceof Date)) throw new Fault("must be a string");
  const text = timestampText(value);
  if (text === undefined) throw outOfRange();
  return text;
}

export function number(value: unknown, _depth?: number): number {
  return isSmall(value) ? value : largeNumber(value);
}

function largeNumber(value: unknown): number {
  current.large++;
  if (Number.isFinite(value)) return value as number;
  if (typeof value !== "bigint") throw new Fault("must be a number");
  const double = Number(value);
  if (Number.isFinite(double) && BigInt(double) === value) return double;
  throw outOfRange();
}

/**
 * An integer as a number where that is exact. A tree holds 2^53 itself as a
 * bigint, because the double 2^53 is also what 2^53 + 1 is rounded to.
 */
export function narrow(value: bigint, mode: Mode): number | bigint {
  const most = mode === "encode" ? SAFE - 1 : SAFE;
  return value >= -most && value <= most ? Number(value) : value;
}

function integerIn(value: unknown, least: bigint, most: bigint) {
  current.large++;
  if (typeof value === "number" && Number.isInteger(value)) {
    // From 2^53 on, a double may have been rounded on its way here.
    const exact = current.mode === "decode" ? SAFE - 1 : SAFE;
    if (Math.abs(value) > exact) throw outOfRange();
    value = BigInt(value);
  }
  if (typeof value !== "bigint") throw new Fault("must be an integer");
  if (value < least || value > most) throw outOfRange();
  return narrow(value, current.mode);
}

export function integer(value: unknown, _depth?: number): number {
  if (Number.isSafeInteger(value)) return value as number;
  return integerIn(value, -(2n ** 53n), 2n ** 53n) as number;
}

export function int64(value: unknown, _depth?: number): number | bigint {
  if (Number.isSafeInteger(value)) return value as number;
  return integerIn(value, -(2n ** 63n), 2n ** 63n - 1n);
}

export function uint64(value: unknown, _depth?: number): number | bigint {
  if (isSmall(value) && Number.isInteger(value) && value >= 0) return value;
  return integerIn(value, 0n, 2n ** 64n - 1n);
}

const NUMBERS = { least: -9e15, most: 9e15, isWhole: false };
const INTEGERS = { least: -9e15, most: 9e15, isWhole: true };

export function rangeOf(read: Reader): Range | undefined {
  if (read === number) return NUMBERS;
  return read === integer || read === int64 ? INTEGERS : read.range;
}

export function dateTime(value: unknown, _depth?: number): string {
  const text = string(value);
  if (formats.USUAL_DATE_TIME.test(text)) return text;
  if (!formats.isDateTime(text)) throw new Fault("must be a date-time");
  if (!formats.isInRange(text)) throw outOfRange();
  return text;
}

export function date(value: unknown, _depth?: number): string {
  const text = string(value);
  if (!formats.isDate(text)) throw new Fault("must be a date");
  if (text.startsWith("0000")) throw outOfRange();
  return text;
}

export function uuid(value: unknown, _depth?: number): string {
  const text = string(value);
  if (!formats.isUuid(text)) throw new Fault("must be a UUID");
  return text;
}

const LONGEST_LISTED = 50;

export interface LiteralReader<T> {
  (value: unknown, depth?: number): T;
  readonly values: readonly T[];
}

export function literal<const T extends string | number | boolean>(
  values: readonly T[],
): LiteralReader<T> {
  const known = new Set<unknown>(values);
  const read = (value: unknown) => {
    if (typeof value === "string" && known.has(value)) return value as T;
    const member = plain(value);
    if (known.has(member)) {
      return (typeof member === "number" ? integer(value) : member) as T;
    }
    if (values.length > LONGEST_LISTED) {
      throw new Fault(`must be one of ${values.length} values`);
    }
    const listed = values.map((each) => JSON.stringify(each)).join(", ");
    throw new Fault(`must be ${values.length > 1 ? "one of " : ""}${listed}`);
  };
  read.values = values;
  return read;
}
