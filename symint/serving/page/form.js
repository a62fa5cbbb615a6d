// The form of a question: its kind, its rows of limits and its options, and how they map to an address and a request.

import { Refusal } from "./server.js";

const VARIABLES = ["x", "y", "z", "u", "v", "w"]; // the default of each row; the server takes no more rows than these
// The usual variable of each transform, its new variable, and an example.
const TRANSFORMS = {
  laplace: ["t", "s", "t sin(a t)"],
  inverse_laplace: ["s", "t", "1/(s^2 + 4)"],
  fourier: ["x", "k", "exp(-x^2)"],
  inverse_fourier: ["k", "x", "1/(1 + k^2)"],
  mellin: ["x", "s", "exp(-x)"],
};
const ORDINALS = ["Inner", "Second", "Third", "Fourth", "Fifth"];

export const fieldsOf = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
export const isTransform = ({ kind }) => Object.hasOwn(TRANSFORMS, kind ?? "");
export const exampleOfTransform = ({ kind }) => TRANSFORMS[kind][2];
export const addressOf = (tool, fields) => `#${tool}?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;

const copyOf = (name) => document.getElementById(name).content.cloneNode(true);
const suffix = (row) => (row === 0 ? "" : row + 1); // the fields are from, from2, from3...
const rowsOf = (form) => [...form.querySelectorAll(".limits")];
const rowCount = (fields) => 1 + Math.max(0, VARIABLES.findLastIndex((_, row) => rowOf(fields, row).some(Boolean)));
const rowOf = (fields, row) => ["variable", "from", "to"].map((name) => fields[name + suffix(row)]?.trim() ?? "");

/** Puts the shared parts into a form, and makes its buttons add and remove rows. */
export function assemble(form) {
  for (const slot of form.querySelectorAll("slot")) slot.replaceWith(copyOf(slot.name));
  if (!form.elements.kind) return;
  const changeRows = (change, focused) => () => {
    setRows(form, rowsOf(form).length + change);
    form.dispatchEvent(new Event("input"));
    rowsOf(form).at(-1).querySelector(focused).focus();
  };
  form.querySelector(".add").addEventListener("click", changeRows(1, "input"));
  form.querySelector(".remove").addEventListener("click", changeRows(-1, "input"));
  // The variables of one kind of question would be wrong for the next.
  form.elements.kind.addEventListener("input", () => (form.elements.variable.value = form.elements.new.value = ""));
}

function setRows(form, count) {
  for (const row of rowsOf(form).slice(count)) row.remove();
  for (let row = rowsOf(form).length; row < count; row++) {
    const copy = copyOf("outer-row");
    copy.querySelector("input").placeholder = VARIABLES[row];
    for (const input of copy.querySelectorAll("input")) input.name += suffix(row);
    form.querySelector(".rows").append(copy);
  }
}

/** Gives the form these fields, and empties all others. */
export function fill(form, fields) {
  if (form.elements.kind) setRows(form, rowCount(fields));
  for (const input of form.querySelectorAll("input, select")) {
    if (input.type === "checkbox") input.checked = Object.hasOwn(fields, input.name) && !/^(off|false|no|0)$/i.test(fields[input.name]);
    else input.value = fields[input.name] ?? "";
    if (input.selectedIndex < 0) input.value = "";
  }
  const options = form.querySelector("details");
  if (options) options.open = [...options.querySelectorAll("[name]")].some((input) => fields[input.name]);
}

/** Shows the fields that this kind of question has. The others are disabled, which keeps them out of the question. */
export function arrange(form) {
  if (!form.elements.kind) return;
  const { kind, integrand, variable, from, new: newVariable } = Object.fromEntries([...form.elements].map((each) => [each.name, each]));
  const transform = TRANSFORMS[kind.value];
  const family = transform ? "transform" : kind.value || "integral";
  for (const part of form.querySelectorAll("[data-for]")) {
    part.hidden = !part.dataset.for.split(" ").includes(family);
    for (const input of part.querySelectorAll("input, select")) input.disabled = part.hidden;
  }
  const rows = family === "integral" ? rowsOf(form) : rowsOf(form).slice(0, 1);
  rows.forEach((row, index) => {
    const place = index === rows.length - 1 ? "Outer" : index === 1 && rows.length === 3 ? "Middle" : ORDINALS[index];
    Object.assign(row.querySelector("legend"), { textContent: `${place} integral`, hidden: rows.length === 1 });
  });
  form.querySelector(".add").hidden = rows.length === VARIABLES.length;
  form.querySelector(".remove").hidden = rows.length === 1;

  integrand.dataset.example ??= integrand.placeholder;
  integrand.placeholder = transform?.[2] ?? (family === "region" ? "x^2 + y^2" : integrand.dataset.example);
  integrand.labels[0].textContent = transform ? "Function" : "Integrand";
  variable.placeholder = transform?.[0] ?? (family === "region" ? regionVariables(fieldsOf(form)) : "x");
  variable.previousElementSibling.textContent = family === "region" ? "Variables" : "Variable";
  newVariable.placeholder = transform?.[1] ?? "";
  from.placeholder = rows.length === 1 ? "optional" : "";
  form.dataset.family = family;
  const button = form.querySelector("[data-transforms]");
  if (button) button.textContent = transform ? button.dataset.transforms : "Integrate";
  listOptions(form);
}

/** Options act while their panel is closed, so its heading lists those that are set. */
function listOptions(form) {
  const chosen = [...form.querySelectorAll("details :is(input, select)")].filter((input) => fieldsOf(form)[input.name]);
  const words = { principal: "principal value", convention: "strict convention" };
  const texts = chosen.map((input) => words[input.name] ?? `${input.name} ${input.value}`);
  form.querySelector("summary span").replaceChildren(texts.length > 0 ? `: ${texts.join("; ")}` : "");
}

const regionVariables = ({ over = "" }) => (over.includes("z") ? "x, y, z" : "x, y");

/** The question as the routes take it, less the formula itself. With `isDraft`, unfinished limits are left out. */
export function questionOf(fields, { isDraft = false } = {}) {
  const { kind, symbols, functions, over, principal, convention = "textbook" } = fields;
  const [variable, assume] = [fields.variable?.trim() || null, statements(fields.assume)];
  const shared = { variable, assume, symbols, functions, ...(!isDraft && { timeout: secondsOf(fields) }) };
  if (isTransform(fields)) return { ...shared, kind, to: fields.new?.trim() || null };
  const integral = { ...shared, convention, principal_value: Boolean(principal) };
  if (kind === "region") return { ...integral, variable: variable ?? regionVariables(fields), over: statements(over) };
  const rows = VARIABLES.slice(0, rowCount(fields)).map((_, row) => rowOf(fields, row));
  if (rows.every(([, from, to]) => from && to)) {
    return { ...integral, limits: rows.map(([name, ...ends], row) => [name || (rows.length > 1 ? VARIABLES[row] : null), ...ends]) };
  }
  if (isDraft || (rows.length === 1 && !rows[0][1] && !rows[0][2])) return integral;
  const message = rows.length > 1 ? "give both limits of each integral" : "give both limits, or neither";
  throw new Refusal({ code: "bad_limits", message });
}

/** The server itself parts a statement at its commas, and knows that `a, b > 0` is about both. */
const statements = (text = "") => text.split(";").map((part) => part.trim()).filter(Boolean);

function secondsOf({ timeout }) {
  if (!timeout?.trim()) return null;
  const seconds = Number(timeout.replace(",", "."));
  if (seconds > 0 && Number.isFinite(seconds)) return seconds;
  throw new Refusal({ code: "bad_timeout", message: "give the seconds to try for as a number, such as 20" });
}

/** The body that asks the server how it reads a question. */
export function readingOf(integrand, { kind, timeout, ...question }) {
  return { ...question, expression: integrand, transform: kind, notation: "textbook" };
}
