import assert from "node:assert/strict";

import type { Codec } from "./codec.js";
import type { Converted } from "./converter.js";
import { equal } from "./equality.js";
import { exactTree, parseJson, stringifyJson } from "./json.js";

// Neither runner sees the other's tests. Vitest announces itself in this variable.
const runner = process.env["VITEST"] ? "vitest" : "node:test";
const { test }: { test(name: string, body: () => void): void } = await import(
  runner
);

interface Older {
  to: string;
  output?: unknown;
  losses?: { path: string; kind: string }[];
  refused?: string;
  unknown?: true;
}

interface Case {
  name: string;
  type: string;
  input: unknown;
  output?: unknown;
  error?: string;
  path?: string;
  older?: Older[];
}

interface Binding {
  version: string;
  versions: readonly string[];
  convert?(tree: unknown, from: string, to: string, type?: string): Converted;
}

function assertSame(actual: unknown, expected: unknown): void {
  if (equal(actual, expected)) return;
  assert.deepEqual(actual, expected);
}

function checkOlder(binding: Binding, each: Case, message: unknown): void {
  const { version, versions } = binding;
  const before = stringifyJson(message);
  const losses: object[] = [];
  let expected = message;
  for (let index = versions.indexOf(version); index > 0; index--) {
    const step = { from: versions[index]!, to: versions[index - 1]! };
    const older = each.older?.find(({ to }) => to === step.to);
    if (older?.unknown) break;
    const convert = () =>
      binding.convert!(message, version, step.to, each.type);
    if (older?.refused !== undefined) {
      assert.throws(convert, {
        name: "RefusedError",
        path: older.refused,
        ...step,
      });
      break;
    }
    if (older?.output !== undefined) expected = older.output;
    for (const loss of older?.losses ?? []) losses.push({ ...loss, ...step });
    const converted = convert();
    assertSame(converted.message, expected);
    assert.deepEqual(converted.losses, losses);
  }
  assert.equal(stringifyJson(message), before, "the input was changed");
}

/** The lines that are cases, with the shared values put in. */
function* caseLines(vectors: string): Generator<string> {
  const shared = new Map<string, string>();
  for (const text of vectors.split("\n").filter((line) => line.trim())) {
    const line = text.replace(/"\$shared": "([^"]*)"/g, (_, name: string) => {
      return shared.get(name)!;
    });
    const found = /^\{"shared": "([^"]*)", "value": \{/.exec(line);
    if (found) shared.set(found[1]!, line.slice(found[0].length, -2));
    else yield line;
  }
}

/** Runs each case of `vectors` as a test of its own. */
export function runSuite(
  binding: Binding,
  models: Record<string, Codec<unknown, never>>,
  vectors: string,
): void {
  const codecs = new Map(Object.values(models).map((c) => [c.key, c]));
  for (const line of caseLines(vectors)) {
    const each = exactTree(line) as Case;
    test(each.name, () => {
      const codec = codecs.get(each.type);
      assert.ok(codec, `there is no type ${each.type}`);
      const decode = () => codec.decode(each.input);
      if (each.error !== undefined) {
        assert.throws(decode, {
          name: "DecodeError",
          kind: each.error,
          path: each.path,
        });
        return;
      }
      const output = parseJson(codec.stringify(decode() as never));
      assertSame(output, each.output === undefined ? each.input : each.output);
      checkOlder(binding, each, output);
    });
  }
}

/** Holds one direction of a hook to the fields that it takes, and gives. */
export function runHookExample(
  name: string,
  hook: (
    fields: Record<string, unknown>,
    lose: () => void,
    refuse: (reason: string) => never,
  ) => unknown,
  [given, expected]: [Record<string, unknown>, unknown],
): void {
  test(name, () => {
    const fields = hook(given, () => {}, assert.fail);
    assertSame(fields, expected);
  });
}
