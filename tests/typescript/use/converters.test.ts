import assert from "node:assert/strict";
import { test } from "node:test";

import * as retagged from "protocols/retagged";
import * as wire from "protocols/supervisor";

import { Converter } from "./runtime/converter.js";
import type { Step } from "./runtime/edit.js";

const [OLDEST, OLDER] = ["2026-06-16", "2026-10-30"];
const where = { key: "rows", dag_id: "sales", run_id: "r1", task_id: "load" };
const xcom = { kind: "xcom", name: "rows", task_id: "extract" } as const;

function frozen<T>(tree: T): T {
  if (typeof tree === "object" && tree) Object.values(tree).forEach(frozen);
  return Object.freeze(tree);
}

test("a model goes to an older version and comes back", () => {
  const request = { ...where, previous_iteration: false };
  const message = { type: "GetXCom", ...where };
  const old = wire.convertTo(wire.GetXCom, request, OLDEST);
  assert.deepEqual(old, { message, type: "GetXCom", losses: [] });
  const back = wire.convertFrom(wire.GetXCom, old.message, OLDEST);
  assert.deepEqual(back.message satisfies wire.GetXCom, message);
  const any = wire.convertFrom(wire.Message, old.message, OLDEST);
  assert.deepEqual(any.message, message);
});

test("a typed entry point follows a renamed type", () => {
  const { message } = retagged.convertFrom(retagged.Greeting, { n: 1 }, "1");
  assert.deepEqual(message, { type: "Greeting", n: 1 });
  const old = retagged.convertTo(retagged.Greeting, message, "1");
  assert.deepEqual([old.type, old.message], ["Hello", { type: "Hello", n: 1 }]);
});

test("a refusal has the pointer, the step and the reason", () => {
  const binding = { ...xcom, map_index: 0 };
  assert.throws(() => wire.convertTo(wire.TaskArgBinding, binding, OLDEST), {
    constructor: wire.RefusedError,
    path: "/map_index",
    from: wire.version,
    to: "2026-12-01",
    reason: /Upgrade the SDK/,
  });
});

test("the input stays as it is, and what did not change is shared", () => {
  const variables = [{ key: "k" }];
  const bindings = [{ ...xcom, apply_map: false, kwarg: null }];
  const context = frozen({ arg_bindings: bindings, variables });
  const to = (version: string) =>
    wire.convert(context, wire.version, version, "TIRunContext");
  assert.deepEqual(to(OLDER).message, { arg_bindings: [xcom], variables });
  const { message, losses } = to(OLDEST);
  assert.deepEqual(message, { variables });
  assert.equal((message as typeof context).variables, variables);
  const loss = { path: "/arg_bindings", from: OLDER, to: OLDEST };
  assert.deepEqual(losses, [{ ...loss, kind: "dropped" }]);
});

test("oldestVersion stops at the first refusal", () => {
  const oldest = (previous_iteration: boolean) =>
    wire.oldestVersion(wire.GetXCom.encode({ ...where, previous_iteration }));
  assert.deepEqual([oldest(false), oldest(true)], [OLDEST, OLDER]);
  const reply = { type: "TaskHandlerParsingResult" };
  assert.equal(wire.oldestVersion(reply), wire.version);
});

test("an unknown version, type or tag lists the known ones", () => {
  const request = wire.GetXCom.encode(where);
  assert.throws(() => wire.convert(request, wire.version, "2026-07-01"), {
    constructor: wire.UnknownVersionError,
    known: wire.versions,
    message: /2026-07-01.*2026-06-16, 2026-10-30/,
  });
  const unknown = { constructor: wire.UnknownTypeError, message: /GetXCom/ };
  assert.throws(() => wire.convert({}, OLDER, OLDEST, "toString"), unknown);
  assert.throws(() => wire.convert({ type: "Nope" }, OLDER, OLDEST), unknown);
});

test("an invalid message passes through", () => {
  for (const wrong of [null, 1, [], { ti_context: { arg_bindings: [7] } }]) {
    const result = wire.convert(wrong, wire.version, OLDER, "StartupDetails");
    assert.deepEqual(result.message, wrong);
  }
});

/** A converter of two versions, from the upgrade of its type T. */
function converting(step: Step): Converter {
  const up = { from: "1", to: "2", entries: { T: step } };
  const steps = [{ up, down: { from: "2", to: "1", entries: {} } }];
  return new Converter({
    versions: ["1", "2"],
    steps,
    types: [["T", "1", null]],
  });
}

test("no tag and no type is an error", () => {
  const convert = () => converting(() => {}).convert({}, "1", "2");
  assert.throws(convert, { message: /no tag, and no type/ });
});

test("casts take native values", () => {
  const cast = (given: unknown, step: Step) =>
    converting(step).convert(given, "1", "2", "T").message;
  assert.deepEqual(
    [
      cast(new Date(1500), (edit) => edit.toEpoch(1000, "no")),
      cast(new Date(1500), (edit) => edit.respellDateTime()),
      cast(1500n, (edit) => edit.toDateTime(1000, "no")),
    ],
    [1500, "1970-01-01T00:00:01.5Z", "1970-01-01T00:00:01.5Z"],
  );
});

test("a hook cannot alter the input", () => {
  const clear = (fields: Record<string, unknown>) => {
    (fields["a"] as unknown[]).length = 0;
    return fields;
  };
  const converter = converting((edit) =>
    edit.hook("clear", clear, ["a"], ["a"], () => undefined, "no"),
  );
  const { message } = converter.convert(frozen({ a: [1] }), "1", "2", "T");
  assert.deepEqual(message, { a: [] });
});
