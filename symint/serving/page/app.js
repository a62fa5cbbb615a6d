// Ties tabs, forms and the address together. The address after `#` holds the whole question, so a link repeats it,
// and no server's log sees it.

import { calculate } from "./calculate.js";
import { check } from "./check.js";
import { integrate } from "./integrate.js";
import { card, element, explained, marked, math, remarks, sentence } from "./parts.js";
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

function failure({ code, message, column }, { integrand, candidate, expression, from, to }) {
  const parts = { candidate, lower: from, upper: to };
  const text = parts[message.match(/^in the (\w+)/)?.[1]] ?? integrand ?? expression;
  const node = card("Not answered", element("p.error", explained({ code, message })), Boolean(column) && element("p", marked(text, column - 1, column)));
  node.setAttribute("role", "alert");
  return node;
}

/** Typesets each formula of a form as the server reads it. */
function preview(form) {
  for (const place of form.querySelectorAll(".reading")) {
    const { [place.dataset.reads]: typed, variable = null, symbols, functions, from, to } = fieldsOf(form);
    const expression = place.dataset.as ? typed : typed?.replace(/^[^=<>!]*=(?!=)/, ""); // an answer may begin F(x) =
    const signal = supersede(place);
    setTimeout(async () => {
      let shown = [];
      try {
        if (expression && !signal.aborted) {
          // An answer's own symbols need not settle the variable.
          const question = { expression, variable: variable ?? (place.dataset.as ? null : "x"), symbols, functions, notation: "textbook" };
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

function clear(panel) {
  const outcome = panel.querySelector(".outcome");
  supersede(outcome);
  outcome.replaceChildren();
  outcome.setAttribute("aria-busy", false);
}

/** Options act while their panel is closed, so its heading lists those that are set. */
function listOptions(form) {
  const chosen = [...form.querySelectorAll("details :is(input, select)")].filter((input) => fieldsOf(form)[input.name]);
  const texts = chosen.map((input) => (input.type === "checkbox" ? "principal value" : `${input.name} ${input.value}`));
  form.querySelector("summary span")?.replaceChildren(texts.length > 0 ? `: ${texts.join("; ")}` : "");
}

function changed(form) {
  listOptions(form);
  preview(form);
}

function goTo(address) {
  if (address !== location.hash) history.pushState(null, "", address);
}

function followAddress() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const tab = tabs.find((each) => panelOf(each).id === name) ?? tabs[0];
  const [panel, fields] = [panelOf(tab), new URLSearchParams(query)];
  const form = panel.querySelector("form");
  select(tab);
  for (const input of form.querySelectorAll("input, select")) {
    if (input.type === "checkbox") input.checked = fields.has(input.name);
    else input.value = fields.get(input.name) ?? "";
  }
  const options = form.querySelector("details");
  if (options && [...options.querySelectorAll("[name]")].some((input) => fields.has(input.name))) options.open = true;
  changed(form);
  panel.dataset.address = `#${panel.id}${query && `?${query}`}`;
  if (form.checkValidity()) answer(panel);
  else clear(panel);
}

function open(tab) {
  select(tab);
  goTo(panelOf(tab).dataset.address ?? `#${panelOf(tab).id}`);
}

tabs.forEach((tab, index) => {
  const panel = panelOf(tab);
  const form = panel.querySelector("form");
  tab.addEventListener("click", () => open(tab));
  tab.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    open(tabs.at(next));
    tabs.at(next).focus();
  });
  form.addEventListener("input", () => {
    changed(form);
    if (panel.id !== "integrate") clear(panel); // a verdict or a value does not show the question that it answers
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    goTo((panel.dataset.address = `#${panel.id}?${new URLSearchParams(fieldsOf(form))}`));
    answer(panel);
  });
});
// A link to the present address would otherwise do nothing.
for (const example of document.querySelectorAll(".examples a")) {
  example.addEventListener("click", () => example.hash === location.hash && followAddress());
}
addEventListener("hashchange", followAddress);
followAddress();
