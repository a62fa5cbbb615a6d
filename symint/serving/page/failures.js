// Says why a question was not answered, and shows a form of it that works.

import { addressOf, exampleOfTransform, isTransform, questionOf, readingOf } from "./form.js";
import { button, card, element, link, marked } from "./parts.js";
import { call } from "./server.js";
import { explained } from "./words.js";

const DOUBLE = { integrand: "x y", variable: "y", from: "0", to: "x", variable2: "x", from2: "0", to2: "1", candidate: "1/8" };
// The first example whose test the error and the fields pass is shown. Each has an answer, for the second tab.
const EXAMPLES = [
  [/^calculate /, "(1/2 + 0.25) * 3^2", { expression: "(1/2 + 0.25) * 3^2" }],
  [/^\w+ (bad|unused)_assumption /, "x^n, assuming n > 0", { integrand: "x^n", assume: "n > 0", candidate: "x^(n+1)/(n+1)" }],
  [/\[region\]/, "x^2 + y^2 over x^2 + y^2 < 1; y > 0", { kind: "region", integrand: "x^2 + y^2", variable: "x, y", over: "x^2 + y^2 < 1; y > 0", candidate: "pi/4" }],
  [/\[rows\]|several|each variable|one integral/, "x y, with y from 0 to x, then x from 0 to 1", DOUBLE],
  [/^\w+ \w+_variable /, "a t^2, in the variable t", { integrand: "a t^2", variable: "t", candidate: "a t^3/3" }],
  [/^\w+ bad_limits |\[limits\]/, "e^(-x) from 0 to oo", { integrand: "e^(-x)", from: "0", to: "oo", candidate: "1" }],
  [/^/, "sqrt(x) + e^(2x) + 1/(1 + x^2)", { integrand: "sqrt(x) + e^(2x) + 1/(1 + x^2)", candidate: "2/3 x^(3/2) + e^(2x)/2 + arctan(x) + C" }],
];
const TRANSFORMED = { laplace: "2 a s/(s^2 + a^2)^2", inverse_laplace: "sin(2t)/2", fourier: "sqrt(pi) exp(-k^2/4)", inverse_fourier: "exp(-|x|)/2", mellin: "gamma(s)" };

/** `retry` asks the same question again. */
export async function failure(tool, error, fields, signal, retry) {
  const { code, message, column, isPassing } = error;
  const name = fieldAtFault(tool, error, fields);
  const mended = !isPassing && name && (await correction(error, name, fields, signal));
  const node = card(
    "Not answered",
    element("p.error", explained({ code, message })),
    column && name && element("p", marked(fields[name], column - 1, column - 1 + lengthOfWord(fields[name], column))),
    mended && element("p.suggestion", "Did you mean ", link(addressOf(tool, { ...fields, [name]: mended }), element("code", mended)), "?"),
    isPassing ? element("div.actions", button(code === "unauthorized" ? "Enter the token" : "Try again", retry)) : example(tool, error, name, fields),
  );
  node.setAttribute("role", "alert");
  return node;
}

const lengthOfWord = (text, column) => [...text].slice(column - 1).join("").match(/^[a-z]+/i)?.[0].length ?? 1;

/** The name of the field that the error's column counts in, or null if that is not known. */
function fieldAtFault(tool, { message, column }, fields) {
  const part = message.match(/^in the (\w+)/)?.[1];
  const name = tool === "calculate" ? "expression" : ({ candidate: "candidate", lower: "from", upper: "to" }[part] ?? "integrand");
  const isOneOfSeveral = (name === "from" || name === "to") && fields.from2;
  return column && fields[name] && !isOneOfSeveral ? name : null;
}

/** The field with the name that the server suggests, or with its brackets closed, if the server can read that. */
async function correction({ message, column }, name, fields, signal) {
  const characters = [...fields[name]];
  const [before, after] = [characters.slice(0, column - 1).join(""), characters.slice(column - 1).join("")];
  const meant = message.match(/did you mean '?(\w+)/i)?.[1];
  const slip = after.match(/^\\?[\p{L}\w]+/u)?.[0] ?? "";
  // The same slip is mended wherever it is called again, as in u(t - 1) - u(t - 2).
  const rest = after.slice(slip.length).replace(/\\?\p{L}+(?=\()/gu, (word) => (word === slip ? meant : word));
  const text = meant ? before + meant + rest : fields[name];
  const mended = text + ")".repeat(Math.max(0, text.split("(").length - text.split(")").length));
  if (mended === fields[name]) return null;
  const question = name === "integrand" ? questionOf(fields, { isDraft: true }) : { variable: "x" };
  const [route, body] = name === "expression" ? ["calculate", { expression: mended }] : ["read", readingOf(mended, question)];
  return call(route, body, { signal, quiet: true }).then(() => mended, () => null);
}

function example(tool, { code, message }, name, fields) {
  const hasRows = fields.from2 || fields.to2 || fields.variable2 || /^[^(]*[,;]/.test(fields.from ?? "") || /^[^(]*[,;]/.test(fields.to ?? "");
  const traits = [fields.kind === "region" && "[region]", hasRows && "[rows]", (fields.from || fields.to) && name !== "integrand" && "[limits]"];
  let [, text, { candidate, ...question }] = EXAMPLES.find(([test]) => test.test(`${tool} ${code} ${message} ${traits.join(" ")}`));
  if (isTransform(fields)) {
    [text, candidate] = [exampleOfTransform(fields), TRANSFORMED[fields.kind]];
    question = { kind: fields.kind, integrand: text };
  }
  const address = addressOf(tool, { ...question, ...(tool === "check" && { candidate }) });
  return element("p.example", "A form that works: ", link(address, element("code", text)), tool === "check" && [", with the answer ", element("code", candidate)]);
}
