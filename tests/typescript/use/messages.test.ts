// The compiler checks this file too: each @ts-expect-error marks a rejection.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ExtData, decode, encode } from "@msgpack/msgpack";
import { encodeTimeSpecToTimestamp } from "@msgpack/msgpack";
import { fromMsgpack, pack, toMsgpack, unpack } from "protocols/msgpack";
import * as hostile from "protocols/names";
import { Numbers } from "protocols/shapes";
import * as wire from "protocols/supervisor";

const where = { key: "rows", dag_id: "sales", run_id: "r1", task_id: "load" };

test("only what was set is written, with the tag", () => {
  const { GetXCom } = wire;
  const type = "GetXCom";
  assert.deepEqual(GetXCom.encode(where), { type, ...where });
  const unset = { ...where, map_index: undefined };
  assert.deepEqual(JSON.parse(GetXCom.stringify(unset)), { type, ...where });
  assert.deepEqual(decode(toMsgpack(GetXCom, unset)), { type, ...where });
  for (const map_index of [0, null]) {
    const set = { ...where, map_index, include_prior_dates: false };
    assert.deepEqual(JSON.parse(GetXCom.stringify(set)), { type, ...set });
  }
});

test("empty lists and required nulls are written", () => {
  const done = { end_date: "2027-03-01T08:00:00Z", task_outlets: [] };
  const tags = { type: "SucceedTask", state: "success" };
  assert.deepEqual(wire.SucceedTask.encode(done), { ...tags, ...done });
  assert.deepEqual(wire.SucceedTask.tags, tags);
  assert.deepEqual(wire.TaskHandlerParam.encode({}), { name: null });
});

test("the types reject a wrong, missing or misspelled field", () => {
  const path = "/key";
  // @ts-expect-error
  assert.throws(() => wire.GetVariable.create({ key: 1 }), { path });
  // @ts-expect-error
  assert.throws(() => wire.GetVariable.create({}), { path });
  // @ts-expect-error
  wire.GetVariable.create({ key: "k", kye: "k" });
});

test("task_handlers is a typed map of lists", () => {
  const reply = wire.TaskHandlerParsingResult.create({
    fileloc: "etl.js",
    task_handlers: {
      sales: [
        { task_id: "a", binding: "named", params: [] },
        { task_id: "b", binding: "positional", params: null },
      ],
    },
  });
  const handlers: Record<string, wire.TaskHandlerDeclaration[]> =
    wire.TaskHandlerParsingResult.parse(JSON.stringify(reply)).task_handlers;
  const params = handlers["sales"]?.map((handler) => handler.params);
  assert.deepEqual(params, [[], null]);
  // @ts-expect-error
  reply.task_handlers["sales"] = ["a"];
});

test("a switch over the binding kinds must be exhaustive", () => {
  function source(binding: wire.TaskArgBinding): string {
    switch (binding.kind) {
      case "literal":
        return binding.name;
      case "xcom":
      case "sequence":
        return binding.task_id;
      case "tuple":
        return `${binding.parts.length} parts`;
    }
  }
  const tree = { kind: "sequence", name: "rows", task_id: "extract" };
  const binding = wire.TaskArgBinding.decode(tree);
  assert.equal(source(binding), "extract");
  if (binding.kind !== "literal" && binding.kind !== "xcom") {
    // @ts-expect-error
    binding satisfies never;
  }
});

test("a group reads only its own messages", () => {
  const request = wire.GetVariable.encode({ key: "k" });
  assert.deepEqual(wire.ToSupervisorMessage.decode(request), request);
  assert.deepEqual(wire.Message.decode(request), request);
  assert.throws(() => wire.ToRuntimeMessage.decode(request), {
    name: "DecodeError",
    path: "/type",
    message: /"StartupDetails"/,
  });
});

test("decoding leaves its input alone", () => {
  const tree = Object.freeze({ ...where, include_prior_dates: null, x: [1] });
  const expected = { type: "GetXCom", ...where, x: [1] };
  assert.deepEqual(wire.GetXCom.decode(tree), expected);
});

test("a timestamp is its text in UTC, to the nanosecond", () => {
  const stamp = encodeTimeSpecToTimestamp({ sec: 86_400, nsec: 123_456_789 });
  const bytes = encode({ end_date: new ExtData(-1, stamp) });
  const { end_date } = fromMsgpack(wire.RetryTask, bytes);
  assert.equal(end_date, "1970-01-02T00:00:00.123456789Z");
  const byLibrary = decode(encode({ end_date: new Date(1500) }));
  const model = wire.RetryTask.decode(byLibrary);
  assert.equal(model.end_date, "1970-01-01T00:00:01.5Z");
});

