import { nullable } from "./containers.js";
import { readJson, writeJson } from "./json.js";
import { attempt, standard, type Result, type Standard } from "./results.js";
import { run, type Reader } from "./run.js";
import { keysOf, own, put, type Entries, type Json } from "./tree.js";

export type { Json, Result as CodecResult };

/** What an absent field named like a member of Object, such as `toString`, reads as. */
export type Inherited = Function;

/**
 * The tag of a branch that this version does not know. It can be any string, and
 * is declared as an enum so that a `switch` still narrows the known branches.
 */
export declare enum UnknownTag {
  Any = "",
}

/**
 * Joins a type to value trees and JSON. What the schema rejects is a DecodeError
 * in either direction, which the `safe` methods return and the others throw.
 */
export interface Codec<Model, Input = Model> {
  /** The type's key in the schema. A union of messages has none. */
  readonly key: string | undefined;
  /** Checks a tree. The model shares every part that needs no change. */
  readonly decode: (tree: unknown) => Model;
  /** The tree of a model, with its tags. */
  readonly encode: (model: Input) => Json;
  readonly parse: (json: string | Uint8Array) => Model;
  readonly stringify: (model: Input) => string;
  readonly safeDecode: (tree: unknown) => Result<Model>;
  readonly safeEncode: (model: Input) => Result<Json>;
  readonly safeParse: (json: string | Uint8Array) => Result<Model>;
  readonly safeStringify: (model: Input) => Result<string>;
  readonly "~standard": Standard<Model>;
}

type MayLeaveOut<T, Key extends keyof T, Tag> = Key extends Tag
  ? true
  : null extends T[Key]
    ? true
    : undefined extends T[Key]
      ? true
      : false;

/** A record as code builds it: tags and nullable fields may be left out. */
export type Draft<T, Tag = never> = {
  [K in keyof T as MayLeaveOut<T, K, Tag> extends true ? never : K]: T[K];
} & {
  [K in keyof T as MayLeaveOut<T, K, Tag> extends true ? K : never]?:
    T[K] | undefined;
};

type Loose<T> = { [K in keyof T]?: T[K] | undefined };

type Effective<T, Key extends keyof T, Defaulted> = Exclude<
  T[Key],
  Key extends Defaulted ? Inherited | undefined : Inherited
>;

export interface RecordCodec<T, Tags, Defaulted, Null = never> extends Codec<
  T | Null,
  Draft<T, keyof Tags> | T | Null
> {
  /** The constants that every model of this type has. */
  readonly tags: Tags;
  /** A whole model, with its tags, and null in each required field left out. */
  readonly create: (draft: Draft<T, keyof Tags>) => T;
  /** Whether a field has a value of its own. Null counts. */
  readonly isSet: (model: Loose<T>, key: keyof T & string) => boolean;
  /** A field's own value, or else its default. */
  readonly get: <Key extends keyof T & string>(
    model: T,
    key: Key,
  ) => Effective<T, Key, Defaulted>;
  /** Each field from the model, else from the overlay, else from its default. */
  readonly resolve: (
    model: Loose<T>,
    overlay?: Readonly<Entries>,
  ) => T & { [Key in keyof T & Defaulted]: Effective<T, Key, Defaulted> };
}

interface RecordSpec<T, Tags, Defaulted extends PropertyKey> {
  key: string;
  read: Reader<T>;
  tags?: Tags;
  defaults?: Record<Defaulted, unknown>;
}

export function codec<T>(key: string | undefined, read: Reader<T>): Codec<T> {
  const decode = (tree: unknown) => run(read, tree, "decode");
  const encode = (model: T) => run(read, model, "encode") as Json;
  const parse = (json: string | Uint8Array) => readJson(read, json, "decode");
  const stringify = (model: T) => writeJson(read, model);
  return {
    key,
    decode,
    encode,
    parse,
    stringify,
    safeDecode: (tree) => attempt(decode, tree),
    safeEncode: (model) => attempt(encode, model),
    safeParse: (json) => attempt(parse, json),
    safeStringify: (model) => attempt(stringify, model),
    "~standard": standard(decode),
  };
}

/** A type that, as a whole message, may also be null. */
export function nullableCodec<T>(
  key: string,
  read: Reader<T>,
): Codec<T | null> {
  return codec(key, nullable(read));
}

export function messages<T>(read: Reader<T>): Codec<T> {
  return codec(undefined, read);
}

/** The layers as one object, in which a later layer wins. */
function merge(...layers: object[]): Entries {
  const merged = {};
  for (const layer of layers as Entries[]) {
    for (const key of keysOf(layer)) put(merged, key, layer[key]);
  }
  return merged;
}

export function record<
  T extends object,
  const Tags extends object = {},
  Defaulted extends PropertyKey = never,
>(spec: RecordSpec<T, Tags, Defaulted>): RecordCodec<T, Tags, Defaulted> {
  const { read, tags = {}, defaults = {} } = spec;
  const create = (draft: unknown) => run(read, draft, "create");
  return {
    ...(codec(spec.key, read) as Codec<T, unknown>),
    tags: tags as Tags,
    create,
    isSet: (model, key) => own(model, key) !== undefined,
    get(model, key) {
      const value = own(model, key);
      if (value !== undefined) return value as never;
      const fallback = own(defaults, key);
      if (typeof fallback !== "object" || !fallback) return fallback as never;
      // Read in place, the default gains the tags of the records inside it.
      const filled = create({ ...model, [key]: structuredClone(fallback) });
      return own(filled, key) as never;
    },
    resolve(model, overlay = {}) {
      const base = structuredClone(defaults);
      const resolved = run(read, merge(tags, base, overlay, model), "encode");
      // Where null is read as absent, it must not hide the default.
      return create(merge(base, resolved)) as never;
    },
  };
}

/** A record that, as a whole message, may also be null. */
export function nullableRecord<
  T extends object,
  const Tags extends object = {},
  Defaulted extends PropertyKey = never,
>(spec: RecordSpec<T, Tags, Defaulted>): RecordCodec<T, Tags, Defaulted, null> {
  const whole = nullableCodec(spec.key, spec.read);
  return { ...record(spec), ...(whole as Codec<T | null, unknown>) };
}
