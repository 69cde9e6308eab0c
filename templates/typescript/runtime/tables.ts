import type { Json } from "./tree.js";

export interface FieldRow {
  /** The field's key on the wire. */
  readonly key: string;
  /** The field's name in code, which in TypeScript is its key. */
  readonly name: string;
  /** The field's type, as TypeScript spells it. */
  readonly type: string;
  readonly required: boolean;
  /** Absent when the field has no default. */
  readonly default?: Json;
}
