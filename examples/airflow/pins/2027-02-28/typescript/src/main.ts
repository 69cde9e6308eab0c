import { connect } from "./channel.js";
import { run } from "./task.js";
import {
  TaskHandlerParsingResult,
  type TaskHandlerDeclaration,
} from "./vendor/supervisor/index.js";

const report: TaskHandlerDeclaration = {
  task_id: "report",
  binding: "named",
  params: [
    { name: "rows", value_schema: { type: "array" } },
    { name: "region", value_schema: { type: "string" } },
    { name: "limit", value_schema: { type: "integer" } },
  ],
};

await connect(async (channel) => {
  const message = await channel.receive();
  if (message?.type === "StartupDetails") return run(channel, message);
  if (message?.type !== "TaskHandlerParseRequest") {
    throw new Error(`cannot start from ${message?.type}`);
  }
  await channel.tell(
    TaskHandlerParsingResult.create({
      fileloc: message.file,
      task_handlers: { sales: [report] },
    }),
  );
});
