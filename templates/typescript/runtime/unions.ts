import { NOT_AN_OBJECT, json } from "./containers.js";
import { Fault } from "./errors.js";
import { current, type Reader } from "./run.js";
import { isObject, kindOf, own, type Kind } from "./tree.js";

export type Branches<T> = ReadonlyMap<unknown, Reader<T>>;

export function branches<Table extends Record<string, Reader>>(
  table: Table,
): Branches<ReturnType<Table[keyof Table]>> {
  return new Map<unknown, never>(Object.entries(table) as [string, never][]);
}

export function byTag<T, Other = never>(
  value: unknown,
  depth: number,
  tag: string,
  known: Branches<T>,
  fallback?: Reader<Other>,
): T | NoInfer<Other> {
  const name = isObject(value) ? value[tag] : undefined;
  const read = known.get(name);
  if (read !== undefined) return read(value, depth);
  if (fallback && isObject(value) && own(value, tag) !== undefined) {
    return fallback(value, depth);
  }
  throw unknownTag(value, tag, [...known.keys()]);
}

export function unknownTag(
  value: unknown,
  tag: string,
  known: readonly unknown[],
): Fault {
  if (!isObject(value)) return NOT_AN_OBJECT;
  const listed = known.map((name) => JSON.stringify(name));
  const reason = `the tag ${JSON.stringify(tag)} must be one of`;
  return new Fault(`${reason} ${listed.join(", ")}`).under(tag);
}

/** The kind of a value, unless it has a tag to go by. */
export function untaggedKind(value: unknown, tag: string): Kind | undefined {
  const tagged = isObject(value) && own(value, tag) !== undefined;
  return tagged ? undefined : kindOf(value);
}

export function noBranch(): Fault {
  return new Fault("matches no member of the union");
}

/**
 * A value of a member's kind that passed no guard. Guards hold checks, which
 * do not bind a model that is still being built.
 */
export function unguarded<T = never>(value: unknown, depth: number): T {
  if (current.mode !== "create") throw noBranch();
  return json(value, depth) as T;
}
