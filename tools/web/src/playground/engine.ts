import type { Replies, Requests } from "./protocol";

/** The user has stopped the engine. */
export class Cancelled extends Error {}

interface Waiter {
  resolve: (reply: string) => void;
  reject: (reason: Error) => void;
}

/** Highwater, in a worker. */
export class Engine {
  private worker: Worker;
  private waiting: Waiter[] = [];

  constructor(
    private readonly script: string,
    private readonly wasm: ArrayBuffer,
  ) {
    this.worker = this.start();
  }

  async ask<What extends keyof Requests>(
    what: What,
    request: Requests[What],
  ): Promise<Replies[What]> {
    const text = await new Promise<string>((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.worker.postMessage(JSON.stringify({ do: what, ...request }));
    });
    const reply = JSON.parse(text) as Replies[What] & { failure?: string };
    if (reply.failure === undefined) return reply;
    this.restart();
    throw new Error(reply.failure);
  }

  /** A simulation cannot be interrupted, so its worker is replaced. */
  restart(): void {
    this.worker.terminate();
    for (const { reject } of this.waiting.splice(0)) reject(new Cancelled());
    this.worker = this.start();
  }

  private start(): Worker {
    const worker = new Worker(
      URL.createObjectURL(new Blob([this.script], { type: "text/javascript" })),
    );
    worker.onmessage = ({ data }: MessageEvent<string>) => this.waiting.shift()?.resolve(data);
    worker.onerror = ({ message }) =>
      this.waiting.shift()?.reject(new Error(`The engine stopped: ${message}`));
    worker.postMessage(this.wasm);
    return worker;
  }
}
