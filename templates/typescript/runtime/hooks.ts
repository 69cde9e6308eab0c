// Calls hand-written code, so that it can neither alter a message nor leak it.

import { deeper, isObject, keysOf, kindOf, plain } from "./tree.js";
import type { Entries } from "./tree.js";

export type Hook = (
  fields: Entries,
  lose: (key: string) => void,
  refuse: (reason: string) => never,
) => Entries;

interface Answer {
  /** Absent if the hook refused or failed. */
  fields?: Entries;
  lost: string[];
  /** Its own, if it refused. */
  reason?: string;
}

export function callHook(hook: Hook, given: Entries): Answer {
  const answer: Answer = { lost: [] };
  const lose = (key: string) => void answer.lost.push(key);
  const refuse = (reason: string): never => {
    answer.reason ??= reason;
    throw new Error("refused");
  };
  try {
    const fields = copied(hook(copied(given, 0) as Entries, lose, refuse), 0);
    if (isObject(fields) && answer.reason === undefined) answer.fields = fields;
  } catch {
    // What it threw may quote a value, so it goes no further.
  }
  return answer;
}

/** A copy that holds only what JSON has. */
function copied(value: unknown, depth: number): unknown {
  if (Array.isArray(value)) {
    return Array.from(value, (item) => copied(item, deeper(depth)));
  }
  if (isObject(value)) {
    const entry = (key: string) => [key, copied(value[key], deeper(depth))];
    return Object.fromEntries(keysOf(value).map(entry));
  }
  const leaf = plain(value);
  if (kindOf(leaf) === undefined || leaf instanceof Date) {
    throw new TypeError("not a JSON value");
  }
  return leaf;
}
