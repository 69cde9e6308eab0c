/** A message that the schema does not accept, or that a type cannot hold. */
export class DecodeError extends Error {
  override readonly name = "DecodeError";
  readonly kind: "invalid" | "range";
  /** A JSON pointer to the fault. */
  readonly path: string;
  /** The message, without the pointer. */
  readonly reason: string;

  constructor(kind: "invalid" | "range", path: string, reason: string) {
    super(path === "" ? reason : `${path}: ${reason}`);
    this.kind = kind;
    this.path = path;
    this.reason = reason;
  }
}

/**
 * A fault on its way up to the caller, gaining a pointer as it goes. It is not
 * an Error, because union guards make many and a stack trace is costly.
 */
export class Fault {
  readonly reason: string;
  readonly kind: "invalid" | "range";
  readonly path: string;

  constructor(reason: string, kind: Fault["kind"] = "invalid", path = "") {
    this.reason = reason;
    this.kind = kind;
    this.path = path;
  }

  under(key: string | number): Fault {
    return new Fault(this.reason, this.kind, segment(key) + this.path);
  }
}

export const MISSING = /* @__PURE__ */ new Fault("is required");

/** What to throw for an error that came from the value at `key`. */
export function under(key: string | number, error: unknown): unknown {
  return error instanceof Fault ? error.under(key) : error;
}

/**
 * Within the nesting limit, the engine's stack can still run out: on dozens of
 * unions inside one another at every level, or on a pattern and megabytes of text.
 */
export function overflowAsRange(error: unknown): unknown {
  if (!(error instanceof RangeError)) return error;
  return new DecodeError("range", "", "is too deep or too long to check");
}

export function segment(key: string | number): string {
  if (typeof key === "number" || !/[~/]/.test(key)) return `/${key}`;
  return `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}
