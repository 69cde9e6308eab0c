import { ValueSet, hasRepeats } from "./equality.js";
import { Fault, MISSING } from "./errors.js";
import { isDate, isDateTime, isUuid } from "./formats.js";
import { current, type Range, type Reader } from "./run.js";
import { rangeOf } from "./scalars.js";
import { byCodePoint, deeper, isObject, keysOf, kindOf } from "./tree.js";
import { own, timestampText, type Json, type Kind } from "./tree.js";

/** What types cannot express. A check on one kind of value passes all others. */
export interface Check {
  (value: unknown, depth: number): Fault | undefined;
  /** If it has either, it passes every number from `least` to `most`. */
  readonly least?: number;
  readonly most?: number;
}

type Numeric = number | bigint;

export function passes(check: Check, value: unknown, depth: number): boolean {
  return check(value, depth) === undefined;
}

/** Checks what is on the wire: a decoder's input, and an encoder's output. */
export function checked<T>(read: Reader<T>, ...checks: Check[]): Reader<T> {
  const check = allOf(...checks);
  const whole = (value: unknown, depth: number) => {
    const result = read(value, depth);
    const { mode } = current;
    if (mode === "create") return result;
    const fault = check(mode === "decode" ? value : result, depth);
    if (fault !== undefined) throw fault;
    return result;
  };
  whole.range = checks.reduce(narrowed, rangeOf(read));
  return whole;
}

function narrowed(range: Range | undefined, check: Check): Range | undefined {
  if (range === undefined || (check.least ?? check.most) === undefined)
    return undefined;
  const least = Math.max(range.least, check.least ?? -Infinity);
  const most = Math.min(range.most, check.most ?? Infinity);
  return { least, most, isWhole: range.isWhole };
}

/** A verdict that took more calls of validators than this is worth keeping. */
const COSTLY = 8;
let calls = 0;

/** A check that may refer to itself, and keeps its costly verdicts for one run. */
export function validator(define: () => Check): Check {
  let check: Check | undefined;
  return (value, depth) => {
    check ??= define();
    const known = current.verdicts?.get(define);
    if (known?.has(value)) return known.get(value);
    const before = calls++;
    const verdict = check(value, depth);
    if (calls - before > COSTLY) {
      const all = (current.verdicts ??= new Map());
      all.set(define, (all.get(define) ?? new Map()).set(value, verdict));
    }
    return verdict;
  };
}

function rule(
  reason: string,
  test: (value: unknown, depth: number) => boolean,
): Check {
  const fault = new Fault(reason);
  return (value, depth) => (test(value, depth) ? undefined : fault);
}

function isNumeric(value: unknown): value is Numeric {
  return typeof value === "bigint" || Number.isFinite(value);
}

function textOf(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  return value instanceof Date ? timestampText(value) : undefined;
}

function onArrays(
  reason: string,
  test: (value: unknown[], depth: number) => boolean,
): Check {
  return rule(reason, (value, at) => !Array.isArray(value) || test(value, at));
}

function onKeys(reason: string, test: (count: number) => boolean): Check {
  return rule(reason, (v) => !isObject(v) || test(keysOf(v).length));
}

export function hasKind(...kinds: Kind[]): Check {
  const known = new Set<Kind | undefined>(kinds);
  const fault = new Fault(`must be ${kinds.join(" or ")}`);
  const [first] = kinds;
  return (value) => {
    const kind = kindOf(value);
    return kind === first || known.has(kind) ? undefined : fault;
  };
}

export function among(values: readonly Json[]): Check {
  const known = new ValueSet(values);
  return rule("is not an allowed value", (value) => known.has(value));
}

export function minimum(bound: Numeric): Check {
  const fault = new Fault(`must be at least ${bound}`);
  const check: Check = (value) =>
    isNumeric(value) && value < bound ? fault : undefined;
  return Object.assign(check, { least: Number(bound) });
}

export function exclusiveMinimum(bound: Numeric): Check {
  const fault = new Fault(`must be more than ${bound}`);
  return (value) => (isNumeric(value) && value <= bound ? fault : undefined);
}

