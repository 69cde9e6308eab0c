import { SAFE, deeper, isContainer, isObject, keysOf, plain } from "./tree.js";

/** A form of a scalar in which equal JSON values are identical. */
function scalar(value: unknown): unknown {
  const isLarge = Number.isInteger(value) && Math.abs(value as number) > SAFE;
  return isLarge ? BigInt(value as number) : plain(value);
}

/** A text that equal JSON values share. */
function canonical(value: unknown, depth: number): string {
  if (Array.isArray(value)) {
    const inner = deeper(depth);
    return `[${value.map((item) => canonical(item, inner)).join()}]`;
  }
  if (isObject(value)) {
    const inner = deeper(depth);
    const entry = (key: string) =>
      JSON.stringify(key) + canonical(value[key], inner);
    return `{${keysOf(value).sort().map(entry).join()}}`;
  }
  const leaf = scalar(value);
  if (typeof leaf === "string") return JSON.stringify(leaf);
  return typeof leaf === "object" && leaf !== null ? "?" : String(leaf);
}

export function equal(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (!isContainer(left) || !isContainer(right)) {
    return scalar(left) === scalar(right);
  }
  return canonical(left, 0) === canonical(right, 0);
}

/** It sorts, because a message can be made of items whose hashes collide. */
export function hasRepeats(items: readonly unknown[]): boolean {
  if (items.length < 2) return false;
  const areStrings = items.every((item) => typeof item === "string");
  const texts = items.map((item) => (areStrings ? item : canonical(item, 0)));
  return texts.sort().some((text, at) => at > 0 && text === texts[at - 1]);
}

/** A set under JSON's equality: key order and a number's spelling are moot. */
export class ValueSet {
  private readonly scalars = new Set<unknown>();
  private readonly containers = new Set<string>();

  constructor(values: readonly unknown[]) {
    for (const value of values) {
      if (isContainer(value)) this.containers.add(canonical(value, 0));
      else this.scalars.add(scalar(value));
    }
  }

  has(value: unknown): boolean {
    if (typeof value === "string") return this.scalars.has(value);
    if (!isContainer(value)) return this.scalars.has(scalar(value));
    return this.containers.size > 0 && this.containers.has(canonical(value, 0));
  }
}
