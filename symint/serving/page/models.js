// What each neural model proposes. They are asked only when the card is opened.

import { badge, button, element } from "./parts.js";
import { call } from "./server.js";
import { sentence } from "./words.js";

const isRight = ({ verdict }) => verdict === "proved" || verdict === "numeric";

export function proposals(question, signal) {
  const body = element("div");
  const node = element("details.card", element("summary", "What each model proposes"), body);

  async function load(chosen) {
    body.replaceChildren(element("p.quiet", "Asking the models…"));
    try {
      const catalogue = await call("models", null, { signal });
      const models = chosen ?? catalogue.default;
      const ask = (using) => call("integrate", { ...question, models, using, strategy: "all", beam: 1 }, { signal });
      const [alone, fitted] = await Promise.all([ask(["models"]), ask(["models", "fit"])]);
      const names = catalogue.models.filter(({ model_set, name }) => model_set === models && name !== "policy").map(({ name }) => name);
      const others = [...new Set(catalogue.models.map(({ model_set }) => model_set))].filter((label) => label !== models);
      body.replaceChildren(
        element("p.quiet", "These are the models of the set ", element("code.model-set", models), ". Their guesses are checked, and a wrong one is never used."),
        element("ul.listing.models", names.map((name) => row(name, alone, fitted))),
        element("div.actions", others.map((label) => button(`Ask the set ${label}`, () => load(label)))),
      );
    } catch (error) {
      body.replaceChildren(element("p.error", sentence(error.message)), element("div.actions", button("Ask again", () => load(chosen))));
    }
  }
  node.addEventListener("toggle", () => load(), { once: true });
  return node;
}

/** One verdict for a model. Some models give only the terms of an answer, and leave its coefficients to algebra. */
function row(name, alone, fitted) {
  const [own, mended] = [alone, fitted].map(({ candidates }) => candidates.filter(({ model }) => model === name));
  const best = own.find(isRight) ?? own[0];
  const fit = !own.some(isRight) && mended.find(isRight);
  const proposal = element(
    "span",
    best?.expression ? element("code", best.expression) : element("span.quiet", best ? "no expression" : ""),
    fit && element("p.quiet", "With its coefficients solved for by algebra, it becomes the answer ", element("code", fit.expression)),
  );
  const verdict = fit ? badge("fitted", "right terms") : best ? badge(best.verdict) : badge("silent", "no proposal");
  return element("li", element("span.quiet", name), proposal, verdict);
}
