// The second tab: a verdict on the reader's own answer.

import { addressOf, isTransform, questionOf } from "./form.js";
import { math } from "./formulas.js";
import { readAgain } from "./integrate.js";
import { actions, badge, card, element, link } from "./parts.js";
import { call } from "./server.js";
import { VERDICTS, VERDICTS_ON_TRANSFORMS, VERDICTS_ON_VALUES, factsOf, provisos, remarks, sentence } from "./words.js";

/** The first clause says what is wrong, and the others say how that may have happened. */
function hintOf(hint) {
  const [, finding, causes] = sentence(hint).match(/^([^;]*;?)(.*)$/s);
  return element("p.hint", element("strong", finding), causes);
}

export async function check({ candidate, ...fields }, signal) {
  const [question, { integrand }] = [questionOf(fields), fields];
  const [route, formula] = isTransform(fields) ? ["verify/transform", { expression: integrand }] : ["verify", { integrand }];
  const verification = await call(route, { ...question, ...formula, candidate }, { signal });
  const { verdict, accepted, witness, hint, conditions } = verification;
  const reading = await readAgain(integrand, question, { conditions }, signal); // the limits may be written in the integrand
  const reasons = isTransform(fields) ? VERDICTS_ON_TRANSFORMS : (reading ?? question).limits ? VERDICTS_ON_VALUES : VERDICTS;
  const [mark, words] = accepted ? ["right", "Correct"] : verdict === "refuted" ? ["wrong", "Not correct"] : ["open", "Undecided"];
  const place = Object.entries(witness ?? {}).map(([name, value]) => `${name} ≈ ${typeof value === "number" ? Number(value.toPrecision(4)) : value}`);
  const node = card(
    "Verdict",
    element(`p.value.${mark}`, words),
    hint ? hintOf(hint) : place.length > 0 && element("p", "It fails at ", element("code", place.join(", ")), "."),
    accepted && provisos(factsOf(conditions, reading)),
    element("p", badge(verdict), " ", reasons[verdict]),
    remarks(verification),
    reading && element("div.asked", math(reading.integral_latex, reading.integral), element("p", "Your answer: ", element("code", candidate))),
    actions({}, link(addressOf("integrate", fields), "Show the solution")),
  );
  node.classList.add("verdict", mark);
  return [node];
}
