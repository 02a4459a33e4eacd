// A worker's whole life: hand each request to the engine, and send back its reply.

import type { FromWorker, Step, ToWorker } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  call(jsonLength: number): number;
}

// The types of workers cannot be loaded beside those of windows.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** How long a search goes on between replies. After each, it waits for the page to ask again. */
const STRIDE_MS = 100;

let engine: Exports | undefined;

function answer({ module, request, files }: ToWorker): FromWorker {
  if (module) engine = new WebAssembly.Instance(module).exports as unknown as Exports;
  if (!engine) throw new Error("it was never loaded");
  const json = new TextEncoder().encode(JSON.stringify(request));
  const parts = [json, ...files.map((file) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(file)))];
  let at = engine.reserve(parts.reduce((sum, part) => sum + part.length, 0));
  for (const part of parts) {
    new Uint8Array(engine.memory.buffer).set(part, at);
    at += part.length;
  }
  // The call may grow the memory, which replaces its buffer.
  const reply = engine.call(json.length);
  const { buffer } = engine.memory;
  const lengths = new DataView(buffer, reply, 8);
  const middle = reply + 8 + lengths.getUint32(0, true);
  const bytes = new Uint8Array(buffer.slice(middle, middle + lengths.getUint32(4, true)));
  return { ...JSON.parse(new TextDecoder().decode(buffer.slice(reply + 8, middle))), bytes };
}

/** Many steps as one. */
function stride(message: ToWorker): FromWorker {
  const [end, hits] = [performance.now() + STRIDE_MS, [] as Step["hits"]];
  for (;;) {
    const reply = answer(message);
    if (!("value" in reply)) return reply;
    const step = reply.value as Step;
    hits.push(...step.hits);
    if (step.hasEnded || performance.now() > end) return { ...reply, value: { ...step, hits } };
  }
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  try {
    postMessage(data.request.ask === "step" ? stride(data) : answer(data));
  } catch (cause) {
    postMessage({ crash: String(cause) });
  }
};
