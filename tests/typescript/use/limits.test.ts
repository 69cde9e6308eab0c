// This file runs with a small heap, so an allocation that is not bounded fails it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";

import { fromMsgpack, pack, toMsgpack, unpack } from "protocols/msgpack";
import * as shapes from "protocols/shapes";

const { Anything, Chain, Login, Nest, Tangle } = shapes;
const TOO_DEEP = { name: "DecodeError", kind: "range", path: "" };

function nested<T>(depth: number, innermost: T, wrap: (inner: T) => T): T {
  for (; depth > 1; depth--) innermost = wrap(innermost);
  return innermost;
}

const chain = (depth: number) =>
  nested<shapes.Chain>(depth, {}, (next) => ({ next }));

const ways: Record<string, (tree: shapes.Chain) => unknown> = {
  decode: Chain.decode,
  encode: Chain.encode,
  resolve: Chain.resolve,
  stringify: Chain.stringify,
  "free-form": Anything.decode,
  toMsgpack: (tree) => toMsgpack(Chain, tree),
  pack,
  convert: (tree) => shapes.convert(tree, "2", "1", "Chain"),
  oldestVersion: (tree) => shapes.oldestVersion(tree, "2", "Chain"),
};

for (const [name, way] of Object.entries(ways)) {
  test(`${name} takes 128 levels, and neither more nor a cycle`, () => {
    way(chain(128));
    const cycle: shapes.Chain = {};
    cycle.next = cycle;
    for (const tree of [chain(129), chain(100_000), cycle]) {
      assert.throws(() => way(tree), TOO_DEEP);
    }
  });
}

test("JSON text takes 128 levels and no more", () => {
  const text = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
  assert.equal(Nest.stringify(Nest.parse(text(128))), text(128));
  assert.throws(() => Nest.parse(text(129)), TOO_DEEP);
  assert.throws(() => Nest.parse(text(100_000)), TOO_DEEP);
});

test("MessagePack takes 128 levels and no more", () => {
  const arrays = (depth: number) =>
    Buffer.alloc(depth, 0x91).fill(0x90, depth - 1);
  assert.deepEqual(Buffer.from(pack(unpack(arrays(128)))), arrays(128));
  const maps = Buffer.alloc(10_000_000, Uint8Array.of(0x81, 0xa0));
  for (const bytes of [arrays(129), arrays(10_000_000), maps]) {
    assert.throws(() => unpack(bytes), TOO_DEEP);
  }
});

test("a length that MessagePack only claims is not allocated", () => {
  const broken = { kind: "invalid", message: "is not valid MessagePack" };
  for (const header of [0xc6, 0xc9, 0xdb, 0xdd, 0xdf]) {
    const bytes = Uint8Array.of(header, 0x01, 0xff, 0xff, 0xff, 0x00);
    assert.throws(() => unpack(bytes), broken);
  }
  const eachFits = Buffer.alloc(2 ** 20, Uint8Array.of(0xdd, 0, 0x0f, 0, 0));
  assert.throws(() => unpack(eachFits), TOO_DEEP);
});

test("nested untagged unions read each level a few times", () => {
  let reads = 0;
  const tangle = (innermost: object) =>
    nested(100, innermost, (inner) => ({
      a: 0,
      z: "",
      get x() {
        assert.ok(++reads < 5000);
        return inner;
      },
    }));
  Tangle.decode(tangle({ a: 0 }));
  assert.throws(() => Tangle.decode(tangle({})), { kind: "invalid" });
});

test("text that exhausts a pattern's stack is a range error", () => {
  shapes.Repeats.decode("a".repeat(100_000));
  assert.throws(() => shapes.Repeats.decode("a".repeat(30_000_000)), TOO_DEEP);
});

test("uniqueItems takes a long list, and finds one repeat in it", () => {
  const tags = Array.from({ length: 100_000 }, (_, index) => String(index));
  shapes.Line.decode({ qty: 1, tags });
  tags.push("5000");
  assert.throws(() => shapes.Line.decode({ qty: 1, tags }), { path: "/tags" });
});

test("an error never quotes the value", () => {
  const secret = "hunter2";
  for (const fail of [
    () => Login.decode({ password: secret }),
    () => Login.decode({ password: [secret] }),
    () => Login.decode({ password: "", role: secret }),
    () => Login.parse(`{"password": ${secret}}`),
    () => fromMsgpack(Login, pack({ password: secret }).subarray(0, -1)),
    () => shapes.convert({ mark: secret }, "2", "1", "Chain"),
    () => shapes.parseDuration(secret),
  ]) {
    assert.throws(fail, (error) => !inspect(error).includes("hunter"));
  }
});
