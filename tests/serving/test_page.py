"""The page, in Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.serving.support import EASY, Server, free_port, serving
from tests.support import SYMINT

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server():
    with serving("--no-ray") as server:
        yield server


@pytest.fixture(scope="module")
def browser(server):
    """Started after the server, and so on its network."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, server):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page.goto(server.url)
        yield page
        assert faults == []


def outcome(page):
    return page.locator("[role=tabpanel]:not([hidden]) .outcome")


def copied(page, label):
    page.get_by_role("button", name=label).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    expect(page.get_by_role("button", name=label)).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_integrating(page):
    page.locator("#integrand").fill(EASY)
    expect(page.locator("#integrate .reading annotation")).to_contain_text(r"\int \left(x \cos")
    page.keyboard.press("Enter")
    expect(outcome(page).locator(".answer annotation")).to_contain_text(r"= x \sin")
    expect(outcome(page)).to_contain_text("by exact algebra")
    expect(outcome(page).locator(".models li")).to_have_count(8)
    assert [path.get_attribute("d").count("L") for path in outcome(page).locator(".plot path").all()] == [400, 400]
    assert (copied(page, "Copy text"), copied(page, "Copy LaTeX")[:6]) == ("x*sin(x)", r"x \sin")

    other = page.context.new_page()
    other.goto(copied(page, "Copy link"))
    expect(outcome(other).locator(".answer annotation")).to_contain_text(r"= x \sin")


def test_symbols_and_functions(page, server):
    page.goto(f"{server.url}/#integrate?integrand=e+f'(x)&symbols=e&functions=f")
    expect(outcome(page).locator(".answer annotation")).to_contain_text(r"= e f\left(x\right)")
    expect(page.locator("#integrate input[name=symbols]")).to_be_visible()


def test_conditions_and_a_long_answer_fit_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.locator("#integrand").fill("x^n + x^5*exp(x) + 1/(x^2 + 1)")
    page.get_by_role("button", name="Integrate").click()
    expect(outcome(page)).to_contain_text("Provided that n != -1")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_checking_an_answer_by_keyboard_alone(page):
    for key in ("Tab", "ArrowRight", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("sec(x)^2")
    page.locator("#check .reading .katex").wait_for()
    page.keyboard.press("Tab")
    page.keyboard.type("tan(x) + C\n")
    expect(outcome(page).locator(".value")).to_have_text("Correct")
    page.keyboard.type(" + x\n")
    expect(outcome(page)).to_contain_text(re.compile("It fails at .*x = "))


def test_arithmetic(page):
    page.get_by_role("tab", name="Arithmetic").click()
    page.get_by_label("Expression").fill("((21-6)*2)/4")
    page.get_by_role("button", name="Calculate").click()
    expect(outcome(page).locator(".value")).to_have_text("15/2")
    expect(outcome(page).locator("mark")).to_have_text(["(21-6)", "(15*2)", "30/4"])
    expect(outcome(page).locator(".badge")).to_have_text(["solver", "solver", "exact"])
    page.get_by_label("Unchecked").check()
    page.get_by_role("button", name="Calculate").click()
    expect(page.get_by_role("alert")).to_contain_text("paper's grammar")


def test_an_error_points_at_its_place(page):
    page.locator("#integrand").fill("sin(x) + * 2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Unexpected '*'")
    expect(page.get_by_role("alert").locator("mark")).to_have_text("*")


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", "x + <img src=x onerror=alert(1)>"])
def test_markup_stays_text(page, text):
    page.locator("#integrand").fill(text)
    page.keyboard.press("Enter")
    for _ in ("as typed", "from the link"):
        expect(page.get_by_role("alert").locator("code")).to_have_text(text)
        assert page.locator("main script, main img").count() == 0
        page.reload()


def test_it_asks_for_a_token_and_keeps_it_out_of_the_link(browser, server):
    port, machine = free_port(), server.machine
    server = Server(machine, ["env", "SYMINT_TOKEN=s3cret", *SYMINT, "serve", "--no-ray", "--port", port], port)
    with browser.new_page() as page:
        page.goto(f"{server.url}/#calculate?expression=6*7")
        for label, token in (("needs its token", "guess"), ("is wrong", "s3cret")):
            page.get_by_role("textbox", name=label).fill(token)
            page.keyboard.press("Enter")
        expect(outcome(page).locator(".value")).to_have_text("42")
        assert "s3cret" not in page.url


def test_limits(page):
    page.locator("#integrand").fill("x^2")
    page.locator("#integrate input[name=from]").fill("0")
    page.locator("#integrate input[name=to]").fill("1")
    expect(page.locator("#integrate .reading annotation")).to_contain_text(r"\int_{0}^{1}")
    page.keyboard.press("Enter")
    expect(outcome(page).locator(".answer annotation")).to_contain_text(r"= \frac{1}{3}")
    expect(outcome(page).locator(".decimal")).to_have_text("≈ 0.333333333333333")
    assert outcome(page).locator(".plot path.area").bounding_box()["width"] > 100
    assert copied(page, "Copy text") == "1/3"

    page.locator("#integrand").fill("1/(x - 1/2)")
    page.keyboard.press("Enter")
    expect(outcome(page)).to_contain_text("diverges at x = 1/2")


def test_no_elementary_antiderivative_leads_to_limits(page):
    page.locator("#integrand").fill("x^x")
    page.keyboard.press("Enter")
    expect(outcome(page)).to_contain_text("x**x has no elementary antiderivative.")
    page.get_by_role("button", name="Give it limits").click()
    page.keyboard.type("0")
    page.locator("#integrate [name=to]").fill("1")
    page.keyboard.press("Enter")
    expect(outcome(page)).to_contain_text("0.783430510712134")
