import * as msgpack from "@msgpack/msgpack";

import type { Codec } from "./codec.js";
import { json, list, map } from "./containers.js";
import { DecodeError } from "./errors.js";
import { run } from "./run.js";
import { narrow } from "./scalars.js";
import { MAX_DEPTH, SAFE, deeper, isObject, plain } from "./tree.js";
import { put, requireUnicode, timestampText } from "./tree.js";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
/** The library refuses the key `__proto__`. No UTF-8 decodes to this stand-in. */
const PROTO = "\ud800";

function text(bytes: Uint8Array, start: number, length: number): string {
  const end = start + length;
  let ascii = "";
  // A call of the TextDecoder costs more than a short loop.
  for (let at = start; length <= 12 && at < end && bytes[at]! < 0x80; at++) {
    ascii += String.fromCharCode(bytes[at]!);
  }
  if (ascii.length === length) return ascii;
  return utf8.decode(bytes.subarray(start, end));
}

const extensionCodec = new msgpack.ExtensionCodec();
extensionCodec.register({
  type: msgpack.EXT_TIMESTAMP,
  encode: () => null,
  decode(data) {
    const { sec, nsec } = msgpack.decodeTimestampToTimeSpec(data);
    if (nsec >= 1e9) throw new RangeError("too many nanoseconds");
    const date = new Date(sec * 1000);
    // A reader reports a Date that has no text, at its pointer.
    return timestampText(date, nsec) ?? date;
  },
});

const OPTIONS: msgpack.DecoderOptions = {
  extensionCodec,
  useBigInt64: true,
  // The library's own UTF-8 decoder turns broken text into other characters.
  rawStrings: true,
  keyDecoder: {
    canBeCached: () => true,
    decode(bytes, start, length) {
      const key = text(bytes, start, length);
      return key === "__proto__" ? PROTO : key;
    },
  },
  mapKeyConverter(key) {
    if (typeof key === "string") return key;
    throw new TypeError("a key is not a string");
  },
};

/** The private part of the library's decoder that opens an array or a map. */
interface Nesting {
  readonly stack: { readonly length: number };
  pushArrayState(size: number): void;
  pushMapState(size: number): void;
}

/**
 * The library has no limit on nesting, and allocates each array at the length
 * that it claims, so a few kilobytes could claim gigabytes. Its options bound
 * one array but not their sum. Every real item takes at least one byte.
 */
function boundedDecoder(budget: number): msgpack.Decoder {
  const decoder = new msgpack.Decoder(OPTIONS);
  const nesting = decoder as unknown as Nesting;
  const bounded = (open: (size: number) => void) => (size: number) => {
    deeper(nesting.stack.length);
    if ((budget -= size) < 0) throw new RangeError("more items than bytes");
    open.call(decoder, size);
  };
  nesting.pushArrayState = bounded(nesting.pushArrayState);
  nesting.pushMapState = bounded(nesting.pushMapState);
  return decoder;
}

/** Raw strings and binary data are both views; their headers tell them apart. */
function isString(source: Uint8Array, start: number, length: number): boolean {
  if (length < 32 && source[start - 1] === 0xa0 + length) return true;
  const header =
    (length < 2 ** 8 && source[start - 2]) ||
    (length < 2 ** 16 && source[start - 3]) ||
    source[start - 5];
  return header === 0xd9 || header === 0xda || header === 0xdb;
}

/** Turns the library's raw strings into text, in place. */
function finish(tree: unknown, source: Uint8Array, depth: number): unknown {
  if (tree instanceof Uint8Array) {
    const start = tree.byteOffset - source.byteOffset;
    const { length } = tree;
    return isString(source, start, length) ? text(source, start, length) : tree;
  }
  if (Array.isArray(tree)) {
    const inner = deeper(depth);
    return tree.map((item) => finish(item, source, inner));
  }
  if (typeof tree === "bigint") return narrow(tree, "encode");
  if (!isObject(tree)) return plain(tree);
  const inner = deeper(depth);
  for (const key of Object.keys(tree)) {
    tree[key] = finish(tree[key], source, inner);
  }
  if (Object.hasOwn(tree, PROTO)) {
    put(tree, "__proto__", tree[PROTO]);
    delete tree[PROTO];
  }
  return tree;
}

/** The tree in some MessagePack, such as a frame that holds a message. */
export function unpack(bytes: Uint8Array): unknown {
  try {
    return finish(boundedDecoder(bytes.length).decode(bytes), bytes, 0);
  } catch (error) {
    if (error instanceof DecodeError) throw error;
    throw new DecodeError("invalid", "", "is not valid MessagePack");
  }
}

/** With bigints on, the library writes a number past 32 bits as a float. */
function widen(tree: unknown, depth: number): unknown {
  if (Array.isArray(tree)) return list(tree, depth, widen);
  if (isObject(tree)) return map(tree, depth, widen);
  const leaf = json(tree, depth);
  if (typeof leaf !== "number" || !Number.isInteger(leaf)) return leaf;
  const isWide = leaf >= 2 ** 32 || leaf < -(2 ** 31);
  return isWide && Math.abs(leaf) <= SAFE ? BigInt(leaf) : leaf;
}

const encoder = new msgpack.Encoder({
  useBigInt64: true,
  maxDepth: MAX_DEPTH + 1,
});

export function pack(tree: unknown): Uint8Array {
  const checked = run(widen, tree, "encode");
  requireUnicode(checked);
  return encoder.encode(checked);
}

export function fromMsgpack<T>(codec: Codec<T, never>, bytes: Uint8Array): T {
  return codec.decode(unpack(bytes));
}

export function toMsgpack<Input>(
  codec: Codec<unknown, Input>,
  model: NoInfer<Input>,
): Uint8Array {
  return pack(codec.encode(model));
}
