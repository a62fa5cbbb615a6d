// Calls the service, and asks for its token when it wants one.

export class Refusal extends Error {
  constructor({ message, code = null, column = null }) {
    super(message);
    this.code = code;
    this.column = column;
  }
}

/** The route's answer. With a body it is a POST. A `quiet` call never asks for the token. */
export async function call(route, body, { signal, quiet = false } = {}) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`v1/${route}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new Refusal({ message: "the server cannot be reached" });
  });
  if (response.status === 401 && !quiet && (await askForToken(Boolean(token)))) return call(route, body, { signal });
  const content = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal(content.error ?? { message: `the server answered ${response.status}` });
  return content;
}

function askForToken(wasWrong) {
  const dialog = document.querySelector("#sign-in");
  const input = dialog.querySelector("input");
  dialog.querySelector("label").textContent = wasWrong ? "That token is wrong" : "This server needs its token";
  dialog.returnValue = input.value = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      if (dialog.returnValue) sessionStorage.setItem("token", input.value);
      resolve(Boolean(dialog.returnValue));
    };
    dialog.addEventListener("close", closed, { once: true });
  });
}

/** The options that integrating and checking share. */
export function bounds(fields) {
  const { variable, assume = "", symbols, functions, principal } = fields;
  const facts = assume.split(/;|,(?![^(]*\))/).map((part) => part.trim()).filter(Boolean);
  return { variable: variable?.trim() || null, limits: limitsOf(fields), principal_value: Boolean(principal), assume: facts, symbols, functions };
}

export function limitsOf({ from = "", to = "" }) {
  const ends = [from.trim(), to.trim()];
  if (ends.some(Boolean) && !ends.every(Boolean)) throw new Refusal({ message: "give both limits, or neither" });
  return ends[0] ? [[null, ...ends]] : null;
}

/** The integral and some relations, typeset. An answer stands even if this is refused. */
export function readAgain({ integrand, variable, limits, symbols, functions }, relations, signal) {
  const body = { expression: integrand, variable, limits, symbols, functions, relations, notation: "textbook" };
  return call("read", body, { signal }).catch(() => null);
}
