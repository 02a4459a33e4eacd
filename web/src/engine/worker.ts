// A worker's whole life: hand each request to the engine, and send back its reply.

import type { FromWorker, ToWorker } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  call(jsonLength: number): number;
}

// The types of workers cannot be loaded beside those of windows.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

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

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  try {
    postMessage(answer(data));
  } catch (cause) {
    postMessage({ crash: String(cause) });
  }
};
