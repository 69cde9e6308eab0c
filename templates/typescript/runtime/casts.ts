// One value in another form. Each gives undefined where that would not be exact.

import { isDateTime, isUuid } from "./formats.js";
import { SAFE, plain } from "./tree.js";

type Numeric = number | bigint;

/** The years 1 to 9999. */
function isInRange(seconds: number): boolean {
  return seconds >= -62135596800 && seconds < 253402300800;
}

/** An integer of 64 bits, as a tree holds it. */
function held(value: bigint): Numeric | undefined {
  if (value < -(2n ** 63n) || value >= 2n ** 64n) return undefined;
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function integerOf(value: unknown): bigint | undefined {
  if (typeof value === "number") {
    const isExact = Number.isInteger(value) && Math.abs(value) <= SAFE;
    return isExact ? BigInt(value) : undefined;
  }
  const isHeld = typeof value === "bigint" && held(value) !== undefined;
  return isHeld ? value : undefined;
}

/** The seconds since 1970, and the digits of their fraction. */
function instantOf(value: unknown): [number, string] | undefined {
  const text = plain(value);
  if (typeof text !== "string" || !isDateTime(text)) return undefined;
  if (text.startsWith("0000") || text.slice(17, 19) === "60") return undefined;
  const seconds = Date.parse(text.replace(/\.\d+/, "").toUpperCase()) / 1000;
  const fraction = /\.(\d*[1-9])/.exec(text)?.[1] ?? "";
  return isInRange(seconds) ? [seconds, fraction] : undefined;
}

function dateTimeText(seconds: number, fraction: string): string {
  const text = new Date(seconds * 1000).toISOString().slice(0, 19);
  return fraction === "" ? `${text}Z` : `${text}.${fraction}Z`;
}

/** A number's shortest spelling, as a numerator and a denominator. */
function ratioOf(value: Numeric): [bigint, bigint] {
  const [mantissa = "", exponent = "0"] = String(value).split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const digits = BigInt(whole + fraction);
  const power = BigInt(Number(exponent) - fraction.length);
  return power < 0n ? [digits, 10n ** -power] : [digits * 10n ** power, 1n];
}

export function lowerUuid(value: unknown): string | undefined {
  const fits = typeof value === "string" && isUuid(value);
  return fits ? value.toLowerCase() : undefined;
}

export function inUtc(value: unknown): string | undefined {
  const instant = instantOf(value);
  return instant && dateTimeText(...instant);
}

export function toText(value: unknown): string | undefined {
  return integerOf(value)?.toString();
}

/** Takes only the one spelling that would come back. */
export function toInteger(value: unknown): Numeric | undefined {
  const fits = typeof value === "string" && /^(0|-?[1-9]\d{0,19})$/.test(value);
  return fits ? held(BigInt(value)) : undefined;
}

export function toDateTime(
  value: unknown,
  perSecond: number,
): string | undefined {
  const count = Number(integerOf(value));
  const seconds = Math.floor(count / perSecond);
  if (!isInRange(seconds)) return undefined;
  const digits = String(perSecond + count - seconds * perSecond).slice(1);
  return dateTimeText(seconds, digits.replace(/0+$/, ""));
}

export function toEpoch(value: unknown, perSecond: number): number | undefined {
  const instant = instantOf(value);
  const digits = String(perSecond).length - 1;
  if (instant === undefined || instant[1].length > digits) return undefined;
  return instant[0] * perSecond + Number(instant[1].padEnd(digits, "0"));
}

/** A double counts as its shortest spelling, both going in and coming out. */
export function scaled(
  value: unknown,
  times: Numeric,
  over: Numeric,
): Numeric | undefined {
  if (typeof value !== "bigint" && !Number.isFinite(value)) return undefined;
  const ratio = ratioOf(value as Numeric);
  const [top, bottom] = [ratio[0] * BigInt(times), ratio[1] * BigInt(over)];
  const whole = top % bottom === 0n ? held(top / bottom) : undefined;
  if (whole !== undefined) return whole;
  // A quotient that ends at all does so within as many places as the divisor has bits.
  const places = bottom.toString(2).length;
  const nearest = Number(
    `${(top * 10n ** BigInt(places)) / bottom}e-${places}`,
  );
  if (!Number.isFinite(nearest)) return undefined;
  const [digits, power] = ratioOf(nearest);
  return digits * bottom === top * power ? nearest : undefined;
}
