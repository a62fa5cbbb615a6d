// The pieces that results are built from. Text only ever becomes a text node, never markup.

/** `element("p.quiet", "text", child)`. Children that are null or false are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter((child) => child !== null && child !== false));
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
  refuted: "It is not the value of the integral.",
  undecided: VERDICTS.undecided,
};

export function math(latex, plain) {
  const node = element("div.math");
  try {
    katex.render(String.raw`\displaystyle ${latex}`, node, { strict: "ignore" });
  } catch {
    node.replaceChildren(element("code", plain)); // too deep to typeset
  }
  return node;
}

export function marked(text, start, end) {
  const characters = [...text]; // the server counts code points
  const part = (from, to) => characters.slice(from, to).join("");
  return element("code", part(0, start), element("mark", part(start, end) || "\u00a0"), part(end));
}

export function remarks({ conditions = [], warnings }) {
  return [
    conditions.length > 0 && element("p", "Provided that ", element("code", conditions.join(" and ")), "."),
    ...warnings.map(({ message }) => element("p.warning", `Note: ${message}.`)),
  ];
}

/** Buttons that copy each of `texts`, by label, and the link to this page. */
export function actions(texts = {}) {
  const buttons = Object.entries({ ...texts, "Copy link": location.href }).map(([label, text]) => {
    const button = element("button", label);
    button.addEventListener("click", async () => {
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
