// The server's messages and verdicts, in the page's own words.

import { math } from "./formulas.js";
import { button, element } from "./parts.js";

export const VERDICTS = {
  proved: "Its derivative equals the integrand, by exact algebra.",
  numeric: "Its derivative matches the integrand to 60 digits at every point tried, in rigorous arithmetic.",
  rounded: "Each of its digits is right, although it is not exact.",
  refuted: "Its derivative is not the integrand.",
  undecided: "It could be neither confirmed nor refuted.",
};

export const VERDICTS_ON_VALUES = {
  ...VERDICTS,
  proved: "It follows from a theorem whose hypotheses were decided exactly.",
  numeric: "Numerical integration confirms it to 25 digits.",
  recognised: "It is not proved. It was guessed from digits, and numerical integration confirms twice as many.",
  refuted: "It is not the value of the integral.",
};

export const VERDICTS_ON_TRANSFORMS = {
  ...VERDICTS,
  proved: "It equals the transform, by exact algebra.",
  numeric: "It matches the transform to 25 digits or more at every point tried.",
  refuted: "It is not the transform.",
};

export const ELEMENTARY =
  "“Elementary” means written with powers, roots, exponentials, logarithms, trigonometric functions and their inverses. " +
  "This antiderivative exists, but no formula in those alone gives it.";

// A message may begin with the reader's own symbol, whose case matters. So only these words get a capital.
const OPENING_WORDS =
  "the this these that it its they there an in for with without by at on as to if when where after before since no not " +
  "each every all both either one two only too you your give write put name declare assume choose use check add found " +
  "expected unknown unexpected wrong cannot division time complex unchecked primes did some under here so";
const OPENING = new RegExp(
  `^(?:(?:${OPENING_WORDS.replaceAll(" ", "|")})|a(?= [a-z]{3})(?! (?:was|has|and|may|must|can|does|stands|occurs|runs|should)\\b))` +
    "(?=[ ,])(?! (?:was read|stands for)\\b)",
);

const SIGNS = { alpha: "α", beta: "β", theta: "θ", lambda: "λ", mu: "μ", rho: "ρ", sigma: "σ", tau: "τ", phi: "φ", omega: "ω", pi: "π", oo: "∞" };

/** Writes the names of Greek letters, and oo, as the formulas beside them do. */
export const withSigns = (text) => text.replace(/\b[a-z]+\b(?!\(| function)/g, (word) => (Object.hasOwn(SIGNS, word) ? SIGNS[word] : word));

export function sentence(text) {
  const opened = text.replace(OPENING, (word) => word[0].toUpperCase() + word.slice(1));
  return /[.?!]$/.test(opened) ? opened : `${opened}.`;
}

/** A button that goes to a field of the form above it. */
export function showField(name, label) {
  const go = (node) => {
    const input = node.closest("[role=tabpanel]").querySelector(`form [name=${name}]`);
    input.closest("details")?.setAttribute("open", "");
    input.focus();
  };
  return button(label, go, "button.mend");
}

// The field that mends a problem, by its code or else by how the server's message names the option.
const FIELDS = [
  ["variable", "Variable", /^(ambiguous_variable|constant_function|bad_variable) (?!in the candidate|the new variable)/],
  ["new", "New variable", /^(other_letter|bad_variable the new variable) /],
  ["assume", "Assume", /^(bad|unused)_assumption /],
  ["functions", "Functions", /functions=/],
  ["symbols", "Symbols", /symbols=/],
  ["principal", "principal value", /principal_value/],
  ["convention", "Convention", /convention=/],
  ["timeout", "Seconds to try for", /^(bad_timeout|max_timeout|timeout) /],
];
// The server names options as a program would give them.
const RENAMED = [
  [/ \((--[\w-]+( \w+)?|max_timeout)\)/g, ""],
  [/symbols=/g, "Symbols, under Options"],
  [/functions=/g, "Functions, under Options"],
  [/principal_value(=True)?/, "the principal value, under Options"],
  [/convention=["']?(\w+)["']?/, "the $1 convention, under Options"],
  [/diverges at (\w+) = (-?)oo\b/, "diverges as $1 → $2∞"],
  [/^in the candidate/, "in your answer"],
  [/write limits as in integrate\([^)]*\)/, "write each integral's limits in a From and a To of its own"],
  [/^in over,/, "in the region,"],
  [/^with over,/, "for a region,"],
  [/^over (takes|compares)/, "a region $1"],
  [/give it in assume$/, "give it in Assume, under Options"],
  [/^timeout is over this server's cap of (\S+)/, "this server tries for $1 seconds at most"],
];

/** The server's message in the page's own words, and a way to each field that it names. */
export function explained({ code, message }) {
  const text = RENAMED.reduce((changed, [pattern, words]) => changed.replace(pattern, words), message);
  const named = FIELDS.filter(([, , pattern]) => pattern.test(`${code} ${message}`));
  return [sentence(text), ...named.flatMap(([name, label]) => [" ", showField(name, `Go to ${label}`)])];
}

const INCOMPLETE = { code: "timeout", message: "time ran out before all the work was done, so more time may give another result" };
const GROUPING = { code: "ambiguous", message: "without more brackets this can be read in two ways, so check that it is typeset as you meant" };

/** The warnings, and a note if the work was cut short and nothing else says so. */
export function remarks({ warnings, complete }) {
  const isSaid = warnings.some(({ code }) => code === "timeout");
  // A column tells a reader little, and the typeset formula shows all the groupings at once.
  const others = warnings.filter(({ message }) => !/^the \w+ at column \d+ was read as/.test(message));
  return [...others, ...(others.length < warnings.length ? [GROUPING] : []), ...(complete === false && !isSaid ? [INCOMPLETE] : [])].map((each) => element("p.warning", explained(each)));
}

/**
 * What an answer holds under: its own conditions, and those of the reader's assumptions that are about its symbols.
 * Each is a list of `{ text, latex }`.
 */
export function factsOf(conditions, reading) {
  const needed = reading?.relations ?? conditions.map((text) => ({ text, latex: String.raw`\texttt{${escaped(text)}}` }));
  return { needed, assumed: reading?.assumptions.filter(({ text }) => !conditions.includes(text)) ?? [] };
}

export function provisos({ needed, assumed }) {
  const line = (selector, label, facts) =>
    facts.length > 0 &&
    element(selector, element("span", label), math(facts.map(({ latex }) => latex).join(String.raw`, \quad `), facts.map(({ text }) => text).join(" and ")));
  return [line("div.provisos.assumed", "You assumed", assumed), line("div.provisos", "Provided that", needed)];
}

const TEX_WORDS = { "\\": "textbackslash", "^": "textasciicircum", "~": "textasciitilde", "<": "textless", ">": "textgreater", "|": "textbar" };

/** Escapes text for LaTeX's text mode. */
export const escaped = (text) => text.replace(/[\\^~<>|#$%&_{}]/g, (each) => (TEX_WORDS[each] ? `\\${TEX_WORDS[each]}{}` : `\\${each}`));
