// The worker that searches, and the searches that wait for it.
//
// A busy worker reads no message, and shared memory would need special headers from the host. So
// it reports as it goes, and to stop a search is to take its last report and start another worker.

import { failure, resultOf } from "./instance.js";

/** In milliseconds after `seconds`: when to answer with the last report, and when to give up. */
const [LATE, LOST] = [10, 5000];
const LONGEST_TIMER = 2 ** 31 - 1;

export class Thinker {
  #queue = [];
  #running = null;
  #worker = null;

  constructor(startWorker, module, size) {
    Object.assign(this, { startWorker, module, size });
    this.#hire();
  }

  /** `guess` gives a result for a search that is stopped before it has any. */
  search(position, { signal, onProgress, ...options }, guess) {
    return new Promise((resolve, reject) => {
      const job = { position, options, onProgress, timers: [], latest: null, isSettled: false };
      const abort = () => this.#stop(job);
      job.settle = (answer) => {
        signal?.removeEventListener("abort", abort);
        job.isSettled = true;
        try {
          resolve(resultOf(answer()));
        } catch (error) {
          reject(error);
        }
      };
      job.soFar = () => job.latest ?? guess();
      if (signal?.aborted) return job.settle(job.soFar);
      signal?.addEventListener("abort", abort);
      this.#queue.push(job);
      this.#next();
    });
  }

  /** Ends every search with what it has. A later one starts a new worker. */
  close() {
    for (const job of this.#queue.splice(0)) job.settle(job.soFar);
    this.#running?.settle(this.#running.soFar);
    this.#dismiss();
    this.#finish();
  }

  #hire() {
    const worker = this.startWorker(
      (message) => worker === this.#worker && this.#receive(message),
      (error) => worker === this.#worker && this.#fail(error),
    );
    this.#worker = worker;
    worker.postMessage({ module: this.module, size: this.size });
    worker.unref?.();
  }

  #dismiss() {
    this.#worker?.terminate();
    this.#worker = null;
  }

  #next() {
    if (this.#running || !this.#queue.length) return;
    const job = (this.#running = this.#queue.shift());
    if (!this.#worker) this.#hire();
    this.#worker.ref?.();
    this.#worker.postMessage({ position: job.position, options: job.options, asked: Date.now() });
    const limit = 1000 * job.options.seconds;
    if (limit + LOST < LONGEST_TIMER) {
      job.timers = [
        setTimeout(() => job.latest && job.settle(job.soFar), limit + LATE),
        setTimeout(() => this.#stop(job), limit + LOST),
      ];
    }
  }

  #receive({ progress, result, error }) {
    const job = this.#running;
    if (!job) return;
    if (progress) {
      job.latest = progress;
      if (!job.isSettled) job.onProgress?.(resultOf(progress));
      return;
    }
    job.settle(() => {
      if (error) throw failure(error.code, error.message);
      return result;
    });
    this.#finish();
  }

  #fail(error) {
    this.#dismiss();
    this.#running?.settle(() => {
      throw error;
    });
    this.#finish();
  }

  #stop(job) {
    job.settle(job.soFar);
    this.#queue = this.#queue.filter((each) => each !== job);
    if (job !== this.#running) return;
    this.#dismiss();
    this.#hire();
    this.#finish();
  }

  #finish() {
    this.#running?.timers.forEach(clearTimeout);
    this.#running = null;
    this.#worker?.unref?.();
    this.#next();
  }
}
