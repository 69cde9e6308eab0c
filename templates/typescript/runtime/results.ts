import { DecodeError } from "./errors.js";

/** What a call gives in place of throwing a DecodeError. */
export type Result<T> =
  | { readonly success: true; readonly data: T; readonly error?: never }
  | {
      readonly success: false;
      readonly error: DecodeError;
      readonly data?: never;
    };

export function attempt<A, T>(call: (input: A) => T, input: A): Result<T> {
  try {
    return { success: true, data: call(input) };
  } catch (error) {
    if (error instanceof DecodeError) return { success: false, error };
    throw error;
  }
}

interface Issue {
  readonly message: string;
  readonly path: readonly (string | number)[];
}

/** Version 1 of Standard Schema, by which other libraries take a validator. */
export interface Standard<Model> {
  readonly version: 1;
  readonly vendor: string;
  readonly validate: (
    value: unknown,
  ) =>
    | { readonly value: Model; readonly issues?: undefined }
    | { readonly issues: readonly Issue[] };
  /** Only for inferring types. It is never there. */
  readonly types?:
    { readonly input: Model; readonly output: Model } | undefined;
}

/** The keys of a JSON pointer into a tree, with numbers for the items of arrays. */
function keysAlong(pointer: string, tree: unknown): (string | number)[] {
  const segments = pointer.split("/").slice(1);
  return segments.map((segment) => {
    const key = segment.replaceAll("~1", "/").replaceAll("~0", "~");
    const isItem = Array.isArray(tree);
    tree = (tree as Record<string, unknown> | undefined)?.[key];
    return isItem ? Number(key) : key;
  });
}

export function standard<T>(decode: (tree: unknown) => T): Standard<T> {
  return {
    version: 1,
    vendor: "schemaloom",
    validate(tree) {
      const result = attempt(decode, tree);
      if (result.success) return { value: result.data };
      const { reason, path } = result.error;
      return { issues: [{ message: reason, path: keysAlong(path, tree) }] };
    },
  };
}
