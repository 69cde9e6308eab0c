import { json } from "./containers.js";
import { DecodeError } from "./errors.js";
import { current, run, type Mode, type Reader } from "./run.js";
import { SAFE, holds, isObject, keysOf, put } from "./tree.js";
import type { Entries, Json } from "./tree.js";

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", {
  fatal: true,
  ignoreBOM: true,
});
const WIDE = /[\u0100-\uffff]/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;

/** Whether JSON.parse may have rounded it, or JSON.stringify would. */
function isLarge(value: unknown): boolean {
  if (typeof value === "number") return value >= SAFE || value <= -SAFE;
  return typeof value === "bigint";
}

/** The same valid JSON, with each number as `respell` gives it. */
export function mapNumbers(
  text: string,
  respell: (literal: string) => string,
): string {
  let inString = false;
  return text.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' ? token : respell(token);
  });
}

/** Mends the large numbers of a tree, from its twin that has them as text. */
function restore(tree: unknown, twin: unknown): unknown {
  if (typeof tree === "number" && typeof twin === "string") {
    // It stands for a literal that overflows a double: no type can hold either.
    if (!Number.isFinite(tree)) return BigInt(Math.sign(tree)) * 2n ** 1024n;
    return /[.eE]/.test(twin) ? tree : BigInt(twin);
  }
  if (typeof tree === "object" && tree !== null) {
    for (const [key, value] of Object.entries(tree)) {
      put(tree as Entries, key, restore(value, (twin as Entries)[key]));
    }
  }
  return tree;
}

/** The tree of some valid JSON, with the integers that JSON.parse would round. */
export function exactTree(text: string): unknown {
  const quoted = mapNumbers(text, (literal) =>
    isLarge(Number(literal)) ? `"${literal}"` : literal,
  );
  return restore(JSON.parse(text), JSON.parse(quoted));
}

export function readJson<T>(
  read: Reader<T>,
  source: string | Uint8Array,
  mode: Mode,
): T {
  let text = "";
  let tree: unknown;
  try {
    text = typeof source === "string" ? source : utf8.decode(source);
    tree = JSON.parse(text);
  } catch {
    // The parser's own error is not passed on, since it quotes the text.
    const cause = text.startsWith("\ufeff")
      ? ": it starts with a byte order mark"
      : "";
    throw new DecodeError("invalid", "", `is not valid JSON${cause}`);
  }
  // Only an escape or a wide character can give a lone surrogate. In a short text,
  // looking at each string costs less than searching for those.
  const checksText =
    text.length < 200 || text.includes("\\") || WIDE.test(text);
  current.source = { text };
  try {
    const { large } = current;
    try {
      const model = run(read, tree, mode, checksText);
      if (current.large === large) return model;
    } catch (error) {
      if (!holds(tree, isLarge)) throw error;
    }
    return run(read, exactTree(text), mode, checksText);
  } finally {
    current.source = undefined;
  }
}

function spell(tree: unknown): string {
  if (Array.isArray(tree)) return `[${tree.map(spell).join()}]`;
  if (isObject(tree)) {
    const entry = (key: string) => `${JSON.stringify(key)}:${spell(tree[key])}`;
    return `{${keysOf(tree).map(entry).join()}}`;
  }
  if (!isLarge(tree)) return JSON.stringify(tree);
  // Written in full, a large double would read as an integer that it is not.
  const isRounded = typeof tree === "number" && Math.abs(tree) > SAFE;
  return isRounded ? tree.toExponential() : String(tree);
}

export function writeJson(read: Reader, model: unknown): string {
  const { large } = current;
  const tree = run(read, model, "encode");
  return current.large === large ? JSON.stringify(tree) : spell(tree);
}

/** As JSON.parse, but integers from 2^53 up stay exact. */
export function parseJson(source: string | Uint8Array): Json {
  return readJson(json, source, "encode");
}

/** As JSON.stringify, but it writes a bigint and rejects what JSON lacks. */
export function stringifyJson(tree: unknown): string {
  return writeJson(json, tree);
}
