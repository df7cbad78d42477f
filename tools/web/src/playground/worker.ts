// Its first message is the engine. Each later one is a request, and gets one reply, in order.
import load, { type Module } from "highwater-engine";

let loading: Promise<Module> | undefined;

function answer(engine: Module, request: string): string {
  const pointer = engine.stringToNewUTF8(request);
  const reply = engine.UTF8ToString(engine._highwater_answer(pointer) >>> 0);
  engine._free(pointer);
  return reply;
}

onmessage = ({ data }: MessageEvent<ArrayBuffer | string>): void => {
  if (typeof data !== "string") {
    loading = load({ wasmBinary: data });
    return;
  }
  void loading
    ?.then((engine) => answer(engine, data))
    .catch((trouble: unknown) =>
      JSON.stringify({ failure: `The engine stopped: ${String(trouble)}` }),
    )
    .then((reply) => postMessage(reply));
};
