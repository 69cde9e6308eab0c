// Prints the seconds that each contender takes on message.json, for each kind of work.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";

import Ajv from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";
import addFormats from "ajv-formats";
import { Packr, isNativeAccelerationEnabled } from "msgpackr";
import { Compile } from "typebox/schema";

import { fromMsgpack, toMsgpack } from "./dist/runtime/msgpack.js";
import { best } from "./timing.mjs";

const [, , protocol, type, schemas] = process.argv;
const binding = await import(`./dist/${protocol}/index.js`);
const codec = Object.values(binding).find((each) => each?.key === type);

/** The snapshot, rooted at the message's type, in the draft that both peers read. */
function rootedSchema() {
  const path = `${schemas}/${protocol}/${binding.version}.json`;
  const { $schema, ...schema } = JSON.parse(readFileSync(path, "utf8"));
  return type === "#"
    ? schema
    : { $defs: schema.$defs, $ref: `#/$defs/${type}` };
}

async function standaloneAjv(schema) {
  const options = { strict: false, logger: false, code: { source: true } };
  const ajv = addFormats(new Ajv(options));
  writeFileSync("ajv.cjs", standalone(ajv, ajv.compile(schema)));
  return (await import("./ajv.cjs")).default;
}

const ajv = await standaloneAjv(rootedSchema());
const compiled = Compile(rootedSchema());
const typebox = (tree) => compiled.Check(tree);
const packr = new Packr({ useRecords: false, variableMapSize: true });
assert.ok(isNativeAccelerationEnabled);

function rejected() {
  throw new Error("invalid");
}

const text = readFileSync("message.json", "utf8");
const model = codec.parse(text);
const bytes = Buffer.from(toMsgpack(codec, model));

/** Each takes what a user holds, and gives what the user needs. */
const works = {
  "JSON text to a model": {
    ours: (json) => codec.parse(json),
    Ajv: (json, tree = JSON.parse(json)) => (ajv(tree) ? tree : rejected()),
    TypeBox: (json, tree = JSON.parse(json)) =>
      typebox(tree) ? tree : rejected(),
  },
  "a model to JSON text": {
    ours: (tree) => codec.stringify(tree),
    Ajv: (tree) => (ajv(tree) ? JSON.stringify(tree) : rejected()),
    TypeBox: (tree) => (typebox(tree) ? JSON.stringify(tree) : rejected()),
  },
  // A new view each time, since msgpackr caches on one that it has seen before.
  "MessagePack to a model": {
    ours: (data) => fromMsgpack(codec, data.subarray()),
    "msgpackr with Ajv": (data, tree = packr.unpack(data.subarray())) =>
      ajv(tree) ? tree : rejected(),
  },
  "a model to MessagePack": {
    ours: (tree) => toMsgpack(codec, tree),
    "msgpackr with Ajv": (tree) => (ajv(tree) ? packr.pack(tree) : rejected()),
  },
};

const same = (value) => value;
const unpacked = (data) => packr.unpack(data);
/** For each work: its input, how a tree becomes an input, and how an output becomes a tree. */
const forms = {
  "JSON text to a model": [text, JSON.stringify, same],
  "a model to JSON text": [model, same, JSON.parse],
  "MessagePack to a model": [bytes, (tree) => packr.pack(tree), same],
  "a model to MessagePack": [model, same, unpacked],
};

const times = {};
for (const [work, contenders] of Object.entries(works)) {
  const [input, toInput, toTree] = forms[work];
  const calls = {};
  for (const [name, call] of Object.entries(contenders)) {
    assert.deepEqual(toTree(call(input)), JSON.parse(text));
    assert.throws(() => call(toInput({ type: 1 })));
    calls[name] = () => call(input);
  }
  if (input === text) calls.bare = () => JSON.parse(text);
  times[work] = best(calls);
}
console.log(JSON.stringify(times));
