"""One way to drive the page in Chromium and in Firefox.

Playwright drives only its own build of Firefox, and Debian's answers to Marionette.
"""

import json
import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright

from tests.serving.support import free_port

PATIENCE = 60  # seconds

_SHOWN = "find('.outcome').innerText + faults"

# Runs in the page after each load. `find` looks in the open dialog, or else in the tab that is shown.
_HELPERS = """
window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => faults.push(`blocked: ${event.blockedURI}`));
window.alert = (text) => faults.push(`alert: ${text}`);
const write = navigator.clipboard.writeText.bind(navigator.clipboard);
navigator.clipboard.writeText = async (text) => { await write(text); window.copied = text; };
window.findAll = (selector) => {
  const scope = document.querySelector("dialog[open]") ?? document.querySelector("[role=tabpanel]:not([hidden])");
  return [...(selector.includes("role=tab]") ? document : scope).querySelectorAll(selector)];
};
window.until = async (test, patience) => {
  const deadline = performance.now() + patience;
  while (!test() && performance.now() < deadline) await new Promise((resume) => setTimeout(resume, 20));
  return test();
};
window.find = (selector, text = "") =>
  findAll(selector).find((each) => each.textContent.includes(text) && !each.closest("[hidden]"));
"""


class Page:
    """A browser supplies `run`, `inject`, `press`, `resize`, `use_dark_colours`, `_load` and `_click`."""

    def load(self, url):
        self._load("about:blank")  # otherwise a change after the `#` would load nothing
        self._load(url)
        self.inject(_HELPERS)

    def go(self, tool, **fields):
        """Follows a link within the page, and waits until the page has taken it up."""
        address = json.dumps(f"#{tool}?{urlencode(fields)}")
        self.run(f"(history.pushState(null, '', {address}), dispatchEvent(new Event('hashchange')))")

    def wait(self, expression):
        """Returns the expression's first true value. The page does the waiting, which saves many round trips."""
        value = self.run(f"until(() => ({expression}), {PATIENCE * 1000})")
        assert value, f"waited in vain for {expression}, and saw: {self.run(_SHOWN)}"
        return value

    def text(self, selector, holding=""):
        """Waits for an element that holds this text, and returns all of its text."""
        return self.wait(f"{_find(selector, holding)}?.textContent")

    def texts(self, selector):
        return self.run(f"findAll({json.dumps(selector)}).map((each) => each.textContent)")

    def of(self, selector, expression, holding=""):
        """Waits for an element, and returns an expression in which it is `it`."""
        found = f"until(() => {_find(selector, holding)}, {PATIENCE * 1000})"
        values = self.run(f"{found}.then((it) => it && [({expression}) ?? null])")
        assert values, f"waited in vain for {selector} with {holding!r}, and saw: {self.run(_SHOWN)}"
        return values[0]

    def box(self, selector, holding=""):
        return self.of(selector, "it.getBoundingClientRect().toJSON()", holding)

    def click(self, text, selector="button, a, summary"):
        self.of(selector, "it.scrollIntoView({ block: 'center' })", text)
        self._click(_find(selector, text))

    def type(self, selector, text):
        """Types in place of what a field holds. A newline is the Enter key."""
        self.of(selector, "(it.focus(), it.select())")
        self.press(text)

    def choose(self, name, value):
        change = "it.dispatchEvent(new Event('input', { bubbles: true }))"
        self.of(f"[name={name}]", f"(it.value = {json.dumps(value)}, {change})")

    def copy(self, label):
        self.run("window.copied = null")
        self.click(label)
        return self.wait("window.copied")

    def faults(self):
        """Returns the script errors, the requests to other hosts, and whether the page has grown too wide."""
        outside = "performance.getEntriesByType('resource').filter(({ name }) => !name.startsWith(location.origin))"
        wide = "document.documentElement.scrollWidth > innerWidth ? ['too wide'] : []"
        return self.run(f"[...faults.splice(0), ...{outside}.map(({{ name }}) => name), ...({wide})]")


def _find(selector, text):
    return f"find({json.dumps(selector)}, {json.dumps(text)})"


class Chromium(Page):
    def __init__(self, page):
        self.page = page

    def run(self, expression):
        return self.page.evaluate(f"() => ({expression})")

    def _load(self, url):
        self.page.goto(url)

    def _click(self, expression):
        self.page.evaluate_handle(expression).as_element().click()

    def press(self, text="", key=None):
        self.page.keyboard.press(key) if key else self.page.keyboard.type(text)

    def inject(self, script):
        self.page.evaluate(f"() => {{ {script} }}")

    def use_dark_colours(self, is_dark):
        self.page.emulate_media(color_scheme="dark" if is_dark else "light")

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})


class Firefox(Page):
    def __init__(self, marionette):
        self.marionette = marionette

    def run(self, expression):
        return self.marionette.execute_script(f"return ({expression})", sandbox=None)

    def _load(self, url):
        self.marionette.navigate(url)

    def _click(self, expression):
        self.run(expression).click()

    def press(self, text="", key=None):
        keys = self.marionette.actions.sequence("key", "keyboard")
        keys.send_keys({"Tab": "\ue004", "ArrowRight": "\ue014"}.get(key) or text.replace("\n", "\ue007")).perform()

    def inject(self, script):
        self.marionette.execute_script(script, sandbox=None)

    def use_dark_colours(self, is_dark):
        self.marionette.set_pref("layout.css.prefers-color-scheme.content-override", int(not is_dark))

    def resize(self, width, height):
        """A window is at least 500 pixels wide, so the page's own frame within it is given the size."""
        style = json.dumps({"width": f"{width}px", "height": f"{height}px", "minHeight": f"{height}px"})
        with self.marionette.using_context("chrome"):
            self.marionette.execute_script(f"Object.assign(gBrowser.selectedBrowser.style, {style})")
        self.wait(f"innerWidth == {width} && innerHeight == {height}")


@contextmanager
def chromium(_folder):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield Chromium(browser.new_context(permissions=["clipboard-write"], reduced_motion="reduce").new_page())


@contextmanager
def firefox(folder):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("Firefox is not installed")
    driver = pytest.importorskip("marionette_driver.marionette")  # it needs a module that Python 3.13 lacks
    options = {"port": free_port(), "headless": True, "workspace": str(folder), "gecko_log": str(folder / "log")}
    options["prefs"] = {"ui.prefersReducedMotion": 1}
    marionette = driver.Marionette(bin=program, app_args=["-remote-allow-system-access"], **options)
    try:
        marionette.start_session()
        marionette.timeout.script = 2 * PATIENCE
        marionette.set_window_rect(width=1300, height=1100)
        yield Firefox(marionette)
    finally:
        marionette.cleanup()
