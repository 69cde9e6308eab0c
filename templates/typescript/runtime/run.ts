import { DecodeError, Fault, overflowAsRange } from "./errors.js";
import { holds } from "./tree.js";

/**
 * Returns the value itself when it is valid as it is, and else a copy with the
 * changes that make it a model. Throws a Fault.
 */
export type Reader<T = unknown> = (value: unknown, depth: number) => T;

/** A tree becomes a model, a draft becomes a model, or either becomes a tree. */
export type Mode = "decode" | "create" | "encode";

/** What one call of a codec or converter shares. Calls are synchronous. */
export const current: {
  mode: Mode;
  /**
   * Counts the numbers from 2^53 up that readers meet. Only a message that has
   * one needs more care than JSON.parse and JSON.stringify take.
   */
  large: number;
  /** The JSON that the tree was parsed from, and the numbers that this rounded. */
  source: { readonly text: string; rounded?: Set<number> } | undefined;
  /** Each validator's verdicts, without which nested unions take 2^n steps. */
  verdicts: Map<unknown, Map<unknown, Fault | undefined>> | undefined;
} = { mode: "decode", large: 0, source: undefined, verdicts: undefined };

export function run<T>(read: Reader<T>, value: unknown, mode: Mode): T {
  const outer = current.mode;
  current.mode = mode;
  try {
    return read(value, 0);
  } catch (error) {
    if (!(error instanceof Fault)) throw overflowAsRange(error);
    // Too deep a nesting comes before every other fault.
    holds(value, () => false);
    throw new DecodeError(error.kind, error.path, error.reason);
  } finally {
    current.mode = outer;
    current.verdicts = undefined;
  }
}
