// Typesets formulas, and fits them to their places.

import { element } from "./parts.js";

const SMALLEST = 0.8; // of its own size; a formula that is still too wide then scrolls

/** A wide formula breaks at its operators, then shrinks a little. If it is still cut off, it says so. */
function fit(scroller) {
  scroller.style.fontSize = "";
  const share = scroller.clientWidth / scroller.scrollWidth;
  if (share < 0.995) scroller.style.fontSize = `${Math.max(SMALLEST, share - 0.02)}em`;
  const overflows = scroller.scrollWidth > scroller.clientWidth + 1;
  scroller.parentElement.classList.toggle("overflows", overflows);
  if (overflows) scroller.setAttribute("tabindex", 0);
  else scroller.removeAttribute("tabindex");
}

export function fitFormulas(place = document) {
  place.querySelectorAll(".math").forEach(fit);
}

let width = innerWidth;
addEventListener("resize", () => width !== (width = innerWidth) && fitFormulas());
document.fonts.addEventListener("loadingdone", () => fitFormulas());

export function typeset(latex, plain, node = element("span")) {
  try {
    katex.render(latex, node, { strict: "ignore" });
  } catch {
    node.replaceChildren(element("code", plain)); // too deep to typeset
  }
  return node;
}

/** Joins the pieces that KaTeX may break a line between, so that it breaks at a gap first, and then at a relation. */
function joinPhrases(node) {
  const ends = [":scope > .allowbreak", ":scope > .mrel"];
  const join = (parent, level) => {
    const phrases = [[]];
    for (const piece of [...parent.children]) {
      phrases.at(-1).push(piece);
      if (piece.querySelector(ends[level])) phrases.push([]);
    }
    parent.replaceChildren(...phrases.filter((pieces) => pieces.length > 0).map((pieces) => element("span.phrase", pieces)));
    if (level + 1 < ends.length) for (const phrase of parent.children) join(phrase, level + 1);
  };
  const shown = node.querySelector(".katex-html");
  if (shown) join(shown, 0);
  return node;
}

/** A formula on a line of its own. Call `fitFormulas` once it is in the page. */
export function math(latex, plain) {
  const breakable = latex.replaceAll(String.raw`, \quad `, String.raw`, \quad\allowbreak `);
  const inner = typeset(String.raw`\displaystyle ${breakable}`, plain, element("div"));
  return element("div.formula-box", element("div.math", joinPhrases(inner)));
}
