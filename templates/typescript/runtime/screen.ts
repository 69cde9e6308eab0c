// msgpackr is fast but forgiving: it turns a key of any type into a string, mends
// broken UTF-8, reads extensions of its own, renames the key `__proto__`, may drop
// a string's leading U+FEFF, and cuts timestamps to milliseconds. It has no option
// against these, so the bytes are looked over before it reads them.

import { SAFE, deeper, timestampText } from "./tree.js";

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", {
  fatal: true,
  ignoreBOM: true,
});
/** From this many bytes on, a string costs more to check than to find again. */
const LONG = 256;
/** Short strings are gathered here, so that one call of the decoder checks many. */
const gathered = /* @__PURE__ */ new Uint8Array(4096);
/** The first four bytes of `__proto__`. */
const PROTO = 0x5f5f7072;
/** The size of each null, boolean and small number by its first byte, and else 0. */
const SIZES = /* @__PURE__ */ (() => {
  const sizes = new Uint8Array(256).fill(1, 0, 0x80).fill(1, 0xe0);
  sizes.set([1, 0, 1, 1], 0xc0);
  sizes.set([5, 9, 2, 3, 5, 0, 2, 3, 5], 0xca);
  return sizes;
})();

/** A message: the first `length` of these bytes. */
export interface Source {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly length: number;
}

/** A value that the library must be given as this text instead. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** One pass over a message's headers. It throws on what the contract rejects. */
export class Screen {
  readonly spans: Span[] = [];
  /** The long strings, which are not yet known to be UTF-8. */
  readonly unchecked: Uint8Array[] = [];
  /** Whether the library would misread it, unless its strings are escaped. */
  isUnusual = false;
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly length: number;
  private readonly escape: string;
  private gatheredLength = 0;

  /** With an `escape`, each string becomes a span that starts with it. */
  constructor({ bytes, view, length }: Source, escape = "") {
    this.bytes = bytes;
    this.view = view;
    this.length = length;
    this.escape = escape;
    if (this.value(0, 0) !== length) throw new RangeError("wrong length");
    if (this.gatheredLength > 0) this.checkGathered();
  }

  checkLongStrings(): void {
    for (const text of this.unchecked) utf8.decode(text);
  }

  /** This and the methods below return the offset after what they look at. */
  private value(at: number, depth: number): number {
    const size = SIZES[this.bytes[at]!]!;
    return size > 0 ? at + size : this.otherValue(at, depth);
  }

  private otherValue(at: number, depth: number): number {
    const head = this.bytes[at]!;
    if (head >= 0xa0 && head < 0xc0) return this.string(at);
    if (head >= 0x80 && head < 0x90)
      return this.map(at + 1, head - 0x80, depth);
    if (head >= 0x90 && head < 0xa0)
      return this.array(at + 1, head - 0x90, depth);
    switch (head) {
      case 0xcf:
      case 0xd3:
        // The library would give 2^53 as a number, where a tree has a bigint.
        if (Math.abs(this.int64(at + 1)) === SAFE) this.isUnusual = true;
        return at + 9;
      case 0xc4: // binary data
        return at + 2 + this.uint(at + 1, 1);
      case 0xc5:
        return at + 3 + this.uint(at + 1, 2);
      case 0xc6:
        return at + 5 + this.uint(at + 1, 4);
      case 0xd6: // extensions
        return this.timestamp(at, at + 1, 4);
      case 0xd7:
        return this.timestamp(at, at + 1, 8);
      case 0xc7:
        return this.timestamp(at, at + 2, this.uint(at + 1, 1));
      case 0xdc:
        return this.array(at + 3, this.uint(at + 1, 2), depth);
      case 0xdd:
        return this.array(at + 5, this.uint(at + 1, 4), depth);
      case 0xde:
        return this.map(at + 3, this.uint(at + 1, 2), depth);
      case 0xdf:
        return this.map(at + 5, this.uint(at + 1, 4), depth);
      default:
        return this.string(at);
    }
  }

