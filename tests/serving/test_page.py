"""The page, in Chromium."""

import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.serving.support import EASY, Server, free_port, serving
from tests.support import SYMINT, wait_until

pytestmark = pytest.mark.slow
DESKTOP, PHONE = {"width": 1100, "height": 900}, {"width": 360, "height": 740}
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
    outcome(page).locator(".plot").wait_for()
    assert [path.get_attribute("d").count("L") for path in outcome(page).locator(".plot path").all()] == [400, 400]
    assert (copied(page, "Copy text"), copied(page, "Copy LaTeX")[:6]) == ("x*sin(x) + C", r"x \sin")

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
    expect(outcome(page).locator(".provisos annotation")).to_contain_text(r"n \ne")
    assert copied(page, "Copy text").endswith(" + C, provided that n != -1")
    assert re.search(r"\+ C, \\quad n \\ne", copied(page, "Copy LaTeX"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_checking_an_answer_by_keyboard_alone(page):
    for key in ("Tab", "ArrowRight", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("sec(x)^2")
    page.locator("#check .reading .katex").wait_for()
    page.keyboard.press("Tab")
    page.keyboard.type("tan(x) + C\n")
    expect(outcome(page).locator(".value")).to_have_text("Correct")
    page.keyboard.type(" + x")
    expect(outcome(page)).to_be_empty()
    page.keyboard.press("Enter")
    expect(outcome(page)).to_contain_text("One term is wrong: x should not be there.")


def test_arithmetic(page):
    page.get_by_role("tab", name="Arithmetic").click()
    page.get_by_label("Expression").fill("((21-6)*2)/4")
    page.get_by_role("button", name="Calculate").click()
    expect(outcome(page).locator(".value")).to_have_text("15/2")
    expect(outcome(page).locator("mark")).to_have_text(["(21-6)", "(15*2)", "30/4"])
    expect(outcome(page).locator(".badge")).to_have_text(["solver", "solver", "exact"])
    page.get_by_label("Unchecked").check()
    page.get_by_role("button", name="Calculate").click()
    expect(page.get_by_role("alert")).to_contain_text("turn unchecked off")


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
    outcome(page).locator(".plot").wait_for()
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


def ask(page, integrand):
    page.locator("#integrand").fill(integrand)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_pages_own_request_shows_a_derivation(page, size):
    page.set_viewport_size(size)
    ask(page, "1/(x^3+1)")
    expect(outcome(page).locator(".rule").nth(1)).to_have_text("partial fractions")
    expect(outcome(page).locator(".working annotation").nth(1)).to_contain_text(r"\frac{A}{x + 1}")
    expect(outcome(page).locator(".answer annotation")).to_contain_text(r"\ln\left|x + 1\right|")
    widths = [each.bounding_box()["width"] for each in outcome(page).locator(".steps li > .formula-box").all()]
    assert min(widths) > 0.45 * size["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_the_models_are_asked_when_their_card_is_opened(page):
    asked = []
    page.on("request", lambda request: request.url.endswith("/integrate") and asked.append(request.post_data_json))
    ask(page, "5 sin(3x)")
    expect(outcome(page)).to_contain_text("by exact algebra")
    assert [each.get("strategy") for each in asked] == [None]
    page.get_by_text("What each model proposes").click()
    expect(outcome(page).locator(".models li")).to_have_count(8)
    expect(outcome(page).locator(".models")).to_contain_text("With its coefficients solved for by algebra")
    expect(outcome(page).locator(".models .proved")).to_have_count(0)


def test_a_formula_that_is_cut_off_says_so(page):
    page.set_viewport_size(PHONE)
    ask(page, "x^5 e^(2x)")
    expect(outcome(page).locator(".answer .overflows .math")).to_have_attribute("tabindex", "0")
    page.set_viewport_size(DESKTOP)
    expect(outcome(page).locator(".answer .overflows")).to_have_count(0)


def test_assumptions_and_options_stay_in_sight(page, server):
    page.goto(f"{server.url}/#integrate?integrand=abs(x)&assume=x>0&method=parts")
    expect(outcome(page).locator(".provisos annotation")).to_contain_text("x > 0")
    page.locator("#integrate form summary").click()
    expect(page.locator("#integrate form summary")).to_have_text("Options: assume x>0; method parts")


def test_a_message_leads_to_the_field_that_mends_it(page):
    ask(page, "a*t")
    page.get_by_role("button", name="Go to Variable").click()
    page.keyboard.type("t\n")
    expect(outcome(page).locator(".answer annotation")).to_contain_text("t^{2}")
    ask(page, "E*t")
    expect(outcome(page)).to_contain_text("name it in Symbols, under Options")


def test_the_address_follows_the_tab_and_the_history(page):
    page.get_by_role("link", name="sec(x)^2").click()
    expect(outcome(page).locator(".answer")).to_be_visible()
    question = page.url
    page.locator("#integrand").fill("x")
    page.get_by_role("link", name="sec(x)^2").click()
    expect(page.locator("#integrand")).to_have_value("sec(x)^2")
    page.get_by_role("tab", name="Arithmetic").click()
    assert page.url.endswith("#calculate")
    page.get_by_label("Expression").fill("2(3+4)")
    page.keyboard.press("Enter")
    expect(outcome(page).locator(".value")).to_have_text("14")
    page.get_by_role("tab", name="Integrate").click()
    assert page.url == question == copied(page, "Copy link")
    for _ in range(4):
        page.go_back()
    expect(page.locator("#integrand")).to_have_value("")
    expect(outcome(page)).to_be_empty()


def test_a_slow_plot_does_not_hold_back_the_answer(page):
    held = []
    page.route("**/v1/plot", lambda route: held.append(route))
    ask(page, "x^2")
    expect(outcome(page)).to_contain_text("by exact algebra")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(outcome(page).locator(".plot")).to_be_visible()


def test_fractions_show_their_common_denominator(page, server):
    page.goto(f"{server.url}/#calculate?expression=2/3%2B1/6")
    expect(outcome(page).locator("mark")).to_have_text(["2/3+1/6"])
    expect(outcome(page)).to_contain_text("Over a common denominator: 4/6 + 1/6")


@pytest.mark.parametrize(("size", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop", "phone"])
def test_every_tab_is_accessible(browser, server, size, scheme):
    # axe is put into the page as a script, which the page's own policy forbids.
    with browser.new_page(viewport=size, color_scheme=scheme, bypass_csp=True) as page:
        for address in (
            "integrate?integrand=x%5E5*e%5E(2x)%2BE*x%5En",
            "check?integrand=x+cos(x)&candidate=F(x)%3Dx+sin(x)-cos(x)",
            "calculate?expression=2/3%2B1/6",
        ):
            page.goto(f"{server.url}/#{address}")
            expect(outcome(page).get_by_role("button", name="Copy link")).to_be_visible()
            found = Axe().run(page)
            assert found.violations_count == 0, found.generate_report()


@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="Firefox is not installed")
def test_every_tab_in_firefox(server, tmp_path):
    """Playwright drives only its own build of Firefox. Debian's answers to Marionette."""
    options = {"port": free_port(), "headless": True, "workspace": str(tmp_path), "gecko_log": str(tmp_path / "log")}
    marionette = pytest.importorskip("marionette_driver.marionette")  # it needs a module that Python 3.13 lacks
    firefox = marionette.Marionette(bin=shutil.which("firefox-esr"), **options)

    def shown(selector):
        found = f"document.querySelector('[role=tabpanel]:not([hidden]) .outcome {selector}')"
        return firefox.execute_script(f"return {found}?.textContent ?? ''")

    try:
        firefox.start_session()
        for size in (DESKTOP, PHONE):
            firefox.set_window_rect(**size)
            for address, selector, text in (
                ("integrate?integrand=1%2F(x%5E3%2B1)", ".working .katex annotation", "x^{3} + 1 = "),
                ("check?integrand=sin(x)&candidate=cos(x)", ".hint", "Its sign is wrong"),
                ("calculate?expression=2/3%2B1/6", "mark", "2/3+1/6"),
            ):
                firefox.navigate(f"{server.url}/#{address}")
                wait_until(lambda selector=selector, text=text: text in shown(selector))
                assert firefox.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    finally:
        firefox.cleanup()
