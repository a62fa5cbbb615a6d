// The third tab: arithmetic, one rewrite at a time.

import { actions, badge, card, element, marked } from "./parts.js";
import { call } from "./server.js";
import { sentence } from "./words.js";

const MOST_STEPS = 300;

export async function calculate({ expression, unchecked }, signal) {
  const { value, decimal, checked, steps, warnings } = await call("calculate", { expression, checked: !unchecked, working: true }, { signal });
  const assurance = checked
    ? "Exact. The network proposed the steps marked “solver”, and exact arithmetic confirmed each."
    : "Unchecked: this is the network's own work, and may be wrong.";
  const outcome =
    value === null
      ? card("Halted", element("p", warnings ? sentence(warnings[0].message) : "The network offered no rewrite that fits what is left."), actions())
      : card(
          "Value",
          element("p.value", decimal ?? value),
          otherForm(value, decimal),
          element(checked ? "p.quiet" : "p.warning", assurance),
          actions({ "Copy value": decimal ?? value }),
        );
  const rows = steps.slice(0, MOST_STEPS).map((step) => element("li", change(step), badge(step.source)));
  const last = steps.length > MOST_STEPS ? `and ${steps.length - MOST_STEPS} more steps` : steps.at(-1)?.after;
  return [outcome, steps.length > 0 && card("Steps", element("ol.listing", rows, element("li", element("code", last))))];
}

/** A decimal's fraction, or a fraction's first digits. */
function otherForm(value, decimal) {
  const [above, below] = value.split("/").map(Number);
  if (below === undefined) return null;
  if (decimal) return element("p.decimal", `= ${value}`);
  return Number.isFinite(above) && Number.isFinite(below) && element("p.decimal", `≈ ${Number((above / below).toPrecision(10))}`);
}

/** The text before the step, with the part that the step replaces marked, and any common denominator. */
function change({ before, span, working }) {
  return element("span", marked(before, ...span), working.map(({ text }) => element("p.quiet", "Over a common denominator: ", element("code", text))));
}
