// Draws f and F, or f and the area under it, as SVG.

import { element } from "./parts.js";

const MARGIN = { left: 46, right: 10, top: 8, bottom: 24 };
const CURVES = { integrand: "f, the integrand", antiderivative: "F, the antiderivative" };

/** Null if there is nothing real to draw. */
export function drawPlot(plot, width) {
  const curves = plot.area ? ["integrand"] : Object.keys(CURVES);
  const values = curves.flatMap((name) => plot[name].filter((value) => value !== null));
  if (values.length < 4) return null;
  const height = Math.max(220, width * 0.42);
  const across = [plot.points[0], plot.points.at(-1)];
  const up = plot.area ? withAxis(verticalRange(values), plot) : verticalRange(values);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const [x, y] = [scale(across, [MARGIN.left, right]), scale(up, [bottom, MARGIN.top])];

  const label = `The integrand and ${plot.area ? "the area under it" : "the antiderivative"}, from ${across[0]} to ${across[1]}`;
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
  if (plot.area) clipped.append(shape("path", { class: "area", d: shade(plot, x, y, height) }));
  for (const name of curves) {
    clipped.append(shape("path", { class: name, d: trace(plot.points.map(x), plot[name], y, height) }));
  }
  svg.append(clipped);

  const settings = Object.entries(plot.parameters).map(([name, value]) => `${name} = ${value}`);
  const legend = curves.map((name) => element(`span.${name}`, CURVES[name]));
  if (plot.area) legend.push(element("span.area", "the area between the limits"));
  return [svg, element("p.legend", legend, settings.length > 0 && element("span", `with ${settings.join(", ")}`))];
}

/** Most of the values, so that a pole does not flatten the rest. */
function verticalRange(values) {
  const sorted = values.toSorted((one, other) => one - other);
  const [low, high] = [0.08, 0.92].map((share) => sorted[Math.floor(share * sorted.length)]);
  const spread = high - low || Math.abs(high) || 1;
  return [Math.max(sorted[0], low - spread / 2) - spread / 12, Math.min(sorted.at(-1), high + spread / 2) + spread / 12];
}

/** An area is measured from the axis, and a peak between the limits is a part of it. */
function withAxis([low, high], plot) {
  const inside = between(plot).map(([, value]) => value ?? 0);
  const reach = 8 * (high - low);
  const [least, greatest] = [Math.min(0, ...inside), Math.max(0, ...inside)];
  const range = [Math.min(low, 0, least > low - reach ? least : low), Math.max(high, 0, greatest < high + reach ? greatest : high)];
  const margin = (range[1] - range[0]) / 30;
  return [range[0] - margin, range[1] + margin];
}

function between({ points, integrand, area: [low, high] }) {
  const slack = (points[1] - points[0]) / 100;
  return points.map((point, index) => [point, integrand[index]]).filter(([point]) => low - slack <= point && point <= high + slack);
}

function shade(plot, x, y, height) {
  const corners = [[plot.area[0], 0], ...between(plot), [plot.area[1], 0]];
  return `M${corners.map(([point, value]) => `${x(point).toFixed(1)} ${near(y(value ?? 0), height).toFixed(1)}`).join("L")}Z`;
}

function near(place, height) {
  return Math.max(-10 * height, Math.min(10 * height, place));
}

/** The pen lifts where the curve is undefined, and where it leaps a whole frame, as it does at a pole. */
function trace(xs, values, y, height) {
  let last = null;
  const moves = values.map((value, index) => {
    const before = last;
    last = value === null ? null : near(y(value), height);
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
