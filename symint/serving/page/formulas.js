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

/** A formula on a line of its own. Call `fitFormulas` once it is in the page. */
export function math(latex, plain) {
  return element("div.formula-box", element("div.math", typeset(String.raw`\displaystyle ${latex}`, plain, element("div"))));
}
