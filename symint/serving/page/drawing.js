// Draws what the server traced, as SVG: curves with the area under them, or the region of a double integral.

import { shape } from "./parts.js";
import { withSigns } from "./words.js";

const MARGIN = { right: 14, top: 18, bottom: 24 };
const LETTER = 7.2; // the width of a character of a tick, in pixels

const pathOf = (points, x, y) => `M${points.map(([across, up]) => `${x(across).toFixed(1)} ${y(up).toFixed(1)}`).join("L")}`;

/** Returns the picture, and the signs of the areas that it shades. */
export function drawCurves({ points, range, area, reversed, outlines }, width, variable) {
  const across = [points[0], points.at(-1)];
  const { svg, x, y, clipped } = axes(across, range, width, Math.max(220, width * 0.42), [variable, ""]);
  const label = area ? "The integrand and the area under it" : outlines.antiderivative ? "The integrand and the antiderivative" : "The function";
  svg.setAttribute("aria-label", `${label}, for ${variable} from ${Number(across[0].toPrecision(4))} to ${Number(across[1].toPrecision(4))}`);

  const signs = new Set();
  if (area) {
    const { strokes, bands } = outlines.integrand;
    // Of a band, only the part between it and the axis is wholly under the curve.
    const nearer = (line, bound) => line.map(([place, value]) => [place, bound(value, 0)]);
    const lines = [...strokes, ...bands.flatMap(({ upper, lower }) => [nearer(upper, Math.min), nearer(lower, Math.max)])];
    const d = lines.map((line) => `${pathOf([[line[0][0], 0], ...line, [line.at(-1)[0], 0]], x, y)}Z`).join("");
    for (const side of [1, -1]) {
      const shows = ([place, value]) => area[0] <= place && place <= area[1] && value * side > (range[1] - range[0]) / 1000;
      if (area[0] === area[1] || !lines.some((line) => line.some(shows))) continue;
      const sign = reversed ? -side : side;
      signs.add(sign);
      svg.append(clipped(area, side > 0 ? [0, range[1]] : [range[0], 0], shape("path", { class: `area ${sign > 0 ? "positive" : "negative"}`, d })));
    }
  }
  const upright = (name) => (place) => shape("line", { class: name, x1: x(place), x2: x(place), y1: y(range[0]), y2: y(range[1]) });
  const { poles, bands } = outlines.integrand;
  svg.append(...poles.map(upright("pole")));
  if (area && bands.length > 0) svg.append(...area.filter((end) => !across.includes(end)).map(upright("limit")));
  for (const [name, { strokes, bands }] of Object.entries(outlines)) {
    const filled = bands.map(({ upper, lower }) => shape("path", { class: `band ${name}`, d: `${pathOf([...upper, ...lower.toReversed()], x, y)}Z` }));
    svg.append(clipped(across, range, filled, shape("path", { class: name, d: strokes.map((line) => pathOf(line, x, y)).join("") })));
  }
  if (area && reversed) {
    const [tip, tail, level] = [x(area[0]), x(area[1]), MARGIN.top / 2];
    svg.append(shape("path", { class: "direction", d: `M${tail} ${level}H${tip}m7 -4l-7 4l7 4` }));
  }
  svg.classList.toggle("two-curves", Boolean(outlines.antiderivative));
  return { svg, signs };
}

/** The two axes have one scale, so that a circle is round, unless the region is far longer than it is high. */
export function drawRegion({ variables, window: [across, up], strips }, width) {
  const height = Math.min(380, width * 0.85);
  const [wide, high] = [(across[1] - across[0]) / (width - 50), (up[1] - up[0]) / (height - MARGIN.top - MARGIN.bottom)];
  const [plotWidth, plotHeight] = wide > high ? [width, 42 + (height - 42) * Math.max(high / wide, 0.4)] : [50 + (width - 50) * Math.max(wide / high, 0.3), height];
  const { svg, x, y } = axes(across, up, plotWidth, plotHeight, variables);
  svg.setAttribute("aria-label", `The region of integration, with ${variables[0]} across and ${variables[1]} up`);
  svg.style.maxWidth = `${plotWidth}px`;
  const signs = new Set(strips.map((strip) => strip[4]));
  for (const sign of signs) {
    const boxes = strips.filter((strip) => strip[4] === sign).map(([left, right, bottom, top]) => [[left, bottom], [right, bottom], [right, top], [left, top]]);
    const d = boxes.map((corners) => `${pathOf(corners, x, y)}Z`).join("");
    svg.append(shape("path", { class: `area region ${sign > 0 ? "positive" : "negative"}`, d }));
  }
  return { svg, signs };
}

function axes(across, up, width, height, variables) {
  const names = variables.map(withSigns);
  const [columns, rows] = [ticks(across, width / 90), ticks(up, height / 45)];
  const left = 12 + LETTER * Math.max(3, ...rows.map(({ label }) => label.length));
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const [x, y] = [scale(across, [left, right]), scale(up, [bottom, MARGIN.top])];
  // Negative area is hatched, so that it does not differ by its colour alone.
  const hatching = shape("pattern", { id: "hatching", width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" });
  hatching.append(shape("rect", { width: 6, height: 6, opacity: 0.12 }), shape("rect", { width: 1.5, height: 6, opacity: 0.6 }));
  const svg = shape("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img" }, hatching);
  for (const { value, label } of columns) {
    svg.append(shape("line", { class: value ? "grid" : "axis", x1: x(value), x2: x(value), y1: MARGIN.top, y2: bottom }));
    const isClearOfTheName = x(value) + LETTER * (label.length / 2 + names[0].length + 1) < width;
    if (isClearOfTheName) svg.append(shape("text", { x: x(value), y: height - 6, "text-anchor": "middle" }, label));
  }
  for (const { value, label } of rows) {
    svg.append(shape("line", { class: value ? "grid" : "axis", x1: left, x2: right, y1: y(value), y2: y(value) }));
    svg.append(shape("text", { x: left - 7, y: y(value) + 4, "text-anchor": "end" }, label));
  }
  svg.append(shape("text", { class: "name", x: width, y: height - 6, "text-anchor": "end" }, names[0]), shape("text", { class: "name", x: left - 14, y: 11 }, names[1]));

  /** Shows its children only within these ranges. */
  function clipped([start, end], [low, high], ...children) {
    const frame = { x: x(start), y: y(high), width: x(end) - x(start), height: y(low) - y(high) };
    return shape("svg", { ...frame, viewBox: Object.values(frame).join(" ") }, children);
  }
  return { svg, x, y, clipped };
}

/** About so many round values, each written with the digits that tell it from its neighbours. */
function ticks([low, high], count) {
  const rough = (high - low) / Math.max(count, 4);
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough * 0.8);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.min(20, Math.floor(high / step) - first + 1) }, (_, index) => {
    const value = Number(((first + index) * step).toPrecision(14));
    const isPlain = !value || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e5);
    return { value, label: (isPlain ? String(value) : value.toExponential().replace("+", "")).replaceAll("-", "−") };
  });
}

function scale([low, high], [start, end]) {
  return (value) => start + ((value - low) / (high - low)) * (end - start);
}
