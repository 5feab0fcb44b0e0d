// What differs between node and a browser. A bundler finds the two files by their `new URL`.

const isNode = Boolean(globalThis.process?.versions?.node) && typeof Worker === "undefined";

/** The name is hidden from bundlers, which would try to resolve it. */
export const nodeModule = (name) => import(/* @vite-ignore */ /* webpackIgnore: true */ `${"node:"}${name}`.trim());

export async function compile(source = new URL("./game.wasm", import.meta.url)) {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== "string" && !(source instanceof URL)) return WebAssembly.compile(source);
  if (isNode && !/^(https?|data):/.test(source)) {
    const file = /^file:/.test(source) ? new URL(source) : source;
    return new WebAssembly.Module((await nodeModule("fs")).readFileSync(file));
  }
  // Streaming would need the host to send the right type of content.
  const response = await fetch(source);
  if (!response.ok) throw new Error(`Cannot load ${source}: ${response.status} ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Gives a function that starts a worker. One that is idle lets node end. */
export async function workerStarter() {
  const threads = isNode && (await nodeModule("worker_threads"));
  return (onMessage, onError) => {
    if (threads) {
      const file = "./worker.js";
      const worker = new threads.Worker(new URL(/* @vite-ignore */ file, import.meta.url), { execArgv: [] });
      return worker.on("message", onMessage).on("error", onError);
    }
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => onMessage(data);
    worker.onerror = ({ message }) => onError(new Error(message ?? "The search's worker could not be loaded."));
    return worker;
  };
}
