import { DecodeError, Fault, overflowAsRange } from "./errors.js";
import { holds } from "./tree.js";

/**
 * Returns the value itself when it is valid as it is, and else a copy with the
 * changes that make it a model. Throws a Fault.
 */
export type Reader<T = unknown> = (value: unknown, depth: number) => T;

/** What one call of a codec or converter shares. Calls are synchronous. */
export const current: {
  /** A model is being written: fill what it may leave out, and skip checks. */
  encoding: boolean;
  /** Each validator's verdicts, without which nested unions take 2^n steps. */
  verdicts: Map<unknown, Map<unknown, Fault | undefined>> | undefined;
} = { encoding: false, verdicts: undefined };

export function run<T>(read: Reader<T>, value: unknown, encoding = false): T {
  const outer = current.encoding;
  current.encoding = encoding;
  try {
    return read(value, 0);
  } catch (error) {
    if (!(error instanceof Fault)) throw overflowAsRange(error);
    // Too deep a nesting comes before every other fault.
    holds(value, () => false);
    throw new DecodeError(error.kind, error.path, error.reason);
  } finally {
    current.encoding = outer;
    current.verdicts = undefined;
  }
}
