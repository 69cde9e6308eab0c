import { once } from "node:events";
import { createConnection, type Socket } from "node:net";
import { parseArgs } from "node:util";

import {
  ErrorResponse,
  ToRuntimeMessage,
  ToSupervisorMessage,
} from "./vendor/supervisor/index.js";
import { pack, unpack } from "./vendor/supervisor/runtime/msgpack.js";

type Reply<Type> = Extract<ToRuntimeMessage, { type: Type }>;

export class SupervisorError extends Error {
  constructor(readonly response: ErrorResponse) {
    super(`the supervisor answered ${ErrorResponse.get(response, "error")}`);
  }
}

/** Framed messages to and from the supervisor, one request at a time. */
export class Channel {
  private id = 0;
  private readonly chunks: AsyncIterator<Buffer>;
  private unread = Buffer.alloc(0);

  constructor(
    private readonly comm: Socket,
    private readonly seconds: number,
  ) {
    this.chunks = comm[Symbol.asyncIterator]();
  }

  async ask<Type extends ToRuntimeMessage["type"]>(
    request: ToSupervisorMessage,
    expected: Type,
  ): Promise<Reply<Type>> {
    const reply = await this.tell(request);
    if (reply?.type === expected) return reply as Reply<Type>;
    throw new Error(`expected ${expected}, not ${reply?.type}`);
  }

  /** Waits for the acknowledgement. */
  tell(request: ToSupervisorMessage): Promise<ToRuntimeMessage | null> {
    const frame = pack([++this.id, ToSupervisorMessage.encode(request)]);
    const header = Buffer.alloc(4);
    header.writeUInt32BE(frame.length);
    this.comm.write(Buffer.concat([header, frame]));
    return this.receive();
  }

  async receive(): Promise<ToRuntimeMessage | null> {
    const giveUp = () => this.comm.destroy(new Error("timed out"));
    const timer = setTimeout(giveUp, this.seconds * 1000);
    const frame = await this.read(4)
      .then((header) => this.read(header.readUInt32BE()))
      .finally(() => clearTimeout(timer));
    const [id, body, error] = unpack(frame) as unknown[];
    if (id !== this.id) {
      throw new Error("the supervisor answered another request");
    }
    const tree = error ?? body;
    const message = tree === null ? null : ToRuntimeMessage.decode(tree);
    if (message?.type === "ErrorResponse") throw new SupervisorError(message);
    return message;
  }

  private async read(size: number): Promise<Buffer> {
    const parts: Buffer[] = [this.unread];
    for (let length = this.unread.length; length < size;) {
      const { done, value } = await this.chunks.next();
      if (done) throw new Error("the supervisor hung up");
      parts.push(value);
      length += value.length;
    }
    const data = Buffer.concat(parts);
    this.unread = data.subarray(size);
    return data.subarray(0, size);
  }
}

/** The supervisor starts only once both of its sockets are connected. */
export async function connect(serve: (channel: Channel) => Promise<void>) {
  const { values } = parseArgs({
    options: {
      comm: { type: "string" },
      logs: { type: "string" },
      timeout: { type: "string", default: "30" },
    },
  });
  const seconds = Number(values.timeout);
  const dial = async (address?: string) => {
    const { hostname, port } = new URL(`tcp://${address}`);
    const socket = createConnection(Number(port), hostname);
    const signal = AbortSignal.timeout(seconds * 1000);
    await once(socket, "connect", { signal });
    return socket;
  };
  const [comm, logs] = [await dial(values.comm), await dial(values.logs)];
  try {
    await serve(new Channel(comm, seconds));
  } finally {
    comm.destroy();
    logs.destroy();
  }
}
