// The first tab: the answer, how it was checked, its plot, and what each model proposed.

import { VERDICTS, VERDICTS_ON_VALUES, actions, badge, card, element, math, remarks, sentence } from "./parts.js";
import { drawPlot } from "./plot.js";
import { bounds, call } from "./server.js";

const NO_ANSWER = { not_found: "was found", timeout: "was found in the time allowed" };
const QUADRATURES = {
  rigorous: "with a rigorous bound on the error",
  "double-exponential": "by a double-exponential rule, whose error is estimated",
  oscillatory: "by a rule for oscillating tails, whose error is estimated",
};

export async function integrate(fields, signal) {
  const asked = bounds(fields);
  const result = await call("integrate", { integrand: fields.integrand, strategy: "all", ...asked }, { signal });
  const { integrand, antiderivative, variable, limits } = result;
  const { symbols, functions } = fields;
  // The answer stands even if one of these is refused.
  const extra = (route, body) => call(route, body, { signal }).catch(() => null);
  const curves = limits ? limits.length === 1 && { limits } : antiderivative && { antiderivative };
  const [catalogue, reading, plot] = await Promise.all([
    !limits && extra("models"),
    extra("read", { expression: fields.integrand, variable, limits: asked.limits, symbols, functions }),
    curves && !functions && extra("plot", { integrand, variable, symbols, ...curves }),
  ]);
  const drawn = plot && drawPlot(plot, Math.min(720, document.querySelector("main").clientWidth - 30));
  const shown = result.status in NO_ANSWER ? [noAnswer(result)] : [(limits ? value : answer)(result, reading), steps(result)];
  return [...shown, drawn && card("Plot", drawn), !limits && models(result, catalogue)];
}

function noAnswer(result) {
  if (result.elementary === false) {
    const offer = element("button", "Give it limits");
    offer.addEventListener("click", () => document.querySelector("#integrate .limits input").focus());
    return card(
      "No elementary antiderivative",
      element("p", element("code", result.integrand), " has no elementary antiderivative."),
      element("p.quiet", sentence(result.steps[0].rule)),
      element("p", "Its integral between two limits can still be computed. ", offer),
      remarks(result),
      actions(),
    );
  }
  const text = `No ${result.limits ? "value" : "antiderivative"} ${NO_ANSWER[result.status]}. One may still exist.`;
  return card("No answer", element("p", text), remarks(result), actions());
}

function answer(result, reading) {
  const constant = /\bC\b/.test(result.integrand) ? String.raw`\text{constant}` : "C";
  const equation = `${reading ? `${reading.integral_latex} = ` : ""}${result.latex} + ${constant}`;
  return card(
    "Antiderivative",
    element("div.answer", math(equation, result.antiderivative)),
    element("p", badge(result.verification), " ", VERDICTS[result.verification]),
    result.elementary === false && element("p", "The integrand has no elementary antiderivative."),
    remarks(result),
    actions({ "Copy text": result.antiderivative, "Copy LaTeX": result.latex }),
  );
}

function value(result, reading) {
  const { status, decimal, latex, verification } = result;
  const right = { solved: `= ${latex}`, approximate: String.raw`\approx ${latex}`, diverges: String.raw`\quad \text{diverges}` }[status];
  const check = verification
    ? [badge(verification), " ", VERDICTS_ON_VALUES[verification]]
    : [badge("undecided", status), ` No closed form was found. These digits were computed ${QUADRATURES[result.quadrature]}.`];
  const texts = { "Copy text": result.value, "Copy decimal": decimal, "Copy LaTeX": latex };
  return card(
    "Value",
    element("div.answer", math(`${reading?.integral_latex ?? ""} ${right}`, result.value ?? decimal ?? status)),
    Boolean(result.value && decimal) && !/^-?\d+$/.test(result.value) && element("p.decimal", `≈ ${decimal}`),
    element("p", check),
    remarks(result),
    actions(Object.fromEntries(Object.entries(texts).filter(([, text]) => text))),
  );
}

function steps(result) {
  const line = (label, ...content) => element("li", element("span", ...content), element("span.quiet", label));
  const derivation = result.steps.map(({ rule, before, after, latex }) =>
    before === after ? line("decided", sentence(rule)) : line(rule, math(latex, `${before} = ${after}`)),
  );
  const ranges = result.limits?.map(([name, low, high]) => `${name} from ${low} to ${high}`).join(", then ");
  return card(
    "Steps",
    element(
      "ol.listing.steps",
      line("read", element("code", result.integrand), ", in ", element("code", ranges ?? result.variable)),
      derivation,
      !result.limits && line("checked", "It was differentiated, and compared with the integrand"),
    ),
  );
}

function models(result, catalogue) {
  const listed = (catalogue?.models ?? []).filter(({ model_set }) => model_set === result.model_set);
  const names = new Set([...listed.map(({ name }) => name), ...result.candidates.map(({ model }) => model)]);
  const rows = [...names].map((name) => {
    const own = result.candidates.filter(({ model }) => model === name);
    const best = own.find(({ verdict }) => verdict === "proved" || verdict === "numeric") ?? own[0];
    const proposal = best?.expression ? element("code", best.expression) : element("span.quiet", best ? "no expression" : "");
    return element("li", element("span.quiet", name), proposal, best ? badge(best.verdict) : badge("silent", "no proposal"));
  });
  return card("What each model proposed", element("ul.listing.models", rows));
}
