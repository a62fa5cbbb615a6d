// The pieces that results are built from. Text only ever becomes a text node, never markup.

/** `element("p.quiet", "text", child)`. Children that are null, false or empty are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const card = (title, ...children) => element("section.card", element("h2", title), ...children);
export const badge = (kind, text = kind) => element(`span.badge.${kind}`, text);
export const link = (address, ...children) => Object.assign(element("a", ...children), { href: address });

export function button(label, onClick, selector = "button") {
  const node = Object.assign(element(selector, label), { type: "button" });
  node.addEventListener("click", () => onClick(node));
  return node;
}

export function marked(text, start, end) {
  const characters = [...text]; // the server counts code points
  const part = (from, to) => characters.slice(from, to).join("");
  return element("code", part(0, start), element("mark", part(start, end) || "\u00a0"), part(end));
}

/** Buttons that copy each of `texts`, by label. A text may be a function of the button. */
export function copiers(texts) {
  const wanted = Object.entries(texts).filter(([, text]) => text);
  return wanted.map(([label, given]) =>
    button(label, async (node) => {
      const text = typeof given === "function" ? given(node) : given;
      try {
        await navigator.clipboard.writeText(text);
        node.textContent = "Copied";
        setTimeout(() => (node.textContent = label), 1500);
      } catch {
        showToCopy(node, text); // browsers keep the clipboard from plain HTTP on another host
      }
    }),
  );
}

function showToCopy(node, text) {
  const box = Object.assign(element("textarea.to-copy", text), { readOnly: true, ariaLabel: "Text to copy" });
  node.parentElement.querySelector(".to-copy")?.remove();
  node.parentElement.append(box);
  box.select();
  box.focus();
}

/** Buttons that copy each of `texts` and the link to their tab's question, and then any other controls. */
export function actions(texts = {}, ...others) {
  const address = (node) => new URL(node.closest("[role=tabpanel]").dataset.address, location.href).href;
  return element("div.actions", copiers({ ...texts, "Copy link": address }), others);
}
