import { connect } from "./channel.js";
import { run } from "./task.js";

await connect(async (channel) => {
  const message = await channel.receive();
  if (message?.type !== "StartupDetails") {
    throw new Error(`cannot start from ${message?.type}`);
  }
  await run(channel, message);
});
