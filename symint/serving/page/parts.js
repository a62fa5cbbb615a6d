// The pieces that results are built from. Text only ever becomes a text node, never markup.

/** `element("p.quiet", "text", child)`. Children that are null or false are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}

export const card = (title, ...children) => element("section.card", element("h2", title), ...children);
export const badge = (kind, text = kind) => element(`span.badge.${kind}`, text);
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

export const VERDICTS = {
  proved: "Its derivative equals the integrand, by exact algebra.",
  numeric: "Its derivative matches the integrand to 60 digits at every point tried, in rigorous arithmetic.",
  refuted: "Its derivative is not the integrand.",
  undecided: "It could be neither confirmed nor refuted.",
};

export const VERDICTS_ON_VALUES = {
  proved: "It follows from a theorem whose hypotheses were decided exactly.",
  numeric: "Numerical integration confirms it to 25 digits.",
  recognised: "It is not proved. It was guessed from digits, and numerical integration confirms twice as many.",
  refuted: "It is not the value of the integral.",
  undecided: VERDICTS.undecided,
};

/** A formula that is wider than its place says so, and the keyboard can scroll it. */
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!target.isConnected) widths.unobserve(target);
    const scroller = target.closest(".math");
    const overflows = scroller.scrollWidth > scroller.clientWidth + 1;
    scroller.parentElement.classList.toggle("overflows", overflows);
    if (overflows) scroller.setAttribute("tabindex", 0);
    else scroller.removeAttribute("tabindex");
  }
});

export function math(latex, plain) {
  const inner = element("div");
  const node = element("div.math", inner);
  try {
    katex.render(String.raw`\displaystyle ${latex}`, inner, { strict: "ignore" });
  } catch {
    inner.replaceChildren(element("code", plain)); // too deep to typeset
  }
  for (const each of [node, inner]) widths.observe(each); // the second grows when the fonts arrive
  return element("div.formula-box", node);
}

export function marked(text, start, end) {
  const characters = [...text]; // the server counts code points
  const part = (from, to) => characters.slice(from, to).join("");
  return element("code", part(0, start), element("mark", part(start, end) || "\u00a0"), part(end));
}

/** The assumptions and the conditions that an answer holds under. */
export function provisos(facts, reading) {
  if (facts.length === 0) return null;
  const text = facts.join(" and ");
  const formula = reading ? math(reading.relations_latex.join(String.raw`, \quad `), text) : element("code", text);
  return element("div.provisos", element("span", "Provided that"), formula);
}

/** A button that goes to a field of the form above it. */
export function showField(name, label) {
  const button = element("button.mend", label);
  button.addEventListener("click", () => {
    const input = button.closest("[role=tabpanel]").querySelector(`[name=${name}]`);
    input.closest("details")?.setAttribute("open", "");
    input.focus();
  });
  return button;
}

// The field that mends a problem, by its code or else by how the server's message names the option.
const FIELDS = [
  ["variable", "Variable", /^(ambiguous|bad)_variable /],
  ["assume", "Assume", /^(bad|unused)_assumption /],
  ["functions", "Functions", /functions=/],
  ["symbols", "Symbols", /symbols=/],
  ["principal", "principal value", /principal_value/],
];

/** The server's message in the page's own words, and a way to each field that it names. */
export function explained({ code, message }) {
  const text = message
    .replace(/(symbols|functions)=( \(--\w+\))?/g, (_, name) => `${name === "symbols" ? "Symbols" : "Functions"}, under Options`)
    .replace(/principal_value(=True)?( \(--[\w-]+\))?/, "the principal value, under Options");
  const named = FIELDS.filter(([, , pattern]) => pattern.test(`${code} ${message}`));
  return [sentence(text), ...named.flatMap(([name, label]) => [" ", showField(name, `Go to ${label}`)])];
}

const INCOMPLETE = "Time ran out before all the work was done, so a longer timeout may give another result.";

/** The warnings, and a note if the work was cut short and nothing else says so. */
export const remarks = ({ warnings, complete, status }) => [
  ...warnings.map((warning) => element("p.warning", explained(warning))),
  ...(complete === false && status !== "timeout" ? [element("p.warning", INCOMPLETE)] : []),
];

/** Buttons that copy each of `texts`, by label, and the link to their tab's question. */
export function actions(texts = {}) {
  const wanted = [...Object.entries(texts).filter(([, text]) => text), ["Copy link"]];
  const buttons = wanted.map(([label, given]) => {
    const button = element("button", label);
    button.addEventListener("click", async () => {
      const text = given ?? new URL(button.closest("[role=tabpanel]").dataset.address, location.href).href;
      try {
        await navigator.clipboard.writeText(text);
        button.textContent = "Copied";
        setTimeout(() => (button.textContent = label), 1500);
      } catch {
        prompt("Copy this:", text); // browsers keep the clipboard from plain HTTP on another host
      }
    });
    return button;
  });
  return element("div.actions", buttons);
}
