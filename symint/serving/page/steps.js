// A derivation: its steps on the page, and all of it as text and as LaTeX.

import { addressOf } from "./form.js";
import { math, typeset } from "./formulas.js";
import { card, copiers, element, link, shape } from "./parts.js";
import { readable } from "./readable.js";
import { escaped, sentence, withSigns } from "./words.js";

const DEEPEST = 4; // of the indentations
const UP_TO_A_CONSTANT = "The two sides differ by a constant, which the constant of integration takes in.";
const SIDES = ["opposite", "adjacent", "hypotenuse"];

export function stepsCard(result, asked, right) {
  const { noun, left, facts, reading } = asked;
  const conclusion = { text: [left.text, right.signs[0], right.text].filter(Boolean).join(" "), latex: `${left.latex} ${right.signs[1]} ${right.latex}` };
  const lines = noun === "transform" ? ofATransform(result, asked, right) : result.steps.map((step) => lineOf(step, asked));
  if (noun === "antiderivative") lines.push({ rule: "checked", remark: "It was differentiated, and compared with the integrand." });
  const whole = { left, lines, conclusion, facts: [...facts.assumed, ...facts.needed] };
  return card(
    "Steps",
    element("ol.steps", [{ rule: "read", formula: left }, ...lines].map(item)),
    element(
      "div.actions",
      copiers({ "Copy working": () => asText(whole), "Copy working as LaTeX": () => asLatex(whole) }),
      noun === "transform" && reading?.definition && asAnIntegral(asked),
    ),
  );
}

/** A step as `{ rule, depth, remark, working, triangle, formula }`. */
function lineOf({ rule, before, after, latex, depth = 0, working = [], triangle, up_to_a_constant }, { left, reading }) {
  if (before === after) return { rule: "note", depth, remark: sentence(rule), working };
  // The steps write a principal value, or an integral over a region, as a plain integral. The page keeps the question's form.
  const restated = (text, form) => (reading && text.startsWith(reading.definition[form]) ? left[form] + text.slice(reading.definition[form].length) : text);
  const formula = { text: restated(`${before}${after === "diverges" ? "" : " ="} ${after}`, "text"), latex: restated(latex, "latex") };
  return { rule, depth, working, triangle, formula, remark: up_to_a_constant && UP_TO_A_CONSTANT };
}

function ofATransform({ steps }, { left, reading, fields }, right) {
  const derived = steps.map((step) => lineOf(step, { left }));
  const equation = (first, second) => ({ text: `${first.text} = ${second.text}`, latex: `${first.latex} = ${second.latex}` });
  if (!reading?.definition) {
    const remark = "It was transformed back, and compared with the function. It holds where its variable is positive.";
    const lines = derived.length > 0 ? derived : [{ rule: "invert", formula: equation(left, right) }];
    return [...lines, ...(fields.kind === "inverse_laplace" ? [{ rule: "checked", remark }] : [])];
  }
  if (derived.length > 0) return derived;
  const remark = fields.kind.endsWith("fourier") && "Where this integral diverges, it is taken as a distribution.";
  return [
    { rule: "definition", formula: equation(left, reading.definition) },
    { rule: "integrate", formula: equation(reading.definition, right), remark },
  ];
}

/** A link to the Laplace or Mellin transform's own integral, whose derivation has more steps. */
function asAnIntegral({ fields: { kind, assume, symbols }, reading: { expression, variable, to } }) {
  const kernel = { laplace: `exp(-${to}*${variable})`, mellin: `${variable}^(${to} - 1)` }[kind];
  const question = { integrand: `(${expression})*${kernel}`, variable, from: "0", to: "oo", assume, symbols };
  return kernel && !expression.includes("DiracDelta") && link(addressOf("integrate", question), "Work out this integral");
}

function item({ rule, depth = 0, remark, working = [], triangle, formula }) {
  const node = element(
    "li",
    element("span.rule", withSigns(rule)),
    !formula && element("p", remark),
    working.length > 0 && element("div.working", working.map((each) => math(each.latex, each.text))),
    triangle && figure(triangle),
    formula && math(formula.latex, formula.text),
    formula && remark && element("p.quiet", remark),
  );
  node.style.setProperty("--depth", Math.min(depth, DEEPEST));
  return node;
}

const inWords = (triangle) => `a right triangle with the angle ${triangle.angle.text}: ${SIDES.map((side) => `${side} ${triangle[side].text}`).join(", ")}`;

function figure(triangle) {
  const label = (name) => element(`div.${name}`, typeset(triangle[name].latex, triangle[name].text));
  const outline = shape("svg", { viewBox: "0 0 140 84" }, shape("path", { d: "M2 82H138V2ZM128 82V72H138M30 82A28 28 0 0 0 26.1 67.8" }));
  const node = element("div.triangle", element("div.sides", outline, label("angle"), label("hypotenuse")), label("opposite"), label("adjacent"));
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", sentence(inWords(triangle)));
  return node;
}

function asText({ left, lines, conclusion, facts }) {
  const rows = lines.flatMap(({ rule, depth = 0, remark, working = [], triangle, formula }, index) => {
    const details = [remark, ...working.map(({ text }) => text), triangle && inWords(triangle), formula?.text].filter(Boolean);
    return [`${index + 1}. ${rule}`, ...details.map((text) => `   ${readable(text)}`)].map((row) => "  ".repeat(depth) + row);
  });
  const provided = facts.length > 0 ? `, provided that ${facts.map(({ text }) => text).join(" and ")}` : "";
  return [left.text, ...rows, conclusion.text + provided].join("\n");
}

function asLatex({ left, lines, conclusion, facts }) {
  const words = (text) => String.raw`\text{${escaped(text)}}`;
  const sides = (triangle) => ["angle", ...SIDES].map((name) => `${words(`${name} `)} ${triangle[name].latex}`).join(String.raw`, \quad `);
  const rows = lines.flatMap(({ rule, depth = 0, remark, working = [], triangle, formula }, index) => {
    const details = [remark && words(remark), ...working.map(({ latex }) => latex), triangle && sides(triangle), formula?.latex].filter(Boolean);
    return [words(`${index + 1}. ${rule}`), ...details.map((latex) => String.raw`\qquad ${latex}`)].map((row) => String.raw`\quad `.repeat(depth) + row);
  });
  const last = [conclusion, ...facts].map(({ latex }) => latex).join(String.raw`, \quad `);
  return ["\\begin{align*}", [left.latex, ...rows, last].map((row) => `& ${row}`).join(" \\\\\n"), "\\end{align*}"].join("\n");
}
