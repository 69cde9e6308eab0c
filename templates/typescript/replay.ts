import { readFileSync } from "node:fs";

import type { Codec } from "./runtime/codec.js";
import { DecodeError } from "./runtime/errors.js";
import { fromMsgpack } from "./runtime/msgpack.js";

interface Request {
  protocol: string;
  version: string;
  type?: string;
  json?: string;
  msgpack?: string;
  to?: string;
}

interface Binding {
  codecs: Map<string | undefined, Codec<unknown>>;
  convert(
    tree: unknown,
    from: string,
    to: string,
    type?: string,
  ): { message: unknown; type: string; losses: unknown[] };
}

type Placed = [
  protocol: string,
  version: string,
  folder: string,
  message: string | null,
];

const placed: Placed[] = JSON.parse(
  readFileSync(new URL("../bindings.json", import.meta.url), "utf8"),
);
const loaded = new Map<string, Binding>();

async function load(protocol: string, version: string): Promise<Binding> {
  const id = JSON.stringify([protocol, version]);
  let binding = loaded.get(id);
  if (binding === undefined) {
    const [, , folder, message] = placed.find(
      ([p, v]) => p === protocol && v === version,
    )!;
    const { convert } = await import(`./${folder}/index.js`);
    const models: Record<string, Codec<unknown>> = await import(
      `./${folder}/models.js`
    );
    const codecs = new Map(Object.values(models).map((c) => [c.key, c]));
    if (message !== null) codecs.set(undefined, models[message]!);
    loaded.set(id, (binding = { codecs, convert }));
  }
  return binding;
}

async function answer(request: Request): Promise<object> {
  const { protocol, version, type, to } = request;
  const source = await load(protocol, version);
  const codec = source.codecs.get(type)!;
  const model =
    request.json === undefined
      ? fromMsgpack(codec, Buffer.from(request.msgpack!, "base64"))
      : codec.parse(request.json);
  if (to === undefined) return { json: codec.stringify(model) };
  if (to === version) return { json: codec.stringify(model), losses: [] };
  const converted = source.convert(codec.encode(model), version, to, type);
  const target = (await load(protocol, to)).codecs.get(converted.type)!;
  const json = target.stringify(target.decode(converted.message));
  return { json, losses: converted.losses };
}

function failure(error: unknown): object {
  if (error instanceof DecodeError) {
    return { error: error.kind, path: error.path, message: error.message };
  }
  // By name, because a replay that converts nothing has no converter runtime.
  const { name, path, reason, from, to } = error as Record<string, string>;
  if (name !== "RefusedError") throw error;
  return { error: "refused", path, message: reason, from, to };
}

const lines = readFileSync(0, "utf8").split("\n");
for (const line of lines.filter(Boolean)) {
  const result = await answer(JSON.parse(line)).catch(failure);
  process.stdout.write(`${JSON.stringify(result)}\n`);
}
