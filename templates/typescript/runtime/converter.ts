import type { Codec } from "./codec.js";
import { Refusal, type Crossing, type Loss } from "./cursor.js";
import { Edit, type Hop } from "./edit.js";
import { overflowAsRange } from "./errors.js";
import { current } from "./run.js";
import { isObject, own, type Json } from "./tree.js";

export type { Loss };

export interface Converted<Message = Json> {
  readonly message: Message;
  /** The key of the message's type in the version that it went to. */
  readonly type: string;
  readonly losses: readonly Loss[];
}

/** A message holds something that a version cannot carry. */
export class RefusedError extends Error {
  override readonly name = "RefusedError";
  /** A JSON pointer into the message as it entered the step. */
  readonly path: string;
  readonly from: string;
  readonly to: string;
  readonly reason: string;

  constructor(path: string, from: string, to: string, reason: string) {
    super(
      `${path || "the message"} cannot go from ${from} to ${to}: ${reason}`,
    );
    this.path = path;
    this.from = from;
    this.to = to;
    this.reason = reason;
  }
}

export class UnknownVersionError extends Error {
  override readonly name = "UnknownVersionError";
  readonly version: string;
  readonly known: readonly string[];

  constructor(version: string, known: readonly string[]) {
    super(`unknown version ${version}; the versions are ${known.join(", ")}`);
    this.version = version;
    this.known = known;
  }
}

/** A type's key, or a message's tag, that a version does not have. */
export class UnknownTypeError extends Error {
  override readonly name = "UnknownTypeError";
  readonly known: readonly string[];

  constructor(what: string, version: string, known: readonly string[]) {
    super(`unknown ${what}; version ${version} has ${known.join(", ")}`);
    this.known = known;
  }
}

/** The versions that have a type, and the field and value that mark it. */
type Lifetime = readonly [
  key: string,
  first: string,
  last: string | null,
  tag?: string,
  value?: string,
];

export interface History {
  /** Oldest first. */
  readonly versions: readonly string[];
  /** The hops that join each version to the next. */
  readonly steps: readonly { readonly up: Hop; readonly down: Hop }[];
  readonly types: readonly Lifetime[];
}

interface Catalog {
  readonly keys: Set<string>;
  readonly tagged: Map<unknown, string>;
  tag?: string;
}

export class Converter {
  private readonly history: History;
  private readonly catalogs = new Map<string, Catalog>();

  constructor(history: History) {
    this.history = history;
  }

  convert(message: unknown, from: string, to: string, key?: string): Converted {
    const hops = this.hops(from, to);
    const losses: Loss[] = [];
    const passed: string[] = [];
    let type = this.typeOf(message, from, key);
    for (const hop of hops) {
      const crossing = { from: hop.from, to: hop.to, passed, losses };
      ({ value: message, type } = cross(hop, type, message, crossing));
      passed.push(hop.from);
    }
    return { message: message as Json, type, losses };
  }

  /** Converts a tree to the version of a codec, and decodes it there. */
  decode<T>(
    codec: Codec<T, never>,
    tree: unknown,
    from: string,
    to: string,
  ): Converted<T> {
    const { key } = codec;
    const origin = key === undefined ? key : this.originOf(key, from, to);
    const converted = this.convert(tree, from, to, origin);
    if (key !== undefined && converted.type !== key) {
      const what = `type ${key} for this message`;
      throw new UnknownTypeError(what, to, [converted.type]);
    }
    return { ...converted, message: codec.decode(converted.message) };
  }

  oldestVersion(message: unknown, from: string, key?: string): string {
    const oldest = this.history.versions[0] ?? from;
    try {
      this.convert(message, from, oldest, key);
    } catch (error) {
      if (error instanceof RefusedError) return error.from;
      throw error;
    }
    return oldest;
  }

  /** The type that becomes this one. If several do, only the tag can tell. */
  private originOf(key: string, from: string, to: string): string | undefined {
    const forth = this.hops(from, to);
    let keys = [key];
    for (const back of this.hops(to, from)) {
      const merging = Object.entries(forth.pop()?.renames ?? {})
        .filter(([, later]) => keys.includes(later))
        .map(([earlier]) => earlier);
      keys = [...merging, ...keys.map((each) => renamed(each, back))];
    }
    return new Set(keys).size === 1 ? keys[0] : undefined;
  }

  private index(version: string): number {
    const { versions } = this.history;
    const index = versions.indexOf(version);
    if (index < 0) throw new UnknownVersionError(version, versions);
    return index;
  }

  private hops(from: string, to: string): Hop[] {
    const { steps } = this.history;
    const [start, end] = [this.index(from), this.index(to)];
    if (start <= end) return steps.slice(start, end).map((step) => step.up);
    return steps
      .slice(end, start)
      .map((step) => step.down)
      .reverse();
  }

  private typeOf(message: unknown, version: string, key?: string): string {
    const { keys, tagged, tag } = this.catalog(version);
    if (key !== undefined) {
      if (keys.has(key)) return key;
      throw new UnknownTypeError(`type ${key}`, version, [...keys]);
    }
    const value =
      tag !== undefined && isObject(message) ? own(message, tag) : undefined;
    const found =
      value === undefined && keys.has("#") ? "#" : tagged.get(value);
    if (found !== undefined) return found;
    if (value === undefined) {
      const what = "type: the message has no tag, and no type was given";
      throw new UnknownTypeError(what, version, [...keys]);
    }
    throw new UnknownTypeError(
      `tag in ${tag}`,
      version,
      [...tagged.keys()].map(String),
    );
  }

  private catalog(version: string): Catalog {
    let catalog = this.catalogs.get(version);
    if (catalog !== undefined) return catalog;
    const index = this.index(version);
    catalog = { keys: new Set(), tagged: new Map() };
    for (const [key, first, last, tag, value] of this.history.types) {
      if (index < this.index(first) || index > this.index(last ?? version)) {
        continue;
      }
      catalog.keys.add(key);
      if (tag === undefined) continue;
      catalog.tag = tag;
      catalog.tagged.set(value, key);
    }
    this.catalogs.set(version, catalog);
    return catalog;
  }
}

function renamed(key: string, { renames }: Hop): string {
  return renames && Object.hasOwn(renames, key) ? renames[key]! : key;
}

function cross(
  hop: Hop,
  key: string,
  value: unknown,
  crossing: Crossing,
): { value: unknown; type: string } {
  const type = renamed(key, hop);
  if (!Object.hasOwn(hop.entries, key)) return { value, type };
  const edit = new Edit(value, type, crossing);
  try {
    hop.entries[key]!(edit);
    return edit;
  } catch (error) {
    if (!(error instanceof Refusal)) throw overflowAsRange(error);
    throw new RefusedError(error.path, hop.from, hop.to, error.reason);
  } finally {
    current.verdicts = undefined;
  }
}
