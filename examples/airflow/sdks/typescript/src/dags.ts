// Serialized Dags. Reads and prints JSON.

import { buffer } from "node:stream/consumers";

import { sales } from "./sales.js";
import {
  DagRoot,
  fieldTables,
  Operator,
  stringifyJson,
} from "./vendor/dag/index.js";

/** A mapped task has its own settings in `partial_kwargs`, some of them wrapped with a type. */
function resolve(task: Operator, site: object = {}): unknown {
  const own = Object.entries(task.partial_kwargs ?? {}).map(([key, value]) => {
    const isWrapped = value && typeof value === "object" && "__var" in value;
    return [key, isWrapped ? value.__var : value];
  });
  return Operator.resolve(task, { ...site, ...Object.fromEntries(own) });
}

async function answer(command?: string, folder?: string): Promise<unknown> {
  if (command === "build" && folder) return DagRoot.encode(sales(folder));
  if (command === "fields") return fieldTables.Operator;
  if (command !== "copy" && command !== "resolve") {
    throw new Error("usage: dags build FOLDER | copy | resolve | fields");
  }
  const document = DagRoot.parse(await buffer(process.stdin));
  if (command === "copy") return DagRoot.encode(document);
  const site = document.client_defaults?.tasks;
  return document.dag.tasks.map((task) => resolve(task.__var, site));
}

console.log(stringifyJson(await answer(...process.argv.slice(2))));
