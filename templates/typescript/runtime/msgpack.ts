import { Packr, Unpackr } from "msgpackr";

import type { Codec } from "./codec.js";
import { json, list, map } from "./containers.js";
import { DecodeError } from "./errors.js";
import { attempt, type Result } from "./results.js";
import { run } from "./run.js";
import { narrow } from "./scalars.js";
import { Screen, type Source, type Span } from "./screen.js";
import { SAFE, holds, isObject, put } from "./tree.js";

const packr = /* @__PURE__ */ new Packr({
  useRecords: false,
  useToJSON: false,
  variableMapSize: true,
});
const usual = /* @__PURE__ */ new Unpackr({
  copyBuffers: true,
  useRecords: false,
  int64AsType: "auto",
});
const exact = /* @__PURE__ */ new Unpackr({
  copyBuffers: true,
  useRecords: false,
  int64AsType: "bigint",
});

const scratch = /* @__PURE__ */ new Uint8Array(2048);
const scratchView = /* @__PURE__ */ (() => new DataView(scratch.buffer))();

/**
 * The library leaves a property on what it is given, so it never gets the caller's
 * own array. A short message is copied, which costs less than making views of it.
 */
function sourceOf(bytes: Uint8Array): Source {
  const { length } = bytes;
  if (length > scratch.length) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, length);
    return { bytes: bytes.subarray(), view, length };
  }
  scratch.set(bytes);
  return { bytes: scratch, view: scratchView, length };
}

/** The bytes, with each span as its text. */
function respelled(bytes: Uint8Array, spans: readonly Span[]): Uint8Array {
  // A header takes up to 5 bytes, and a UTF-16 unit up to 3.
  const room = spans.reduce((sum, { text }) => sum + 5 + 3 * text.length, 0);
  const result = new Uint8Array(bytes.length + room);
  let read = 0;
  let written = 0;
  const add = (part: Uint8Array) => {
    result.set(part, written);
    written += part.length;
  };
  for (const { start, end, text } of spans) {
    add(bytes.subarray(read, start));
    add(packr.pack(text));
    read = end;
  }
  add(bytes.subarray(read));
  return result.subarray(0, written);
}

/** Takes the escape off each string, and narrows the 64-bit integers. */
function unescaped(tree: unknown): unknown {
  if (typeof tree === "string") return tree.slice(1);
  if (typeof tree === "bigint") return narrow(tree, "encode");
  if (Array.isArray(tree)) return tree.map(unescaped);
  if (!isObject(tree)) return tree;
  const object = {};
  for (const [key, value] of Object.entries(tree)) {
    put(object, key.slice(1), unescaped(value));
  }
  return object;
}

function mayBeMended(leaf: unknown): boolean {
  return typeof leaf === "string" && leaf.includes("\ufffd");
}

function read(bytes: Uint8Array): unknown {
  const source = sourceOf(bytes);
  const screen = new Screen(source);
  if (screen.isUnusual) {
    const { spans } = new Screen(source, " ");
    return unescaped(exact.unpack(respelled(bytes, spans)));
  }
  const tree: unknown =
    screen.spans.length === 0
      ? usual.unpack(source.bytes, source.length)
      : usual.unpack(respelled(bytes, screen.spans));
  if (screen.unchecked.length === 0) return tree;
  // Where long strings are most of a message, the tree is the cheaper to search.
  const size = screen.unchecked.reduce((sum, text) => sum + text.length, 0);
  if (size < bytes.length / 2 || holds(tree, mayBeMended)) {
    screen.checkLongStrings();
  }
  return tree;
}

/** The tree in some MessagePack, such as a frame that holds a message. */
export function unpack(bytes: Uint8Array): unknown {
  try {
    return read(bytes);
  } catch (error) {
    if (error instanceof DecodeError) throw error;
    throw new DecodeError("invalid", "", "is not valid MessagePack");
  }
}

/** The library writes a number past 32 bits as a float, unless it is a bigint. */
function widen(tree: unknown, depth: number): unknown {
  if (Array.isArray(tree)) return list(tree, depth, widen);
  if (isObject(tree)) return map(tree, depth, widen);
  const leaf = json(tree, depth);
  if (typeof leaf !== "number" || !Number.isInteger(leaf)) return leaf;
  const isWide = leaf >= 2 ** 32 || leaf < -(2 ** 31);
  return isWide && Math.abs(leaf) <= SAFE ? BigInt(leaf) : leaf;
}

export function pack(tree: unknown): Uint8Array {
  // A copy, since the library's own buffer also holds other messages.
  return new Uint8Array(packr.pack(run(widen, tree, "encode")));
}

export function fromMsgpack<T>(codec: Codec<T, never>, bytes: Uint8Array): T {
  return codec.decode(unpack(bytes));
}

export function safeFromMsgpack<T>(
  codec: Codec<T, never>,
  bytes: Uint8Array,
): Result<T> {
  return attempt((source) => fromMsgpack(codec, source), bytes);
}

export function toMsgpack<Input>(
  codec: Codec<unknown, Input>,
  model: NoInfer<Input>,
): Uint8Array {
  return pack(codec.encode(model));
}
