// Ties tabs, forms and the address together. The address after `#` holds the whole question, so a link repeats it,
// and no server's log sees it.

import { calculate } from "./calculate.js";
import { check } from "./check.js";
import { failure } from "./failures.js";
import { addressOf, arrange, assemble, fieldsOf, fill, questionOf, readingOf } from "./form.js";
import { fitFormulas, math } from "./formulas.js";
import { integrate } from "./integrate.js";
import { button, element } from "./parts.js";
import { call } from "./server.js";
import { explained, remarks } from "./words.js";

const TOOLS = { integrate, check, calculate };
// In milliseconds.
const TYPING_PAUSE = 200;
const SLOW = 3_000;

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));
const pending = new Map();

/** A signal for new work on `place`. It cancels the work before, whose late answer would overwrite this one's. */
function supersede(place) {
  pending.get(place)?.abort();
  return pending.set(place, new AbortController()).get(place).signal;
}

function select(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
  fitFormulas(panelOf(chosen));
}

async function answer(panel) {
  const [form, outcome] = [panel.querySelector("form"), panel.querySelector(".outcome")];
  const [fields, signal] = [fieldsOf(form), supersede(outcome)];
  form.toggleAttribute("data-principal-was-used", Boolean(fields.principal));
  outcome.querySelector(".waiting")?.remove();
  outcome.setAttribute("aria-busy", true);
  const waiting = element("p.waiting", "Still working… ", button("Stop", () => clear(panel)));
  const slow = setTimeout(() => signal.aborted || show(outcome, [waiting]), SLOW);
  const explain = async (error) => [await failure(panel.id, error, fields, signal, () => answer(panel))];
  const cards = await TOOLS[panel.id](fields, signal).catch(explain);
  clearTimeout(slow);
  if (signal.aborted) return;
  outcome.setAttribute("aria-busy", false);
  if (matchMedia("(pointer: coarse)").matches && form.contains(document.activeElement)) {
    document.activeElement.blur(); // the keyboard would cover the answer
  }
  show(outcome, cards);
}

/** Puts cards in their place, and scrolls no further than is needed to show the first. */
async function show(outcome, cards) {
  outcome.replaceChildren(...cards.filter(Boolean));
  fitFormulas(outcome);
  const first = outcome.firstElementChild;
  first.scrollIntoView({ block: "nearest" });
  await document.fonts.ready;
  first.scrollIntoView({ block: "nearest" });
}

/** Typesets each formula of a form as the server reads it. */
function preview(form, pause) {
  for (const place of form.querySelectorAll(".reading")) {
    const signal = supersede(place);
    setTimeout(async () => {
      const read = place.dataset.reads === "integrand" ? readQuestion : readAnswer;
      const shown = signal.aborted ? [] : await read(fieldsOf(form), { signal, quiet: true });
      if (signal.aborted) return;
      const height = place.offsetHeight;
      place.replaceChildren(...shown);
      fitFormulas(place);
      // A reading that comes after its answer must not push that off the screen.
      if (pause === 0 && place.offsetHeight > height) form.nextElementSibling.firstElementChild?.scrollIntoView({ block: "nearest" });
    }, pause);
  }
}

async function readQuestion(fields, options) {
  if (!fields.integrand) return [];
  try {
    const reading = await call("read", readingOf(fields.integrand, { ...questionOf(fields, { isDraft: true }), assume: null }), options);
    return [math(reading.integral_latex, reading.integral), ...remarks(reading)];
  } catch (error) {
    return error.column ? [element("p", explained(error)[0])] : [];
  }
}

/** An answer may also be a decimal, a sentence, a chain of equations or "diverges". Those are left for the check to read. */
async function readAnswer({ candidate = "", symbols, functions }, options) {
  const expression = candidate.replace(/^[^=<>!]*=(?!=)/, ""); // it may begin F(x) =
  if (!expression.trim() || /diverg|dne|exist|answer|[=≈~]|^[-\d.\s]*$/i.test(expression)) return [];
  const reading = await call("read", readingOf(expression, { variable: "x", symbols, functions }), options).catch(() => null);
  return reading ? [math(reading.latex, reading.expression)] : [];
}

function clear(panel) {
  const outcome = panel.querySelector(".outcome");
  supersede(outcome);
  outcome.replaceChildren();
  outcome.setAttribute("aria-busy", false);
}

function goTo(address) {
  if (address !== location.hash) history.pushState(null, "", address);
}

function followAddress() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const tab = tabs.find((each) => panelOf(each).id === name) ?? tabs[0];
  const panel = panelOf(tab);
  const form = panel.querySelector("form");
  select(tab);
  fill(form, Object.fromEntries(new URLSearchParams(query)));
  arrange(form);
  preview(form, 0);
  panel.dataset.address = `#${panel.id}${query && `?${query}`}`;
  clear(panel);
  if (form.checkValidity()) answer(panel);
}

function open(tab) {
  select(tab);
  goTo(panelOf(tab).dataset.address ?? `#${panelOf(tab).id}`);
}

tabs.forEach((tab, index) => {
  const panel = panelOf(tab);
  const form = panel.querySelector("form");
  assemble(form);
  arrange(form);
  tab.addEventListener("click", () => open(tab));
  tab.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    open(tabs.at(next));
    tabs.at(next).focus();
  });
  form.addEventListener("input", ({ target }) => {
    // A principal value is asked for one integral. Left on, it would hide that the next one diverges.
    if (form.hasAttribute("data-principal-was-used") && /^(integrand|kind|over|from|to|principal)\d?$/.test(target.name)) {
      form.removeAttribute("data-principal-was-used");
      form.elements.principal.checked = false;
    }
    arrange(form);
    preview(form, TYPING_PAUSE);
    if (panel.id !== "integrate") clear(panel); // a verdict or a value does not show all of the question that it answers
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    goTo((panel.dataset.address = addressOf(panel.id, fieldsOf(form))));
    preview(form, 0);
    answer(panel);
  });
});
// A link to the present address would otherwise do nothing.
addEventListener("click", ({ target }) => target.closest?.("main a")?.hash === location.hash && followAddress());
addEventListener("hashchange", followAddress);
followAddress();
