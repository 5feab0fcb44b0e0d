// Runs searches, one after another. The first message has the module.

import { Instance } from "./instance.js";

/** Of the time that was asked for, so much is still spent if the worker was slow to start. */
const LEAST_SECONDS = 0.005;

function serve(send) {
  let started;
  return async ({ module, size, position, options, asked }) => {
    if (module) {
      started = Instance.create(module, size, (progress) => send({ progress }));
      started.catch(() => {}); // each search reports it
      return;
    }
    try {
      const instance = await started;
      if (options.seconds) {
        const waited = Math.max(Date.now() - asked - 1, 0) / 1000;
        options.seconds = Math.max(options.seconds - waited, Math.min(options.seconds, LEAST_SECONDS));
      }
      send({ result: instance.search(position, options) });
    } catch ({ code = "LIMIT", message }) {
      send({ error: { code, message } });
    }
  };
}

if (typeof self !== "undefined") {
  const handle = serve((message) => self.postMessage(message));
  self.onmessage = ({ data }) => handle(data);
} else {
  // The name is hidden from bundlers, which would try to resolve it.
  import(/* @vite-ignore */ /* webpackIgnore: true */ "node:worker_threads".trim()).then(({ parentPort }) => {
    parentPort.on("message", serve((message) => parentPort.postMessage(message)));
  });
}
