import { Fault } from "./errors.js";
import * as formats from "./formats.js";
import type { Reader } from "./run.js";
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

function integerIn(least: bigint, most: bigint): Reader<number | bigint> {
  const floor = Math.max(Number(least), -SAFE);
  return (value) => {
    if (typeof value === "number" && Number.isInteger(value)) {
      // A double past 2^53 may have been rounded on its way here.
      if (value >= floor && value <= SAFE) return value;
    } else if (typeof value !== "bigint") {
      throw new Fault("must be an integer");
    } else if (value >= least && value <= most) {
      return plain(value) as number | bigint;
    }
    throw OUT_OF_RANGE;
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
