// Serialized Dags. Reads and prints JSON.

import { buffer } from "node:stream/consumers";

import { item, sales } from "./sales.js";
import {
  DagRoot,
  fieldTables,
  Operator,
  stringifyJson,
} from "./vendor/dag/index.js";

/** The schema does not link a Dag's tasks to `operator`, so each is decoded again. */
function operators(document: DagRoot): Operator[] {
  return document.dag.tasks.map((task) => Operator.decode(task.__var));
}

async function answer(command?: string, folder?: string): Promise<unknown> {
  if (command === "build" && folder) return DagRoot.encode(sales(folder));
  if (command === "fields") return fieldTables.Operator;
  if (command !== "copy" && command !== "resolve") {
    throw new Error("usage: dags build FOLDER | copy | resolve | fields");
  }
  const document = DagRoot.parse(await buffer(process.stdin));
  if (command === "copy") {
    document.dag.tasks = operators(document).map(item);
    return DagRoot.encode(document);
  }
  const site = document.client_defaults?.tasks;
  return operators(document).map((task) => Operator.resolve(task, site));
}

console.log(stringifyJson(await answer(...process.argv.slice(2))));
