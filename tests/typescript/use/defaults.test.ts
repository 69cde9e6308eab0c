import assert from "node:assert/strict";
import { test } from "node:test";

import { Operator, fieldTables } from "protocols/dag";
import { Login, Tally, type Role } from "protocols/shapes";

const site = { retries: 3, queue: "celery_q" };

test("a value equal to its default is still set", () => {
  const task = { task_id: "load", retries: 0 };
  assert.deepEqual(Operator.encode(task), task);
  assert.ok(Operator.isSet(task, "retries"));
  assert.ok(!Operator.isSet(task, "queue"));
  assert.equal(Operator.get(task, "queue") satisfies string, "default");
  assert.equal(Operator.get(task, "executor"), undefined);
});

test("the model wins, then the overlay, then the schema", () => {
  const unset = Operator.resolve({ task_id: "a" }, site);
  const { retries, queue, pool } = unset;
  assert.deepEqual([retries, queue, pool], [3, "celery_q", "default_pool"]);
  const own = { task_id: "b", retries: 0, queue: "default" };
  const kept = Operator.resolve(own, site);
  assert.deepEqual([kept.retries, kept.queue], [0, "default"]);
});

test("an overlay is checked", () => {
  const resolve = () => Operator.resolve({ task_id: "a" }, { retries: "3" });
  assert.throws(resolve, { kind: "invalid", path: "/retries" });
});

test("a default list is never shared", () => {
  const task = { task_id: "a" };
  Operator.get(task, "template_fields").push("x");
  Operator.resolve(task).template_fields.push("y");
  assert.deepEqual(Operator.get(task, "template_fields"), []);
});

test("a field table has a row for each field that is not excluded", () => {
  const row = (key: string) => fieldTables.Operator.find((r) => r.key === key);
  const named = (key: string) => ({ key, name: key });
  assert.deepEqual(row("retries"), {
    ...named("retries"),
    type: "number",
    required: false,
    default: 0,
  });
  const required = { ...named("task_id"), type: "string", required: true };
  assert.deepEqual(row("task_id"), required);
  assert.equal(row("_task_module"), undefined);
});

test("the settings name a definition and an inline type", () => {
  const role: Role | undefined = Login.decode({ password: "", role: "a" }).role;
  assert.equal(role, "a");
  assert.throws(() => Tally.decode(-1), { message: "must be at least 0" });
});
