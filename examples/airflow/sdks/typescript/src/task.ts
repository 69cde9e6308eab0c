import { bind } from "./arguments.js";
import { SupervisorError, type Channel } from "./channel.js";
import {
  GetConnection,
  GetVariable,
  SetXCom,
  SucceedTask,
  TaskInstance,
  type Json,
  type StartupDetails,
} from "./vendor/supervisor/index.js";

/** One task, from its start to its success. On a throw the supervisor fails it. */
export async function run(channel: Channel, details: StartupDetails) {
  const { dag_id, run_id, task_id } = details.ti;
  await channel.tell(
    SetXCom.create({
      key: "return_value",
      value: await report(channel, await bind(channel, details)),
      dag_id,
      run_id,
      task_id,
      map_index: TaskInstance.get(details.ti, "map_index"),
    }),
  );
  // The API rejects a success that lacks the two lists.
  const end_date = new Date().toISOString();
  await channel.tell(
    SucceedTask.create({ end_date, task_outlets: [], outlet_events: [] }),
  );
}

async function report(channel: Channel, args: Json): Promise<Json> {
  const request = GetConnection.create({ conn_id: "warehouse" });
  const warehouse = await channel.ask(request, "ConnectionResult");
  return {
    arguments: args,
    host: warehouse.host,
    title: await variable(channel, "title", "Untitled"),
    currency: await variable(channel, "currency", "EUR"),
  };
}

async function variable(channel: Channel, key: string, fallback: string) {
  try {
    const request = GetVariable.create({ key });
    return (await channel.ask(request, "VariableResult")).value ?? fallback;
  } catch (error) {
    const kind = error instanceof SupervisorError && error.response.error;
    if (kind === "VARIABLE_NOT_FOUND") return fallback;
    throw error;
  }
}
