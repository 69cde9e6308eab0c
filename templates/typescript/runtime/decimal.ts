import { mapNumbers } from "./json.js";
import { current } from "./run.js";
import { number, outOfRange } from "./scalars.js";

/** A double spells back any number of 15 digits that is not nearly zero. */
const MAY_BE_ROUNDED = /[\d.]{16}|[eE]-0*[1-9]\d\d/;

/** A spelling that all literals of one magnitude share. */
function normal(literal: string): string {
  const [mantissa = "", exponent = "0"] = literal.toLowerCase().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const digits = whole + fraction;
  const start = digits.search(/[1-9]/);
  if (start < 0) return "0";
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return `${digits.slice(start, end)}e${Number(exponent) + whole.length - end}`;
}

function isRounded(literal: string): boolean {
  return normal(literal) !== normal(String(Number(literal)));
}

function roundedIn(text: string): Set<number> {
  const rounded = new Set<number>();
  if (!MAY_BE_ROUNDED.test(text)) return rounded;
  mapNumbers(text, (literal) => {
    if (isRounded(literal)) rounded.add(Number(literal));
    return "";
  });
  return rounded;
}

/** A number that is written back with the very value that it was read with. */
export function decimal(value: unknown, _depth?: number): number {
  if (typeof value === "bigint") {
    if (isRounded(String(value))) throw outOfRange();
    return number(Number(value));
  }
  const double = number(value);
  const { source } = current;
  // JSON.parse does not tell which literal a number came from, only its value.
  if (source && (source.rounded ??= roundedIn(source.text)).has(double)) {
    throw outOfRange();
  }
  return double;
}
