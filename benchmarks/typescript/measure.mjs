// Prints the seconds that one call of each contender takes, by message size.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

import { fromValue } from "./quicktype.mjs";

const [, , dist] = process.argv;
const binding = await import(`${dist}/supervisor/index.js`);
const { fromMsgpack, toMsgpack } = await import(`${dist}/runtime/msgpack.js`);
const { StartupDetails: codec, convert, version, versions } = binding;

const read = (name) => JSON.parse(readFileSync(name, "utf8"));
const ajv = addFormats(new Ajv({ strict: false, logger: false }));
const validate = ajv.compile(read("rooted.json"));

function checkAnswers(message) {
  const model = codec.decode(message);
  assert.deepEqual(codec.parse(codec.stringify(model)), message);
  assert.deepEqual(fromMsgpack(codec, toMsgpack(codec, model)), message);
  assert.equal(fromValue(message).ti.task_id, message.ti.task_id);
  assert.ok(validate(message));
  const old = convert(message, version, versions[0]).message;
  assert.ok(!("arg_bindings" in old.ti_context));

  const wrong = structuredClone(message);
  wrong.ti_context.dag_run.run_after = "soon";
  assert.throws(() => codec.decode(wrong));
  assert.throws(() => fromValue(wrong));
  assert.ok(!validate(wrong));
}

function batch(call, count) {
  const start = performance.now();
  for (let done = 0; done < count; done++) call();
  return (performance.now() - start) / 1000;
}

/** The best of many short batches, taken in turn so that noise hits all alike. */
function best(calls) {
  const contenders = Object.entries(calls).map(([name, call]) => {
    let count = 1;
    for (let spent = 0; spent < 0.2;) {
      const took = batch(call, count);
      if (took < 0.002) count *= 2;
      spent += took;
    }
    return { name, call, count, time: Infinity };
  });
  for (let round = 0; round < 100; round++) {
    for (const each of contenders) {
      const time = batch(each.call, each.count) / each.count;
      each.time = Math.min(each.time, time);
    }
  }
  return Object.fromEntries(contenders.map(({ name, time }) => [name, time]));
}

const times = {};
for (const [size, message] of Object.entries(read("messages.json"))) {
  checkAnswers(message);
  const text = JSON.stringify(message);
  const bytes = toMsgpack(codec, message);
  times[size] = best({
    decode: () => codec.decode(message),
    quicktype: () => fromValue(message),
    ajv: () => validate(message),
    parse: () => codec.parse(text),
    stringify: () => codec.stringify(message),
    fromMsgpack: () => fromMsgpack(codec, bytes),
    toMsgpack: () => toMsgpack(codec, message),
    convert: () => convert(message, version, versions[0]),
  });
}
console.log(JSON.stringify(times));
