// Ties tabs, forms and the address together. The address after `#` holds the whole question, so a link repeats it,
// and no server's log sees it.

import { calculate } from "./calculate.js";
import { check } from "./check.js";
import { integrate } from "./integrate.js";
import { card, element, marked, math, remarks, sentence } from "./parts.js";
import { call, limitsOf } from "./server.js";

const TOOLS = { integrate, check, calculate };
const TYPING_PAUSE = 200; // milliseconds

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));
const fieldsOf = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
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
}

async function answer(panel) {
  const [form, outcome] = [panel.querySelector("form"), panel.querySelector(".outcome")];
  const [fields, signal] = [fieldsOf(form), supersede(outcome)];
  outcome.setAttribute("aria-busy", true);
  const cards = await TOOLS[panel.id](fields, signal).catch((error) => [failure(error, fields)]);
  if (signal.aborted) return;
  outcome.replaceChildren(...cards.filter(Boolean));
  outcome.setAttribute("aria-busy", false);
}

function failure({ message, column }, { integrand, candidate, expression, from, to }) {
  const parts = { candidate, lower: from, upper: to };
  const text = parts[message.match(/^in the (\w+)/)?.[1]] ?? integrand ?? expression;
  const node = card("Not answered", element("p.error", sentence(message)), Boolean(column) && element("p", marked(text, column - 1, column)));
  node.setAttribute("role", "alert");
  return node;
}

/** Typesets each formula of a form as the server reads it. */
function preview(form) {
  for (const place of form.querySelectorAll(".reading")) {
    const { [place.dataset.reads]: expression, variable = null, symbols, functions, from, to } = fieldsOf(form);
    const signal = supersede(place);
    setTimeout(async () => {
      let shown = [];
      try {
        if (expression && !signal.aborted) {
          // An answer's own symbols need not settle the variable.
          const question = { expression, variable: variable ?? (place.dataset.as ? null : "x"), symbols, functions };
          const limits = place.dataset.as && to && from ? limitsOf({ from, to }) : null;
          const reading = await call("read", { ...question, limits }, { signal, quiet: true });
          shown = [math(place.dataset.as ? reading.integral_latex : reading.latex, reading.expression), ...remarks(reading)];
        }
      } catch (error) {
        if (error.column) shown = [element("p", sentence(error.message))];
      }
      if (!signal.aborted) place.replaceChildren(...shown.filter(Boolean));
    }, TYPING_PAUSE);
  }
}

function followAddress() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const tab = tabs.find((each) => panelOf(each).id === name) ?? tabs[0];
  const [form, fields] = [panelOf(tab).querySelector("form"), new URLSearchParams(query)];
  select(tab);
  if (!query) return;
  for (const input of form.querySelectorAll("input")) {
    if (input.type === "checkbox") input.checked = fields.has(input.name);
    else input.value = fields.get(input.name) ?? "";
  }
  const hasOptions = ["variable", "assume", "symbols", "functions", "principal"].some((option) => fields.has(option));
  if (hasOptions) form.querySelector("details")?.setAttribute("open", "");
  preview(form);
  if (form.checkValidity()) answer(panelOf(tab));
}

tabs.forEach((tab, index) => {
  const form = panelOf(tab).querySelector("form");
  tab.addEventListener("click", () => select(tab));
  tab.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    select(tabs.at(next));
    tabs.at(next).focus();
  });
  form.addEventListener("input", () => preview(form));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const address = `#${panelOf(tab).id}?${new URLSearchParams(fieldsOf(form))}`;
    if (address !== location.hash) history.pushState(null, "", address);
    answer(panelOf(tab));
  });
});
addEventListener("hashchange", followAddress);
followAddress();
