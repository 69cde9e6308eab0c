import { DecodeError, Fault, overflowAsRange } from "./errors.js";
import { holds, isUnicode, notUnicode } from "./tree.js";

/**
 * Returns the value itself when it is valid as it is, and else a copy with the
 * changes that make it a model. Throws a Fault.
 */
export interface Reader<T = unknown> {
  (value: unknown, depth: number): T;
  readonly range?: Range | undefined;
}

/** Numbers that a reader is sure to pass as they are. */
export interface Range {
  readonly least: number;
  readonly most: number;
  readonly isWhole: boolean;
}

/** A tree becomes a model, a draft becomes a model, or either becomes a tree. */
export type Mode = "decode" | "create" | "encode";

/** What one call of a codec or converter shares. Calls are synchronous. */
export const current: {
  mode: Mode;
  /** Whether readers look for lone surrogates, which no wire format can carry. */
  checksText: boolean;
  /**
   * Counts the numbers from 2^53 up that readers meet. Only a message that has
   * one needs more care than JSON.parse and JSON.stringify take.
   */
  large: number;
  /** The JSON that the tree was parsed from, and the numbers that this rounded. */
  source: { readonly text: string; rounded?: Set<number> } | undefined;
  /** Each validator's verdicts, without which nested unions take 2^n steps. */
  verdicts: Map<unknown, Map<unknown, Fault | undefined>> | undefined;
} = {
  mode: "decode",
  checksText: false,
  large: 0,
  source: undefined,
  verdicts: undefined,
};

export function run<T>(
  read: Reader<T>,
  value: unknown,
  mode: Mode,
  checksText = mode === "encode",
): T {
  const { mode: outerMode, checksText: outerChecksText } = current;
  current.mode = mode;
  current.checksText = checksText;
  try {
    return read(value, 0);
  } catch (error) {
    if (!(error instanceof Fault)) throw overflowAsRange(error);
    // Too deep a nesting comes before every other fault, and then broken text.
    const isBroken = holds(
      value,
      (v) => typeof v === "string" && !isUnicode(v),
    );
    if (isBroken && checksText) throw notUnicode();
    throw new DecodeError(error.kind, error.path, error.reason);
  } finally {
    current.mode = outerMode;
    current.checksText = outerChecksText;
    current.verdicts = undefined;
  }
}
