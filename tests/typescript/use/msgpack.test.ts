// @msgpack/msgpack is the judge here: the runtime shares no code with it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ExtData, decode, encode } from "@msgpack/msgpack";
import { encodeTimeSpecToTimestamp } from "@msgpack/msgpack";
import { pack, unpack } from "protocols/msgpack";

const BROKEN = { kind: "invalid", message: "is not valid MessagePack" };
const SIZES = [1, 9, 31, 32, 70, 255, 256, 1100, 70_000];

let seed = 1;
function pick<T>(choices: readonly T[]): T {
  seed = (seed * 48271) % 2147483647;
  return choices[seed % choices.length]!;
}

const text = () =>
  pick(["", "é😀", "\ufffd", "__", "x"]) + "y".repeat(pick(SIZES.slice(0, -1)));

function tree(depth: number): unknown {
  const some = () =>
    Array.from({ length: pick([0, 1, 3, 16]) }, () => tree(depth - 1));
  const numbers = [
    0,
    -1,
    127,
    -33,
    255,
    -129,
    65_535,
    -40_000,
    2 ** 31,
    2 ** 40,
    0.5,
  ];
  const leaves = [text, () => pick(numbers), () => pick([null, true, false])];
  const object = () => Object.fromEntries(some().map((each) => [text(), each]));
  return pick(depth > 0 ? [...leaves, some, object] : leaves)();
}

test("random trees are read and written as another library does", () => {
  for (let count = 0; count < 300; count++) {
    const value = tree(3);
    const bytes = encode(value);
    assert.deepEqual(unpack(bytes), value);
    assert.deepEqual(decode(pack(value)), value);
    assert.throws(() => unpack(bytes.subarray(0, -1)), BROKEN);
  }
});

test("broken UTF-8 is refused in a string or key of any length", () => {
  for (const size of SIZES) {
    const long = "~".repeat(size);
    const padding = Array(4000).fill(0);
    for (const value of [long, { [long]: 1 }, [padding, long]]) {
      const bytes = encode(value);
      bytes[bytes.lastIndexOf(0x7e)] = 0xff;
      assert.throws(() => unpack(bytes), BROKEN);
    }
  }
});

test("a character may not be split between two strings", () => {
  const bytes = Uint8Array.of(0x92, 0xa1, 0xc3, 0xa1, 0xa9);
  assert.throws(() => unpack(bytes), BROKEN);
});

test("a leading U+FEFF, __proto__ and 2^53 come back as they were", () => {
  const unusual = [
    ...SIZES.map((size) => "\ufeff" + "x".repeat(size)),
    JSON.parse('{"__proto__":{"__proto_":1},"toJSON":2,"constructor":null}'),
    2n ** 53n,
    -(2n ** 53n),
    2n ** 53n + 1n,
  ];
  for (const each of unusual) {
    const value = { each, others: ["", " a", 2 ** 40, 0.5] };
    assert.deepEqual(unpack(pack(value)), value);
  }
});

test("each form of a timestamp is read to the nanosecond", () => {
  const stamp = (sec: number, nsec: number) =>
    new ExtData(-1, encodeTimeSpecToTimestamp({ sec, nsec }));
  const stamps = [stamp(1, 0), stamp(2 ** 33, 999_999_999), stamp(-1, 10)];
  const texts = [
    "1970-01-01T00:00:01Z",
    "2242-03-16T12:56:32.999999999Z",
    "1969-12-31T23:59:59.00000001Z",
  ];
  for (const other of ["x", "\ufeff"]) {
    assert.deepEqual(unpack(encode([stamps, other])), [texts, other]);
  }
});

test("keys that are not strings, and other extensions, are refused", () => {
  const record = [0xd4, 0x72, 0x40, 0x91, 0xa1, 0x61, 1];
  for (const bytes of [
    [0x81, 1, 1],
    [0x81, 0xc0, 1],
    [0xd4, 0, 0],
    [0xc1],
    record,
    [],
  ]) {
    assert.throws(() => unpack(Uint8Array.from(bytes)), BROKEN);
  }
});

test("an earlier message has no effect on a later one", () => {
  assert.throws(() => unpack(Buffer.alloc(200, 0x91)), { kind: "range" });
  assert.throws(() => unpack(Uint8Array.of(0x91)), BROKEN);
  const binary = unpack(encode(Uint8Array.of(1, 2)));
  unpack(encode("abcdef"));
  assert.deepEqual(binary, Uint8Array.of(1, 2));
});

test("the input is left as it is, and the output holds only its message", () => {
  const bytes = encode({ a: 1 });
  unpack(bytes);
  assert.deepEqual(bytes, encode({ a: 1 }));
  assert.equal(pack("abc").buffer.byteLength, 4);
});
