import * as casts from "./casts.js";
import { Cursor } from "./cursor.js";
import { fieldOf, type Keys } from "./paths.js";
import { byCodePoint, isObject, keysOf, own, plain } from "./tree.js";
import { put, without } from "./tree.js";

type Numeric = number | bigint;

/** The operations that give a value another form. */
export class Reshaping extends Cursor {
  wrap(): void {
    this.value = [this.value];
    this.draft = undefined;
  }

  /** Takes the first item of an array. Each other one is a loss. */
  unwrap(): void {
    const items = this.value;
    if (!Array.isArray(items) || items.length === 0) return;
    for (let at = 1; at < items.length; at++) this.lose("dropped", at);
    this.value = items[0];
  }

  /** `names` are the fields for each key and, unless it joins it, each value. */
  toEntries(names: Keys, reason: string, ...scopes: string[]): void {
    const [{ value }, [name = "", holder]] = [this, names];
    if (!isObject(value)) return;
    this.value = this.others([]).map((key) => {
      const entry =
        holder === undefined ? value[key] : { [holder]: value[key] };
      if (!isObject(entry) || own(entry, name) !== undefined) {
        throw this.refusal(reason, scopes, key);
      }
      return { [name]: key, ...without(entry, name) };
    });
  }

  fromEntries(names: Keys, reason: string, ...scopes: string[]): void {
    const [{ value }, [name = "", holder]] = [this, names];
    if (!Array.isArray(value)) return;
    const fields = {};
    for (const [at, entry] of value.entries()) {
      const key = plain(fieldOf(entry, name));
      if (typeof key !== "string" || Object.hasOwn(fields, key)) {
        throw this.refusal(reason, scopes, at);
      }
      const rest = without(entry, name);
      const held = holder === undefined ? rest : own(rest, holder);
      if (held === undefined || (held !== rest && keysOf(rest).length > 1)) {
        throw this.refusal(reason, scopes, at);
      }
      put(fields, key, held);
    }
    this.value = fields;
  }

  respellUuid(): void {
    this.value = casts.lowerUuid(this.value) ?? this.value;
  }

  respellDateTime(): void {
    this.value = casts.inUtc(this.value) ?? this.value;
  }

  toText(reason: string, ...scopes: string[]): void {
    this.cast(casts.toText(this.value), reason, scopes);
  }

  toInteger(reason: string, ...scopes: string[]): void {
    this.cast(casts.toInteger(this.value), reason, scopes);
  }

  toDateTime(perSecond: number, reason: string, ...scopes: string[]): void {
    this.cast(casts.toDateTime(this.value, perSecond), reason, scopes);
  }

  toEpoch(perSecond: number, reason: string, ...scopes: string[]): void {
    this.cast(casts.toEpoch(this.value, perSecond), reason, scopes);
  }

  scale(times: Numeric, over: Numeric, reason: string, ...scopes: string[]) {
    this.cast(casts.scaled(this.value, times, over), reason, scopes);
  }

  private cast(result: unknown, reason: string, scopes: Keys): void {
    if (result === undefined) throw this.refusal(reason, scopes);
    this.value = result;
  }

  protected others(known: Keys): string[] {
    if (!isObject(this.value)) return [];
    const keys = keysOf(this.value).filter((key) => !known.includes(key));
    return keys.sort(byCodePoint);
  }
}
