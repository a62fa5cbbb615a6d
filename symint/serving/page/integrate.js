// The first tab: the answer, how it was checked, its derivation and its plot.

import { proposals } from "./models.js";
import { VERDICTS, VERDICTS_ON_VALUES, actions, badge, card, element, math, provisos, remarks, sentence, showField } from "./parts.js";
import { drawPlot } from "./plot.js";
import { bounds, call, readAgain } from "./server.js";

const NO_ANSWER = { not_found: "was found", timeout: "was found in the time allowed" };
const QUADRATURES = {
  rigorous: "with a rigorous bound on the error",
  "double-exponential": "by a double-exponential rule, whose error is estimated",
  oscillatory: "by a rule for oscillating tails, whose error is estimated",
};

export async function integrate(fields, signal) {
  const question = { integrand: fields.integrand, ...bounds(fields) };
  const result = await call("integrate", { ...question, steps: true, method: fields.method, notation: "textbook" }, { signal });
  const facts = [...question.assume, ...result.conditions];
  const reading = await readAgain({ ...question, variable: result.variable }, facts, signal);
  const shown = result.status in NO_ANSWER ? [noAnswer(result)] : [(result.limits ? value : answer)(result, reading, facts), steps(result)];
  return [...shown, plot(result, fields, signal), !result.limits && proposals(question, signal)];
}

/** An empty card that fills when the plot comes, so that the answer does not wait for it. */
function plot({ integrand, antiderivative, variable, limits }, { symbols, functions }, signal) {
  const curves = limits ? limits.length === 1 && { limits } : antiderivative && { antiderivative };
  if (!curves || functions) return null;
  const node = Object.assign(card("Plot"), { hidden: true });
  call("plot", { integrand, variable, symbols, ...curves }, { signal }).then(
    (points) => {
      const drawn = drawPlot(points, Math.min(720, document.querySelector("main").clientWidth - 30));
      if (drawn) node.append(...[drawn].flat());
      node.hidden = !drawn;
    },
    () => node.remove(),
  );
  return node;
}

function noAnswer(result) {
  if (result.elementary === false) {
    return card(
      "No elementary antiderivative",
      element("p", element("code", result.integrand), " has no elementary antiderivative."),
      element("p.quiet", sentence(result.steps[0].rule)),
      element("p", "Its integral between two limits can still be computed. ", showField("from", "Give it limits")),
      remarks(result),
      actions(),
    );
  }
  const text = `No ${result.limits ? "value" : "antiderivative"} ${NO_ANSWER[result.status]}. One may still exist.`;
  return card("No answer", element("p", text), remarks(result), actions());
}

/** What is copied keeps what the answer needs. */
function withFacts(text, latex, facts, reading) {
  return {
    "Copy text": text && (facts.length ? `${text}, provided that ${facts.join(" and ")}` : text),
    "Copy LaTeX": latex && [latex, ...(reading?.relations_latex ?? [])].join(String.raw`, \quad `),
  };
}

function answer(result, reading, facts) {
  const text = `${result.antiderivative} + ${result.latex.split(" + ").at(-1)}`;
  return card(
    "Antiderivative",
    element("div.answer", math(`${reading ? `${reading.integral_latex} = ` : ""}${result.latex}`, text)),
    provisos(facts, reading),
    element("p", badge(result.verification), " ", VERDICTS[result.verification]),
    result.elementary === false && element("p", "The integrand has no elementary antiderivative."),
    remarks(result),
    actions(withFacts(text, result.latex, facts, reading)),
  );
}

function value(result, reading, facts) {
  const { status, decimal, latex, verification } = result;
  const right = { solved: `= ${latex}`, approximate: String.raw`\approx ${latex}`, diverges: String.raw`\quad \text{diverges}` }[status];
  const check = verification
    ? [badge(verification), " ", VERDICTS_ON_VALUES[verification]]
    : [badge("undecided", status), ` No closed form was found. These digits were computed ${QUADRATURES[result.quadrature]}.`];
  return card(
    "Value",
    element("div.answer", math(`${reading?.integral_latex ?? ""} ${right}`, result.value ?? decimal ?? status)),
    Boolean(result.value && decimal) && !/^-?\d+$/.test(result.value) && element("p.decimal", `≈ ${decimal}`),
    provisos(facts, reading),
    element("p", check),
    remarks(result),
    actions({ ...withFacts(result.value, latex, facts, reading), "Copy decimal": decimal }),
  );
}

function steps(result) {
  const line = (label, depth, ...content) => {
    const item = element("li", element("span.rule", label), ...content);
    item.style.setProperty("--depth", Math.min(depth, 4));
    return item;
  };
  const derivation = result.steps.map(({ rule, before, after, latex, depth = 0, working = [] }) =>
    before === after
      ? line("decided", depth, element("p", sentence(rule)), working.length > 0 && element("div.working", working.map((each) => math(each.latex, each.text))))
      : line(rule, depth, working.length > 0 && element("div.working", working.map((each) => math(each.latex, each.text))), math(latex, `${before} = ${after}`)),
  );
  const ranges = result.limits?.map(([name, low, high]) => `${name} from ${low} to ${high}`).join(", then ");
  return card(
    "Steps",
    element(
      "ol.steps",
      line("read", 0, element("p", element("code", result.integrand), ", in ", element("code", ranges ?? result.variable))),
      derivation,
      !result.limits && line("checked", 0, element("p", "It was differentiated, and compared with the integrand.")),
    ),
  );
}
