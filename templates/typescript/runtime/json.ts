import { json } from "./containers.js";
import { DecodeError } from "./errors.js";
import { run } from "./run.js";
import { SAFE, holds, isObject, keysOf, put, requireUnicode } from "./tree.js";
import type { Entries, Json } from "./tree.js";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const MAYBE_SURROGATE = /\\u[dD]|[\ud800-\udfff]/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;
/** Stands for a literal that overflows a double: no type can hold either. */
const OVERFLOW = 2n ** 1024n;

/** Whether JSON.parse may have rounded it, or JSON.stringify would. */
function isLarge(value: unknown): boolean {
  if (typeof value === "number") return value >= SAFE || value <= -SAFE;
  return typeof value === "bigint";
}

/** The same valid JSON with each large number as a string. */
function quoteLarge(text: string): string {
  let inString = false;
  return text.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    return !inString && isLarge(Number(token)) ? `"${token}"` : token;
  });
}

/** Mends the large numbers of a tree, from its twin that has them as text. */
function restore(tree: unknown, twin: unknown): unknown {
  if (typeof tree === "number" && typeof twin === "string") {
    if (!Number.isFinite(tree)) return tree > 0 ? OVERFLOW : -OVERFLOW;
    return /[.eE]/.test(twin) ? tree : BigInt(twin);
  }
  if (typeof tree === "object" && tree !== null) {
    for (const [key, value] of Object.entries(tree)) {
      put(tree as Entries, key, restore(value, (twin as Entries)[key]));
    }
  }
  return tree;
}

/** A tree for a reader, which reports the numbers that it cannot hold. */
export function readJson(source: string | Uint8Array): unknown {
  let text: string;
  let tree: unknown;
  try {
    text = typeof source === "string" ? source : utf8.decode(source);
    tree = JSON.parse(text);
  } catch {
    // The parser's own error is not passed on, since it quotes the text.
    throw new DecodeError("invalid", "", "is not valid JSON");
  }
  if (MAYBE_SURROGATE.test(text)) requireUnicode(tree);
  if (!holds(tree, isLarge)) return tree;
  return restore(tree, JSON.parse(quoteLarge(text)));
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

/** The text of a tree that a reader has passed. */
export function writeJson(tree: Json): string {
  const text = holds(tree, isLarge) ? spell(tree) : JSON.stringify(tree);
  if (text.includes("\\ud")) requireUnicode(tree);
  return text;
}

/** As JSON.parse, but integers past 2^53 stay exact. */
export function parseJson(source: string | Uint8Array): Json {
  return run(json, readJson(source), "encode");
}

/** As JSON.stringify, but it writes a bigint and rejects what JSON lacks. */
export function stringifyJson(tree: unknown): string {
  return writeJson(run(json, tree, "encode"));
}
