// The first tab: the answer, how it was checked, its plot, and what each model proposed.

import { VERDICTS, actions, badge, card, element, integral, math, remarks } from "./parts.js";
import { drawPlot } from "./plot.js";
import { bounds, call } from "./server.js";

const NO_ANSWER = {
  not_found: "No antiderivative was found. One may still exist.",
  timeout: "No antiderivative was found in the time allowed. One may still exist.",
};

export async function integrate(fields, signal) {
  const result = await call("integrate", { integrand: fields.integrand, strategy: "all", ...bounds(fields) }, { signal });
  const { integrand, antiderivative, variable } = result;
  const { symbols, functions } = fields;
  // The answer stands even if one of these is refused.
  const extra = (route, body) => call(route, body, { signal }).catch(() => null);
  const [catalogue, reading, plot] = await Promise.all([
    extra("models"),
    extra("read", { expression: fields.integrand, variable, symbols, functions }),
    antiderivative && !functions && extra("plot", { integrand, antiderivative, variable, symbols }),
  ]);
  if (!antiderivative) {
    return [card("No answer", element("p", NO_ANSWER[result.status]), remarks(result), actions()), models(result, catalogue)];
  }
  const drawn = plot && drawPlot(plot, Math.min(720, document.querySelector("main").clientWidth - 30));
  return [answer(result, reading), steps(result), drawn && card("Plot", drawn), models(result, catalogue)];
}

function answer(result, reading) {
  const constant = /\bC\b/.test(result.integrand) ? String.raw`\text{constant}` : "C";
  const equation = `${reading ? `${integral(reading)} = ` : ""}${result.latex} + ${constant}`;
  return card(
    "Antiderivative",
    element("div.answer", math(equation, result.antiderivative)),
    element("p", badge(result.verification), " ", VERDICTS[result.verification]),
    remarks(result),
    actions({ "Copy text": result.antiderivative, "Copy LaTeX": result.latex }),
  );
}

function steps(result) {
  const line = (label, ...content) => element("li", element("span", ...content), element("span.quiet", label));
  const derivation = result.steps.map(({ rule, before, after, latex }) => line(rule, math(latex, `${before} = ${after}`)));
  return card(
    "Steps",
    element(
      "ol.listing.steps",
      line("read", element("code", result.integrand), ", in ", element("code", result.variable)),
      derivation,
      line("checked", "It was differentiated, and compared with the integrand"),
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
