// The first tab: the answer, how it was checked, its derivation and its plot.

import { addressOf, isTransform, questionOf, readingOf } from "./form.js";
import { math } from "./formulas.js";
import { proposals } from "./models.js";
import { actions, badge, card, element, link } from "./parts.js";
import { plotCard } from "./plot.js";
import { call } from "./server.js";
import { stepsCard } from "./steps.js";
import { ELEMENTARY, VERDICTS, VERDICTS_ON_VALUES, factsOf, provisos, remarks, sentence, showField } from "./words.js";

const NO_ANSWER = { not_found: "was found", timeout: "was found in the time allowed" };
const QUADRATURES = {
  rigorous: "with a rigorous bound on the error",
  "double-exponential": "by a double-exponential rule, whose error is estimated",
  oscillatory: "by a rule for oscillating tails, whose error is estimated",
};
const PRINCIPAL =
  "PV marks Cauchy's principal value: the range closes in on each singular point equally from both sides. " +
  "The integral itself may diverge.";

export async function integrate(fields, signal) {
  const [question, { integrand }] = [questionOf(fields), fields];
  const [route, rest] = isTransform(fields) ? ["transform", { expression: integrand }] : ["integrate", { integrand, method: fields.method }];
  const result = await call(route, { ...question, ...rest, steps: true, notation: "textbook" }, { signal });
  const reading = await readAgain(integrand, question, result, signal);
  const asked = {
    fields,
    reading,
    noun: isTransform(fields) ? "transform" : result.limits ? "value" : "antiderivative",
    left: { text: reading?.integral ?? integrand, latex: reading?.integral_latex ?? String.raw`\text{answer}` },
    isPrincipal: reading?.principal_value ?? Boolean(question.principal_value && result.limits),
    facts: factsOf(result.conditions, reading),
  };
  const right = rightSide(result, asked);
  const shown = right ? [answer(result, asked, right), stepsCard(result, asked, right)] : [noAnswer(result, asked)];
  return [...shown, plotCard(result, question, asked, signal), asked.noun === "antiderivative" && proposals({ ...question, integrand }, signal)];
}

/** The question and the answer's conditions, typeset. An answer stands even if this is refused. */
export function readAgain(integrand, question, { conditions, value, antiderivative }, signal) {
  const body = { ...readingOf(integrand, question), relations: conditions, answer: value ?? antiderivative };
  return call("read", body, { signal }).catch(() => null);
}

/** What follows the question: a sign and the answer, each as text and as LaTeX. Null if there is no answer. */
function rightSide({ status, antiderivative, value, decimal, latex }, { noun }) {
  if (status in NO_ANSWER) return null;
  if (status === "diverges") return { signs: ["", String.raw`\quad`], text: "diverges", latex: String.raw`\text{diverges}` };
  if (status === "approximate") return { signs: ["≈", String.raw`\approx`], text: decimal, latex };
  return { signs: ["=", "="], text: noun === "antiderivative" ? `${antiderivative} + ${latex.split(" + ").at(-1)}` : value, latex };
}

function noAnswer(result, { noun, left }) {
  const question = element("div.asked", math(left.latex, left.text));
  if (result.elementary === false) {
    return card(
      "No elementary antiderivative",
      element("p", element("code", result.integrand), " has no elementary antiderivative."),
      element("p", ELEMENTARY),
      element("p.quiet", sentence(result.steps[0].rule)),
      element("p", "Its integral between two limits can still be computed. ", showField("from", "Give it limits")),
      remarks(result),
      actions(),
    );
  }
  return card("No answer", element("p", `No ${noun} ${NO_ANSWER[result.status]}. One may still exist.`), question, remarks(result), actions());
}

function answer(result, asked, right) {
  const { status, value, decimal, verification } = result;
  const { noun, left, facts, reading, isPrincipal, fields } = asked;
  const check = verification
    ? [badge(verification), " ", (noun === "antiderivative" ? VERDICTS : VERDICTS_ON_VALUES)[verification]]
    : [badge("undecided", status), ` No closed form was found. These digits were computed ${QUADRATURES[result.quadrature]}.`];
  return card(
    noun[0].toUpperCase() + noun.slice(1),
    element("div.answer", math(`${left.latex} ${right.signs[1]} ${right.latex}`, right.text)),
    value && decimal && !/^-?\d+$/.test(value) && element("p.decimal", `≈ ${digitsOf(value, decimal)}`),
    provisos(facts),
    isPrincipal && element("p.quiet", PRINCIPAL),
    element("p", check),
    result.elementary === false && element("p", "The integrand has no elementary antiderivative. ", element("span.quiet", ELEMENTARY)),
    glossary(reading?.special_functions ?? []),
    remarks(result),
    actions(status === "diverges" ? {} : copies(result, asked, right), link(addressOf("check", { ...fields, method: null }), "Check my own answer")),
  );
}

/** A fraction such as 1/8 needs no zeros after its last digit. */
const digitsOf = (value, decimal) => (/^-?\d+\/\d+$/.test(value) ? decimal.replace(/(\.\d+?)0+$/, "$1") : decimal).replace(/^-/, "−");

/** What is copied keeps what the answer needs. */
function copies({ value, decimal, status }, { facts, isPrincipal, left }, right) {
  const all = [...facts.assumed, ...facts.needed];
  const qualified = (text) => text + (isPrincipal ? " (Cauchy principal value)" : "") + (all.length ? `, provided that ${all.map((each) => each.text).join(" and ")}` : "");
  const latex = isPrincipal ? `${left.latex} ${right.signs[1]} ${right.latex}` : right.latex;
  return {
    "Copy text": status === "solved" && qualified(right.text),
    "Copy LaTeX": [latex, ...all.map((each) => each.latex)].join(String.raw`, \quad `),
    "Copy decimal": decimal && decimal !== value && !/^-?\d+$/.test(value) && qualified(decimal),
  };
}

function glossary(entries) {
  const items = entries.map(({ name, meaning, latex }) => element("li", element("p", element("code", name), ` is ${meaning}.`), math(latex, name)));
  return items.length > 0 && element("ul.glossary", items);
}
