// The second tab: a verdict on the reader's own answer.

import { VERDICTS, VERDICTS_ON_VALUES, actions, badge, card, element, remarks } from "./parts.js";
import { bounds, call } from "./server.js";

export async function check(fields, signal) {
  const claim = { integrand: fields.integrand, candidate: fields.candidate, ...bounds(fields) };
  const verification = await call("verify", claim, { signal });
  const { variable, limits, symbols, functions } = claim;
  // The limits may be written in the integrand.
  const reading = await call("read", { expression: claim.integrand, variable, limits, symbols, functions }, { signal }).catch(() => null);
  const { verdict, accepted, witness } = verification;
  const place = Object.entries(witness ?? {}).map(([name, value]) => `${name} = ${value}`);
  return [
    card(
      "Verdict",
      element("p.value", accepted ? "Correct" : verdict === "refuted" ? "Not correct" : "Undecided"),
      element("p", badge(verdict), " ", (reading?.limits ? VERDICTS_ON_VALUES : VERDICTS)[verdict]),
      place.length > 0 && element("p", "It fails at ", element("code", place.join(", ")), "."),
      remarks(verification),
      actions(),
    ),
  ];
}
