import type { Channel } from "./channel.js";
import type { StartupDetails } from "./vendor/supervisor/index.js";

/** This version has no argument bindings. */
export async function bind(_channel: Channel, _details: StartupDetails) {
  return {};
}