test("MessagePack keeps text, integers and bytes apart", () => {
  const texts = [0, 5, 31, 32, 255, 256, 70_000].map((n) => "x".repeat(n));
  const tree = [...texts, "\ufeffé😀", 2 ** 40, 1 - 2 ** 53, 2n ** 64n - 1n];
  assert.deepEqual(unpack(pack(tree)), tree);
  assert.equal(decode(pack(2 ** 40), { useBigInt64: true }), 2n ** 40n);
  for (const text of texts) {
    const bytes = encode({ key: new TextEncoder().encode(text) });
    assert.throws(() => fromMsgpack(wire.GetVariable, bytes), { path: "/key" });
  }
  assert.throws(() => unpack(Uint8Array.of(0xa1, 0xff)), { kind: "invalid" });
  for (const wrong of ["\ud800", { "\ud800": 1 }, [NaN], new Map()]) {
    assert.throws(() => pack(wrong), { kind: "invalid" });
    assert.throws(() => wire.stringifyJson(wrong), { kind: "invalid" });
  }
});

test("a bigint appears only past 2^53, and only where the type allows", () => {
  const text = '{"wide":9007199254740993,"free":[9007199254740992]}';
  const model = Numbers.parse(text);
  assert.deepEqual(model, { wide: 2n ** 53n + 1n, free: [2 ** 53] });
  assert.equal(Numbers.stringify(model), text);
  assert.deepEqual(fromMsgpack(Numbers, toMsgpack(Numbers, model)), model);
  assert.deepEqual(Numbers.decode({ count: 3n }), { count: 3 });
  const range = { kind: "range", path: "/count" };
  assert.throws(() => Numbers.parse('{"count":9007199254740993}'), range);
  // @ts-expect-error
  assert.throws(() => Numbers.encode({ count: 2n ** 60n }), range);
});

test("a double that may have been rounded is no integer", () => {
  for (const key of ["count", "wide"]) {
    const range = { kind: "range", path: `/${key}` };
    for (const number of ["9007199254740993.0", "-9.007199254740992e15"]) {
      const text = `{"${key}":${number}}`;
      assert.throws(() => Numbers.parse(text), range);
      assert.throws(() => Numbers.decode(wire.parseJson(text)), range);
      assert.throws(() => Numbers.decode(JSON.parse(text)), range);
    }
    const below = Numbers.parse(`{"${key}":9007199254740991.0}`);
    assert.deepEqual(below, { [key]: 2 ** 53 - 1 });

    const text = `{"${key}":9007199254740992}`;
    const model = Numbers.parse(text);
    assert.deepEqual(model, { [key]: 2 ** 53 });
    assert.equal(Numbers.stringify(model), text);
    assert.deepEqual(Numbers.decode(wire.parseJson(text)), model);
    assert.deepEqual(Numbers.decode(Numbers.encode(model)), model);
    assert.deepEqual(fromMsgpack(Numbers, toMsgpack(Numbers, model)), model);
  }
});

test("JSON is read from text and from bytes", () => {
  const text = '{\r\n"key": "é"\r\n}\r\n';
  for (const source of [text, new TextEncoder().encode(text)]) {
    assert.equal(wire.GetVariable.parse(source).key, "é");
  }
  assert.throws(
    () => wire.GetVariable.parse(`\ufeff${text}`),
    /byte order mark/,
  );
});

test("__proto__ and constructor are plain data", () => {
  const text = '{"__proto__":{"admin":true},"constructor":"c"}';
  const key = { ...where, value: wire.parseJson(text) };
  const { value } = fromMsgpack(wire.SetXCom, toMsgpack(wire.SetXCom, key));
  assert.equal(Object.getPrototypeOf(value), Object.prototype);
  assert.deepEqual(value, JSON.parse(text));

  const { Fields } = hostile;
  assert.deepEqual(Fields.encode({}), {});
  assert.equal(Fields.isSet({}, "constructor"), false);
  assert.equal(Fields.get({}, "constructor") satisfies string, "constructor");
  const resolved = Fields.resolve({}, JSON.parse('{"__proto__":"site"}'));
  assert.equal(Fields.get(resolved, "__proto__"), "site");
  assert.equal(Object.getPrototypeOf(resolved), Object.prototype);
});

test("a duration is read as milliseconds", () => {
  assert.equal(wire.parseDuration("P400DT90.5S"), 34_560_090_500);
  assert.equal(wire.parseDuration("-PT90S"), -90_000);
  assert.equal(wire.parseDuration("PT1.005S"), 1005);
  for (const text of ["P1Y", "P", "PT", "90"]) {
    assert.throws(() => wire.parseDuration(text), { kind: "invalid" });
  }
});
