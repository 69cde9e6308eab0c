// The compiler checks this file too: each @ts-expect-error marks a rejection.

import assert from "node:assert/strict";
import { test } from "node:test";

import type { StandardSchemaV1 } from "@standard-schema/spec";
import { fromMsgpack, pack, safeFromMsgpack } from "protocols/msgpack";
import { toMsgpack } from "protocols/msgpack";
import * as shapes from "protocols/shapes";

const { Anything, Figure, Level, Line, Price, State, Tangle } = shapes;

const WRONG: [shapes.Line, string][] = [
  [{ qty: -5 }, "/qty"],
  [{ qty: 1, value: 0 }, "/value"],
  [{ qty: 1, value: 1.6 }, "/value"],
  [{ qty: 1, sku: "😀" }, "/sku"],
  [{ qty: 1, sku: "abc" }, "/sku"],
  [{ qty: 1, readLine: "b" }, "/readLine"],
  [{ qty: 1, tags: ["a", "a"] }, "/tags"],
  [{ qty: 1, sizes: [1, 9, 0] }, "/sizes/2"],
  [{ qty: 1, sizes: [10] }, "/sizes/0"],
  [{ qty: 1, sizes: [1, 1.5] }, "/sizes/1"],
  [{ qty: 1, odds: [0, 1] }, "/odds/1"],
  [{ qty: 1, odds: [NaN] }, "/odds/0"],
  [{ qty: 1, next: { qty: 0 } }, "/next/qty"],
];

test("every way of reading and writing refuses what the schema rejects", () => {
  const ways = [
    Line.decode,
    Line.encode,
    Line.stringify,
    Line.resolve,
    (line: shapes.Line) => toMsgpack(Line, line),
    (line: shapes.Line) => shapes.convertTo(Line, line, "1"),
  ];
  for (const way of ways) {
    way({ qty: 1, value: 1.5, sku: "😀😀", readLine: "a", tags: ["a", "b"] });
    for (const [line, path] of WRONG) {
      assert.throws(() => way(line), { kind: "invalid", path });
    }
  }
  assert.throws(() => Tangle.encode({ a: 0, z: [] as never }), { path: "/z" });
});

test("a model that is still being built need not pass its checks", () => {
  assert.deepEqual(Line.create({ qty: 0 }), { qty: 0 });
});

test("an undeclared field is checked wherever a declared one is left out", () => {
  const line = { qty: 1, sku: undefined, other: NaN };
  assert.throws(() => Line.decode(line), { path: "/other" });
  const text = '{"qty":1,"other":9007199254740993}';
  assert.equal(Line.stringify(Line.parse(text)), text);
});

test("the safe methods return the error that the others throw", () => {
  const line = { qty: 1 };
  assert.deepEqual(Line.safeDecode(line), { success: true, data: line });
  assert.deepEqual(Line.safeEncode(line), { success: true, data: line });
  assert.equal(Line.safeParse('{"qty":1}').data?.qty, 1);
  assert.equal(Line.safeStringify(line).data, '{"qty":1}');
  assert.deepEqual(safeFromMsgpack(Line, pack(line)).data, line);
  for (const result of [
    Line.safeDecode({ qty: 0 }),
    Line.safeEncode({ qty: 0 }),
    Line.safeParse('{"qty":0}'),
    Line.safeStringify({ qty: 0 }),
    safeFromMsgpack(Line, pack({ qty: 0 })),
  ]) {
    assert.ok(!result.success && result.error instanceof shapes.DecodeError);
    assert.equal(result.error.path, "/qty");
  }
  assert.equal(Line.safeParse("{").error?.reason, "is not valid JSON");
});

test("a codec is a Standard Schema", () => {
  const schema: StandardSchemaV1<shapes.Line> = Line;
  const line: StandardSchemaV1.InferOutput<typeof Line> = { qty: 1 };
  // @ts-expect-error
  line.sku = 1;
  const { validate } = schema["~standard"];
  assert.deepEqual(validate({ qty: 1 }), { value: { qty: 1 } });
  assert.deepEqual(validate({ qty: 1, "0/~": [{ 1: NaN }] }), {
    issues: [{ message: "must be JSON", path: ["0/~", 0, "1"] }],
  });
});

test("an open enum keeps a member that it does not know", () => {
  const state: shapes.State = State.parse('"paused"');
  assert.equal(State.stringify(state), '"paused"');
  assert.equal(Level.decode(7) satisfies number, 7);
  assert.throws(() => State.decode(1), { kind: "invalid" });
  assert.throws(() => Level.decode("1"), { kind: "invalid" });
});

test("an open union keeps an unknown tag, and still narrows the others", () => {
  function size(figure: shapes.Figure): number | string {
    switch (figure.kind) {
      case "circle":
        return figure.radius;
      case "square":
        return figure.side;
      default:
        return figure.kind;
    }
  }
  const text = '{"kind":"star","points":5}';
  assert.equal(size(Figure.parse(text)), "star");
  assert.equal(Figure.stringify(Figure.parse(text)), text);
  assert.equal(size(Figure.decode({ kind: "circle", radius: 2 })), 2);
  assert.throws(() => Figure.decode({ kind: "circle" }), { path: "/radius" });
  assert.throws(() => Figure.decode({ kind: 1 }), { path: "/kind" });
  assert.throws(() => Figure.decode({}), { path: "/kind" });
});

test("a decimal keeps its value or is out of range", () => {
  const exact = [
    "19.990",
    "0.1",
    "-0.0",
    "1e-300",
    "99999999999999.98",
    "1e23",
  ];
  for (const sum of [...exact, "1.50000000000000000000", "1".padEnd(24, "0")]) {
    const price = Price.parse(`{"sum":${sum},"ratio":0.30000000000000001}`);
    assert.equal(price.sum, Number(sum));
  }
  const rounded = [
    "99999999999999.99",
    "0.10000000000000001",
    "1e-999",
    "1e999",
  ];
  for (const sum of [...rounded, "9007199254740993", String(2n ** 70n)]) {
    const parse = () => Price.parse(`{"sum":${sum}}`);
    assert.throws(parse, { kind: "range", path: "/sum" });
  }
  assert.deepEqual(fromMsgpack(Price, pack({ sum: 0.1 })), { sum: 0.1 });
});

test("escapes are refused exactly when they leave a surrogate alone", () => {
  const parts = ["\\ud83d", "\\uDE00", "\\\\", "ud83d", "a"];
  let texts = [""];
  for (let length = 1; length <= 5; length++) {
    texts = texts.flatMap((text) => parts.map((part) => text + part));
    for (const text of texts) {
      const isAlone = /\p{Surrogate}/u.test(JSON.parse(`"${text}"`));
      assert.equal(Anything.safeParse(`"${text}"`).success, !isAlone, text);
    }
  }
});