export function maximum(bound: Numeric): Check {
  const fault = new Fault(`must be at most ${bound}`);
  const check: Check = (value) =>
    isNumeric(value) && value > bound ? fault : undefined;
  return Object.assign(check, { most: Number(bound) });
}

export function exclusiveMaximum(bound: Numeric): Check {
  const fault = new Fault(`must be less than ${bound}`);
  return (value) => (isNumeric(value) && value >= bound ? fault : undefined);
}

/** A number's shortest spelling, as digits and a power of ten. */
function decimal(value: Numeric): [digits: bigint, exponent: number] {
  const [mantissa = "", exponent = "0"] = String(value).split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return [BigInt(whole + fraction), Number(exponent) - fraction.length];
}

/** Divides in decimal, so that 0.15 is a multiple of 0.05. */
export function multipleOf(divisor: Numeric): Check {
  const [unit, unitExponent] = decimal(divisor);
  const whole = Number.isSafeInteger(divisor) ? Number(divisor) : undefined;
  return rule(`must be a multiple of ${divisor}`, (value) => {
    if (!isNumeric(value)) return true;
    if (whole && Number.isSafeInteger(value))
      return Number(value) % whole === 0;
    const [digits, exponent] = decimal(value);
    const scale = 10n ** BigInt(Math.abs(exponent - unitExponent));
    return exponent >= unitExponent
      ? (digits * scale) % unit === 0n
      : digits % (unit * scale) === 0n;
  });
}

/**
 * Passes a decimal that is written back with its value once it is read as a
 * double. A writer gives the shortest spelling or, below 10^21, perhaps all the
 * digits.
 */
export function fitsDouble(): Check {
  return rule("would be rounded as a double", (value) => {
    if (!isNumeric(value)) return true;
    const double = Number(value);
    if (Math.abs(double) < 2 ** 53) return true;
    if (!Number.isFinite(double)) return false;
    const [digits, exponent] = decimal(double);
    const shortest = digits * 10n ** BigInt(exponent);
    if (typeof value === "bigint" && value !== shortest) return false;
    return Math.abs(double) >= 1e21 || shortest === BigInt(double);
  });
}

function codePoints(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at++, count++) {
    if (text.codePointAt(at)! > 0xffff) at++;
  }
  return count;
}

export function isShorter(text: string, least: Numeric): boolean {
  return text.length / 2 < least && codePoints(text) < least;
}

export function minLength(least: Numeric): Check {
  const fault = new Fault(`must have at least ${least} characters`);
  return (value) => {
    const text = textOf(value);
    return text !== undefined && isShorter(text, least) ? fault : undefined;
  };
}

export function maxLength(most: Numeric): Check {
  const fault = new Fault(`must have at most ${most} characters`);
  return (value) => {
    const text = textOf(value);
    if (text === undefined || text.length <= most) return undefined;
    return codePoints(text) <= most ? undefined : fault;
  };
}

export function regex(source: string): RegExp {
  return new RegExp(source, "u");
}

export function pattern(wanted: RegExp): Check {
  const fault = new Fault(`must match ${wanted.source}`);
  return (value) => {
    const text = textOf(value);
    return text === undefined || wanted.test(text) ? undefined : fault;
  };
}

const FORMATS = { "date-time": isDateTime, date: isDate, uuid: isUuid };

export function hasFormat(name: keyof typeof FORMATS): Check {
  const test = FORMATS[name];
  return rule(`must be a ${name}`, (value) => {
    const text = textOf(value);
    return text === undefined || test(text);
  });
}

export function minItems(least: Numeric): Check {
  const fault = new Fault(`must have at least ${least} items`);
  return (value) =>
    Array.isArray(value) && value.length < least ? fault : undefined;
}

export function maxItems(most: Numeric): Check {
  const fault = new Fault(`must have at most ${most} items`);
  return (value) =>
    Array.isArray(value) && value.length > most ? fault : undefined;
}

export function uniqueItems(): Check {
  const reason = "must not repeat an item";
  return onArrays(reason, (items) => !hasRepeats(items));
}

function itemsIn(start: number, end: number, check: Check): Check {
  return (value, depth) => {
    if (!Array.isArray(value)) return undefined;
    for (let index = start; index < end && index < value.length; index++) {
      const fault = check(value[index], deeper(depth));
      if (fault !== undefined) return fault.under(index);
    }
    return undefined;
  };
}