  private array(at: number, count: number, depth: number): number {
    const inner = this.enter(at + count, depth);
    for (; count > 0; count--) at = this.value(at, inner);
    return at;
  }

  private map(at: number, count: number, depth: number): number {
    const inner = this.enter(at + count, depth);
    for (; count > 0; count--) at = this.value(this.string(at), inner);
    return at;
  }

  /** Each item takes a byte at least, so a container ends no earlier than `end`. */
  private enter(end: number, depth: number): number {
    if (end > this.length) throw new RangeError("cut short");
    return deeper(depth);
  }

  private string(at: number): number {
    const { bytes } = this;
    const head = bytes[at]!;
    let start = at + 1;
    let length = head - 0xa0;
    if (!(length >= 0 && length < 32)) {
      if (!(head >= 0xd9 && head <= 0xdb)) throw new TypeError("not a string");
      const size = 1 << (head - 0xd9);
      length = this.uint(start, size);
      start += size;
    }
    const end = start + length;
    const isUsual =
      length < LONG && this.escape === "" && this.isAscii(start, end);
    if (!isUsual) this.otherString(at, start, end);
    else if (length === 9 && this.view.getUint32(start) === PROTO)
      this.isUnusual = true;
    return end;
  }

  private isAscii(at: number, end: number): boolean {
    const { bytes, view } = this;
    let bits = 0;
    if (end - at < 4) {
      for (; at < end; at++) bits |= bytes[at]!;
    } else {
      for (bits = view.getInt32(end - 4); at < end - 4; at += 4)
        bits |= view.getInt32(at);
    }
    return (bits & 0x80808080) === 0;
  }

  private otherString(at: number, start: number, end: number): void {
    const { bytes } = this;
    if (bytes[start] === 0xef && bytes[start + 1] === 0xbb)
      this.isUnusual = true;
    if (this.escape !== "") {
      const text = this.escape + utf8.decode(bytes.subarray(start, end));
      this.spans.push({ start: at, end, text });
    } else if (end - start >= LONG) {
      this.unchecked.push(bytes.subarray(start, end));
    } else {
      if (this.gatheredLength + LONG > gathered.length) this.checkGathered();
      let length = this.gatheredLength;
      while (start < end) gathered[length++] = bytes[start++]!;
      // A zero keeps the end of one string from joining the start of the next.
      gathered[length++] = 0;
      this.gatheredLength = length;
    }
  }

  private checkGathered(): void {
    utf8.decode(gathered.subarray(0, this.gatheredLength));
    this.gatheredLength = 0;
  }

  private timestamp(at: number, type: number, length: number): number {
    if (this.bytes[type] !== 0xff) throw new TypeError("unknown extension");
    const first = this.uint(type + 1, 4);
    let [seconds, nanos] = [first, 0];
    if (length === 8) {
      seconds = (first % 4) * 2 ** 32 + this.uint(type + 5, 4);
      nanos = first >>> 2;
    } else if (length === 12) {
      [seconds, nanos] = [this.int64(type + 5), first];
    } else if (length !== 4) {
      throw new RangeError("not a timestamp");
    }
    if (nanos >= 1e9) throw new RangeError("too many nanoseconds");
    const end = type + 1 + length;
    const text = timestampText(new Date(seconds * 1000), nanos);
    // With no text it stays a Date, which a reader reports at its pointer.
    if (text) this.spans.push({ start: at, end, text: this.escape + text });
    return end;
  }

  private uint(at: number, size: number): number {
    if (size === 1) return this.view.getUint8(at);
    return size === 2 ? this.view.getUint16(at) : this.view.getUint32(at);
  }

  /** The nearest double. */
  private int64(at: number): number {
    return this.view.getInt32(at) * 2 ** 32 + this.view.getUint32(at + 4);
  }
}
