import type { Channel } from "./channel.js";
import {
  convertTo,
  GetXCom,
  TaskArgBinding,
  type Json,
  type StartupDetails,
  type TaskInstance,
} from "./vendor/supervisor/index.js";

// The bindings that this code implements. The converter refuses one that means
// more, so moving the pin cannot make a task run on the wrong value.
const IMPLEMENTED = "2026-10-30";
const FIELDS = {
  literal: ["kind", "name", "value_schema", "value", "from_default"],
  xcom: ["kind", "name", "value_schema", "task_id"],
};

/** A task's arguments by name. */
export async function bind(channel: Channel, details: StartupDetails) {
  const entries: [string, Json][] = [];
  for (const binding of details.ti_context.arg_bindings ?? []) {
    try {
      entries.push([binding.name, await value(channel, details.ti, binding)]);
    } catch (cause) {
      const message = `cannot honour the argument "${binding.name}": ${cause}`;
      throw new Error(message, { cause });
    }
  }
  return Object.fromEntries(entries);
}

async function value(
  channel: Channel,
  { dag_id, run_id }: TaskInstance,
  binding: TaskArgBinding,
): Promise<Json> {
  const { message } = convertTo(TaskArgBinding, binding, IMPLEMENTED);
  if (binding.kind !== "literal" && binding.kind !== "xcom") {
    throw new Error("its kind is not implemented");
  }
  const known = FIELDS[binding.kind];
  const keys = Object.keys(message as object);
  const unknown = keys.filter((key) => !known.includes(key));
  if (unknown.length) throw new Error(`unknown fields ${unknown}`);
  if (binding.kind === "literal") return binding.value ?? null;
  const source = { dag_id, run_id, task_id: binding.task_id };
  const request = GetXCom.create({ key: "return_value", ...source });
  return (await channel.ask(request, "XComResult")).value;
}