export function item(index: number, check: Check): Check {
  return itemsIn(index, index + 1, check);
}

export function itemsFrom(start: number, check: Check): Check {
  return itemsIn(start, Infinity, check);
}

/** `most` is -1 for no limit. */
export function contains(check: Check, least: Numeric, most: Numeric): Check {
  const wanted = most < 0 ? `at least ${least}` : `${least} to ${most}`;
  return onArrays(`must have ${wanted} matching items`, (items, depth) => {
    const { length } = items.filter((v) => passes(check, v, deeper(depth)));
    return length >= least && (most < 0 || length <= most);
  });
}

export function minProperties(least: Numeric): Check {
  return onKeys(`must have at least ${least} keys`, (count) => count >= least);
}

export function maxProperties(most: Numeric): Check {
  return onKeys(`must have at most ${most} keys`, (count) => count <= most);
}

export function required(...keys: string[]): Check {
  const faults = keys.map((key) => MISSING.under(key));
  return (value) => {
    if (!isObject(value)) return undefined;
    for (let index = 0; index < keys.length; index++) {
      if (own(value, keys[index]!) === undefined) return faults[index];
    }
    return undefined;
  };
}

export function prop(key: string, check: Check): Check {
  return (value, depth) => {
    const field = isObject(value) ? own(value, key) : undefined;
    if (field === undefined) return undefined;
    return check(field, deeper(depth))?.under(key);
  };
}

/** Reports the least faulty key. */
function eachKey(
  check: (key: string, field: unknown, depth: number) => Fault | undefined,
): Check {
  return (value, depth) => {
    if (!isObject(value)) return undefined;
    let least: { key: string; fault: Fault } | undefined;
    for (const key in value) {
      if (!Object.prototype.hasOwnProperty.call(value, key)) continue;
      const field = value[key];
      if (field === undefined) continue;
      if (least !== undefined && byCodePoint(least.key, key) < 0) continue;
      const fault = check(key, field, deeper(depth));
      if (fault !== undefined) least = { key, fault };
    }
    return least?.fault.under(least.key);
  };
}

export function propNames(check: Check): Check {
  return eachKey((key, _, depth) => check(key, depth));
}

export function patternProps(wanted: RegExp, check: Check): Check {
  return eachKey((key, field, depth) =>
    wanted.test(key) ? check(field, depth) : undefined,
  );
}

export function otherProps(
  keys: string[],
  patterns: RegExp[],
  check: Check,
): Check {
  const known = new Set(keys);
  return eachKey((key, field, depth) =>
    known.has(key) || patterns.some((each) => each.test(key))
      ? undefined
      : check(field, depth),
  );
}

export function allOf(...checks: Check[]): Check {
  const [first, second] = checks as [Check, Check];
  if (checks.length === 1) return first;
  if (checks.length === 2) {
    return (value, depth) => first(value, depth) ?? second(value, depth);
  }
  return (value, depth) => {
    for (const check of checks) {
      const fault = check(value, depth);
      if (fault !== undefined) return fault;
    }
    return undefined;
  };
}

export function anyOf(...checks: Check[]): Check {
  const fault = new Fault(
    checks.length > 0 ? "matches none of its alternatives" : "is not allowed",
  );
  // Plain loops, here and below, keep the stack short in a recursive schema.
  return (value, depth) => {
    for (const check of checks) {
      if (check(value, depth) === undefined) return undefined;
    }
    return fault;
  };
}

export function oneOf(...checks: Check[]): Check {
  const fault = new Fault("must match exactly one of its alternatives");
  return (value, depth) => {
    let matched = 0;
    for (const check of checks) {
      if (check(value, depth) === undefined && ++matched > 1) break;
    }
    return matched === 1 ? undefined : fault;
  };
}

export function noneOf(...checks: Check[]): Check {
  const any = anyOf(...checks);
  return rule("is ruled out", (value, depth) => !passes(any, value, depth));
}

export function ifElse(condition: Check, then: Check, otherwise: Check): Check {
  return (value, depth) =>
    (passes(condition, value, depth) ? then : otherwise)(value, depth);
}
