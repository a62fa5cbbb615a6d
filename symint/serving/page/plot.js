// Draws f and F as SVG.

import { element } from "./parts.js";

const MARGIN = { left: 46, right: 10, top: 8, bottom: 24 };
const CURVES = { integrand: "f, the integrand", antiderivative: "F, the antiderivative" };

/** Null if there is nothing real to draw. */
export function drawPlot(plot, width) {
  const values = Object.keys(CURVES).flatMap((name) => plot[name].filter((value) => value !== null));
  if (values.length < 4) return null;
  const height = Math.max(220, width * 0.42);
  const across = [plot.points[0], plot.points.at(-1)];
  const up = verticalRange(values);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const [x, y] = [scale(across, [MARGIN.left, right]), scale(up, [bottom, MARGIN.top])];

  const label = `The integrand and the antiderivative, from ${across[0]} to ${across[1]}`;
  const svg = shape("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label });
  for (const tick of ticks(across)) {
    svg.append(shape("line", { class: tick ? "grid" : "axis", x1: x(tick), x2: x(tick), y1: MARGIN.top, y2: bottom }));
    svg.append(shape("text", { x: x(tick), y: height - 6, "text-anchor": "middle" }, format(tick)));
  }
  for (const tick of ticks(up)) {
    svg.append(shape("line", { class: tick ? "grid" : "axis", x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }));
    svg.append(shape("text", { x: MARGIN.left - 7, y: y(tick) + 4, "text-anchor": "end" }, format(tick)));
  }
  const frame = { x: 0, y: MARGIN.top, width, height: bottom - MARGIN.top };
  const clipped = shape("svg", { ...frame, viewBox: Object.values(frame).join(" ") });
  for (const name of Object.keys(CURVES)) {
    clipped.append(shape("path", { class: name, d: trace(plot.points.map(x), plot[name], y, height) }));
  }
  svg.append(clipped);

  const settings = Object.entries(plot.parameters).map(([name, value]) => `${name} = ${value}`);
  const legend = Object.entries(CURVES).map(([name, text]) => element(`span.${name}`, text));
  return [svg, element("p.legend", legend, settings.length > 0 && element("span", `with ${settings.join(", ")}`))];
}

/** Most of the values, so that a pole does not flatten the rest. */
function verticalRange(values) {
  const sorted = values.toSorted((one, other) => one - other);
  const [low, high] = [0.08, 0.92].map((share) => sorted[Math.floor(share * sorted.length)]);
  const spread = high - low || Math.abs(high) || 1;
  return [Math.max(sorted[0], low - spread / 2) - spread / 12, Math.min(sorted.at(-1), high + spread / 2) + spread / 12];
}

/** The pen lifts where the curve is undefined, and where it leaps a whole frame, as it does at a pole. */
function trace(xs, values, y, height) {
  let last = null;
  const moves = values.map((value, index) => {
    const before = last;
    last = value === null ? null : Math.max(-10 * height, Math.min(10 * height, y(value)));
    if (last === null) return "";
    return `${before === null || Math.abs(last - before) > height ? "M" : "L"}${xs[index].toFixed(1)} ${last.toFixed(1)}`;
  });
  return moves.join("");
}

function ticks([low, high]) {
  const rough = (high - low) / 6;
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function scale([low, high], [start, end]) {
  return (value) => start + ((value - low) / (high - low)) * (end - start);
}

function format(tick) {
  const isPlain = !tick || (Math.abs(tick) >= 1e-3 && Math.abs(tick) < 1e5);
  return (isPlain ? String(Number(tick.toPrecision(4))) : tick.toExponential(1).replace(".0", "")).replace("-", "−");
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
