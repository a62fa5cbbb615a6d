// What each neural model proposes. They are asked only when the card is opened.

import { badge, element, sentence } from "./parts.js";
import { call } from "./server.js";

const isRight = ({ verdict }) => verdict === "proved" || verdict === "numeric";

export function proposals(question, signal) {
  const body = element("div", element("p.quiet", "Asking the models…"));
  const node = element("details.card", element("summary", "What each model proposes"), body);
  const load = async () => {
    const ask = (using) => call("integrate", { ...question, using, strategy: "all", beam: 1 }, { signal });
    try {
      body.replaceChildren(listing(...(await Promise.all([ask(["models"]), ask(["models", "fit"]), call("models", null, { signal })]))));
    } catch (error) {
      body.replaceChildren(element("p.error", sentence(error.message)));
    }
  };
  node.addEventListener("toggle", load, { once: true });
  return node;
}

/** A model's own proposal, and beneath it any right answer that came of solving for its coefficients. */
function listing(alone, fitted, catalogue) {
  const listed = catalogue.models.filter(({ model_set, name }) => model_set === alone.model_set && name !== "policy");
  const names = new Set([...listed.map(({ name }) => name), ...alone.candidates.map(({ model }) => model)]);
  const rows = [...names].map((name) => {
    const [own, mended] = [alone, fitted].map(({ candidates }) => candidates.filter(({ model }) => model === name));
    const best = own.find(isRight) ?? own[0];
    const fit = !own.some(isRight) && fitted.model_set === alone.model_set && mended.find(isRight);
    const proposal = element(
      "span",
      best?.expression ? element("code", best.expression) : element("span.quiet", best ? "no expression" : ""),
      Boolean(fit) && element("p.quiet", "With its coefficients solved for by algebra, it is right: ", element("code", fit.expression)),
    );
    return element("li", element("span.quiet", name), proposal, best ? badge(best.verdict) : badge("silent", "no proposal"));
  });
  return element("ul.listing.models", rows);
}
