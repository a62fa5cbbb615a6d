// The second tab: a verdict on the reader's own answer.

import { VERDICTS, VERDICTS_ON_VALUES, actions, badge, card, element, provisos, remarks, sentence } from "./parts.js";
import { bounds, call, readAgain } from "./server.js";

export async function check(fields, signal) {
  const question = { integrand: fields.integrand, ...bounds(fields) };
  const verification = await call("verify", { ...question, candidate: fields.candidate }, { signal });
  const { verdict, accepted, witness, hint, conditions } = verification;
  const facts = [...question.assume, ...conditions];
  const reading = await readAgain(question, facts, signal); // the limits may be written in the integrand
  const place = Object.entries(witness ?? {}).map(([name, value]) => `${name} = ${value}`);
  return [
    card(
      "Verdict",
      element("p.value", accepted ? "Correct" : verdict === "refuted" ? "Not correct" : "Undecided"),
      accepted && provisos(facts, reading),
      element("p", badge(verdict), " ", (reading?.limits ? VERDICTS_ON_VALUES : VERDICTS)[verdict]),
      hint ? element("p.hint", sentence(hint)) : place.length > 0 && element("p", "It fails at ", element("code", place.join(", ")), "."),
      remarks(verification),
      actions(),
    ),
  ];
}
