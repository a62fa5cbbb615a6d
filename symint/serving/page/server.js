// Calls the service, notices when it hangs, and asks for its token when it wants one.

// In milliseconds. Hard work may take long, so a server counts as hung only if it also ignores the health check.
const BEFORE_PROBING = 6_000;
const PROBE = 8_000;
const LONGEST_WAIT = 150_000; // beyond the seconds that the request itself asks for

export class Refusal extends Error {
  /** `isPassing` says that the same request may work later. */
  constructor({ message, code = null, column = null, isPassing = false }) {
    super(message);
    Object.assign(this, { code, column, isPassing });
  }
}

/** The route's answer. With a body it is a POST. A `quiet` call never asks for the token. */
export async function call(route, body, { signal, quiet = false } = {}) {
  const token = sessionStorage.getItem("token");
  const [response, content] = await exchange(route, body, token, signal);
  if (response.status === 401) {
    if (!quiet && (await askForToken(Boolean(token)))) return call(route, body, { signal });
    const message = "this server needs its token, which is a password. Whoever runs the server can give it to you";
    throw new Refusal({ code: "unauthorized", message, isPassing: true });
  }
  if (response.ok && content) return content;
  if (response.status === 429) throw new Refusal({ code: "busy", message: "the server is busy just now", isPassing: true });
  const error = content?.error ?? { message: `the server gave no usable answer (status ${response.status})` };
  throw new Refusal({ ...error, isPassing: response.status >= 500 || !content });
}

async function exchange(route, body, token, signal) {
  const [hung, finished] = [new AbortController(), new AbortController()];
  watch(hung, finished.signal, LONGEST_WAIT + 1000 * Math.min(body?.timeout ?? 0, 1e6));
  try {
    const response = await fetch(`v1/${route}`, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${asBytes(token)}` }) },
      body: body && JSON.stringify(body),
      signal: AbortSignal.any([hung.signal, signal].filter(Boolean)),
    });
    return [response, await response.json().catch(() => null)];
  } catch {
    const message = hung.signal.aborted ? "the server has stopped responding" : "the server cannot be reached";
    throw new Refusal({ code: "unreachable", message, isPassing: true });
  } finally {
    finished.abort();
  }
}

/** A header holds bytes, and the server reads them as UTF-8. */
const asBytes = (text) => Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");

/** Aborts `hung` if the server ignores a health check, or keeps the request for longer than `patience`. */
function watch(hung, finished, patience) {
  const timers = [setTimeout(() => hung.abort(), patience), setTimeout(probe, BEFORE_PROBING)];
  finished.addEventListener("abort", () => timers.forEach(clearTimeout));
  async function probe() {
    const deadline = setTimeout(() => hung.abort(), PROBE);
    await fetch("healthz", { signal: finished, cache: "no-store" }).catch(() => null);
    clearTimeout(deadline);
    if (!finished.aborted) timers.push(setTimeout(probe, BEFORE_PROBING));
  }
}

let asking = null; // Calls that are refused together share one prompt.

function askForToken(wasWrong) {
  const dialog = document.querySelector("#sign-in");
  const input = dialog.querySelector("input");
  return (asking ??= new Promise((resolve) => {
    sessionStorage.removeItem("token");
    dialog.querySelector("label").textContent = wasWrong ? "That token is wrong" : "This server needs its token";
    dialog.returnValue = input.value = "";
    dialog.showModal();
    const closed = () => {
      if (dialog.returnValue) sessionStorage.setItem("token", input.value.trim());
      asking = null;
      resolve(Boolean(dialog.returnValue));
    };
    dialog.addEventListener("close", closed, { once: true });
  }));
}
