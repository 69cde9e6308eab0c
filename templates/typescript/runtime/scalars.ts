import { Fault } from "./errors.js";
import * as formats from "./formats.js";
import { current, type Mode, type Reader } from "./run.js";
import { SAFE, plain, timestampText } from "./tree.js";

const OUT_OF_RANGE = new Fault("is out of range for its type", "range");

export const nothing: Reader<null> = (value) => {
  if (value === null) return value;
  throw new Fault("must be null");
};

export const boolean: Reader<boolean> = (value) => {
  if (typeof value === "boolean") return value;
  throw new Fault("must be a boolean");
};

export const string: Reader<string> = (value) => {
  if (typeof value === "string") return value;
  if (!(value instanceof Date)) throw new Fault("must be a string");
  const text = timestampText(value);
  if (text === undefined) throw OUT_OF_RANGE;
  return text;
};

export const number: Reader<number> = (value) => {
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (typeof value !== "bigint") throw new Fault("must be a number");
  const double = Number(value);
  if (Number.isFinite(double) && BigInt(double) === value) return double;
  throw OUT_OF_RANGE;
};

/**
 * An integer as a number where that is exact. A tree holds 2^53 itself as a
 * bigint, because the double 2^53 is also what 2^53 + 1 is rounded to.
 */
export function narrow(value: bigint, mode: Mode): number | bigint {
  const most = mode === "encode" ? SAFE - 1 : SAFE;
  return value >= -most && value <= most ? Number(value) : value;
}

function integerIn(least: bigint, most: bigint): Reader<number | bigint> {
  return (value) => {
    if (Number.isSafeInteger(value) && (value as number) >= 0) {
      return value as number;
    }
    if (typeof value === "number" && Number.isInteger(value)) {
      // From 2^53 on, a double may have been rounded on its way here.
      const exact = current.mode === "decode" ? SAFE - 1 : SAFE;
      if (Math.abs(value) > exact) throw OUT_OF_RANGE;
      value = BigInt(value);
    }
    if (typeof value !== "bigint") throw new Fault("must be an integer");
    if (value < least || value > most) throw OUT_OF_RANGE;
    return narrow(value, current.mode);
  };
}

export const integer = integerIn(-(2n ** 53n), 2n ** 53n) as Reader<number>;
export const int64 = integerIn(-(2n ** 63n), 2n ** 63n - 1n);
export const uint64 = integerIn(0n, 2n ** 64n - 1n);

export const dateTime: Reader<string> = (value, depth) => {
  const text = string(value, depth);
  if (formats.USUAL_DATE_TIME.test(text)) return text;
  if (!formats.isDateTime(text)) throw new Fault("must be a date-time");
  if (!formats.isInRange(text)) throw OUT_OF_RANGE;
  return text;
};

export const date: Reader<string> = (value, depth) => {
  const text = string(value, depth);
  if (!formats.isDate(text)) throw new Fault("must be a date");
  if (!formats.isInRange(text)) throw OUT_OF_RANGE;
  return text;
};

export const uuid: Reader<string> = (value, depth) => {
  const text = string(value, depth);
  if (!formats.isUuid(text)) throw new Fault("must be a UUID");
  return text;
};

const LONGEST_LISTED = 50;

export function literal<const T extends string | number | boolean>(
  values: readonly T[],
): Reader<T> {
  const known = new Set<unknown>(values);
  return (value) => {
    if (known.has(value)) return value as T;
    if (known.has(plain(value))) return plain(value) as T;
    if (values.length > LONGEST_LISTED) {
      throw new Fault(`must be one of ${values.length} values`);
    }
    const listed = values.map((each) => JSON.stringify(each)).join(", ");
    throw new Fault(`must be ${values.length > 1 ? "one of " : ""}${listed}`);
  };
}
