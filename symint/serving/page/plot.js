// The plot's card: it asks the server what to draw, says what the picture means, and lets the reader change it.

import { drawCurves, drawRegion } from "./drawing.js";
import { card, element } from "./parts.js";
import { call } from "./server.js";
import { sentence, withSigns } from "./words.js";

const withMinus = (text) => String(text).replaceAll(/(?<!e)-/g, "−");

/** A card that appears when its plot comes, so that the answer does not wait for it. */
export function plotCard(result, question, asked, signal) {
  const request = requestFor(result, question, asked);
  if (!request) return null;
  const [picture, controls] = [element("div.picture"), element("form.plot-controls")];
  const node = Object.assign(card(result.limits?.length === 2 ? "Region" : "Plot", picture, controls), { hidden: true });
  let [plot, width, latest] = [null, 0, null];

  function draw() {
    width = picture.clientWidth;
    if (plot && width) picture.replaceChildren(...contents(plot, width, result, asked, request.variable).filter(Boolean));
  }
  new ResizeObserver(() => picture.clientWidth !== width && requestAnimationFrame(draw)).observe(picture);

  async function load(changes) {
    const mine = (latest = call("plot", { ...request, ...changes }, { signal }));
    const outcome = await mine.then((drawn) => (drawn.complete ? drawn : new Error(drawn.warnings[0].message)), (error) => error);
    if (mine !== latest) return;
    plot = outcome instanceof Error ? null : outcome;
    if (node.hidden && !(plot?.range || plot?.region)) return node.remove();
    if (node.hidden) controls.append(...fields(plot, request.variable));
    node.hidden = false;
    if (plot) draw();
    else picture.replaceChildren(element("p.error", sentence(outcome.message)));
  }
  controls.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = [...controls.querySelectorAll("input")].map((input) => [input, input.value.trim().replace("−", "-")]).filter(([, text]) => text);
    const parameters = typed.filter(([input]) => input.dataset.parameter).map(([input, text]) => [input.dataset.parameter, text]);
    const ends = typed.filter(([input]) => input.dataset.end).map(([input, text]) => [input.dataset.end, Number(text)]);
    load({ parameters: Object.fromEntries(parameters), ...Object.fromEntries(ends) });
  });
  load();
  return node;
}

/** The plot is asked for in the answer's own words, and under its conditions. Null if there is nothing to draw. */
function requestFor(result, { kind, variable, over, convention, assume, symbols, functions }, { fields, reading }) {
  const { integrand, antiderivative, value, limits, conditions } = result;
  const shared = { symbols, convention, assume: [...assume, ...conditions] };
  if (functions || !integrand || limits?.length > 2) return null;
  if (kind) {
    const positive = kind === "inverse_laplace" ? [`${reading?.to} > 0`] : [];
    const isOfARealVariable = kind !== "laplace" && kind !== "mellin";
    return value && reading && isOfARealVariable ? { ...shared, integrand: value, variable: reading.to, assume: [...shared.assume, ...positive] } : null;
  }
  if (over && limits.length === 2) return { ...shared, integrand: fields.integrand, variable, over, value };
  return { ...shared, integrand, variable: result.variable, ...(limits ? { limits, value } : { antiderivative }) };
}

function fields({ parameters, region }, variable) {
  const field = (label, data, properties) => {
    const input = Object.assign(element("input.formula"), { autocomplete: "off", ...properties });
    Object.assign(input.dataset, data);
    return element("label", withSigns(label), input);
  };
  const end = (label, name) => field(label, { end: name }, { type: "number", step: "any", placeholder: "auto" });
  const all = Object.entries(parameters).map(([name, value]) => field(`${name} =`, { parameter: name }, { value }));
  if (!region) all.push(element("span", end(`Show ${variable} from`, "start"), end("to", "end")));
  return all.length > 0 ? [...all, element("button", "Redraw")] : [];
}

function contents(plot, width, result, asked, variable) {
  if (!plot.range && !plot.region) return [element("p", "There is nothing real to draw with these values.")];
  const names = { integrand: asked.noun === "transform" ? "the transform" : "f, the integrand", antiderivative: "F, the antiderivative" };
  const { svg, signs } = plot.region ? drawRegion(plot.region, width) : drawCurves(plot, width, variable);
  const [positive, negative] = plot.region ? ["the region of integration", "where limits run backwards, which counts as negative"] : ["area that counts as positive", "area that counts as negative"];
  const legend = [
    Object.keys(plot.outlines).map((name) => element(`span.${name}`, names[name])),
    signs.has(1) && element("span.positive", positive),
    signs.has(-1) && element("span.negative", negative),
  ];
  return [svg, element("p.legend", legend), ...notes(plot, result, asked).filter(Boolean).map((text) => element("p.note", text))];
}

/** Says wherever the picture alone would mislead. */
function notes({ parameters, value, area, reversed, continues, not_real, outlines, region }, { status }, { isPrincipal }) {
  const setting = Object.entries(parameters).map(([name, number]) => `${withSigns(name)} = ${withMinus(Number(number.toPrecision(8)))}`).join(", ");
  const digits = value && withMinus(value.replace(/(\.\d*?)0+\b/g, "$1").replace(/\.(?!\d)/g, ""));
  const hasPole = area && outlines.integrand.poles.some((pole) => area[0] <= pole && pole <= area[1]);
  return [
    setting && `Drawn for ${setting}${digits ? `, where the integral is about ${digits}` : ""}.`,
    reversed && "The limits run from right to left, so area above the axis counts as negative.",
    area && not_real && "The integrand is not real on part of the range. Only the rest is drawn, so the shading is not the whole integral.",
    (continues.some(Boolean) || region?.continues) && `The ${region ? "region" : "range"} goes on beyond the plot, so only a part of it is shaded.`,
    hasPole && "At a dotted line the curve leaves the plot, and grows without bound.",
    Object.values(outlines).some(({ bands }) => bands.length > 0) && `A band shows where a curve swings too fast to be drawn${area ? ", so the band is not an area" : ""}. Show a shorter range to see the curve.`,
    status === "diverges" && area && "The integral diverges, so the shaded area has no finite total.",
    status !== "diverges" && isPrincipal && hasPole && "In the principal value, the unbounded areas on the two sides of a dotted line cancel.",
  ];
}
