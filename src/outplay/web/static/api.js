// Calls to the server. A refusal becomes an Error that holds the server's own sentence.

const BUSY = 503;
const BUSY_TRIES = 30;
const RETRY_MS = 2000;

/** The server did not answer, or stayed busy: the same request may well work later. */
export class Unavailable extends Error {}

export async function get(path, signal) {
  const response = await send(path, { signal });
  return overNetwork(() => response.json(), signal);
}

/** While the server is busy this waits and asks again, and calls `onBusy` each time. */
export async function post(path, body, signal, onBusy) {
  const response = await send(path, posting(body, signal), onBusy);
  return overNetwork(() => response.json(), signal);
}

/** Yields each line of JSON as it arrives. */
export async function* stream(path, body, signal, onBusy) {
  const response = await send(path, posting(body, signal), onBusy);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await overNetwork(() => reader.read(), signal);
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const line of lines.filter(Boolean)) {
      signal?.throwIfAborted();
      const message = JSON.parse(line);
      if (message.error) throw new Error(message.error);
      yield message;
    }
  }
}

/** Calls again for as long as the server is away, and tells `onAway(error)` each time that it is. */
export async function patiently(call, signal, onAway) {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof Unavailable) || signal?.aborted) throw error;
      onAway?.(error);
      const waited = new AbortController();
      const isOnline = new Promise((resolve) => addEventListener("online", resolve, { signal: waited.signal }));
      await Promise.race([isOnline, sleep(RETRY_MS, signal)]).finally(() => waited.abort());
    }
  }
}

export function sleep(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => reject(signal.reason);
    signal?.addEventListener("abort", stop, { once: true });
    setTimeout(() => resolve(signal?.removeEventListener("abort", stop)), milliseconds);
  });
}

function posting(body, signal) {
  const headers = { "Content-Type": "application/json" };
  return { method: "POST", headers, body: JSON.stringify(body), signal };
}

async function send(path, request, onBusy) {
  for (let tries = 1; ; tries++) {
    const response = await overNetwork(() => fetch(path, request), request.signal);
    if (response.ok) return response;
    const answer = await response.json().catch(() => ({}));
    const sentence = answer.error ?? `The server answered with status ${response.status}.`;
    if (response.status !== BUSY) throw new Error(sentence);
    if (tries === BUSY_TRIES) throw new Unavailable(sentence);
    onBusy?.();
    // The jitter keeps pages that were turned away together from coming back together.
    const seconds = (Number(response.headers.get("Retry-After")) || 1) * (1 + Math.random() / 2);
    await sleep(1000 * seconds, request.signal);
  }
}

/** An answer that comes after its request was called off is never handed on. */
async function overNetwork(call, signal) {
  try {
    return await call();
  } catch {
    throw new Unavailable("Cannot reach the server. Is outplay serve still running?");
  } finally {
    signal?.throwIfAborted();
  }
}
