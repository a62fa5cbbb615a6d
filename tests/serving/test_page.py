"""The page. Each scenario runs in Chromium and in Firefox, at the size of a desktop and of a small phone."""

import re
from contextlib import contextmanager
from itertools import pairwise

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.serving import browsers
from tests.serving.support import Server, free_port, serving
from tests.support import SYMINT

pytestmark = pytest.mark.slow
SIZES = {"desktop": (1100, 900), "phone": (375, 553)}
TOKEN = "grün-2026-à"  # the last byte of à counts as a blank in Latin-1
ANSWER, STEPS = ".answer annotation", ".steps annotation"


@pytest.fixture(scope="module")
def server():
    with serving("--no-ray") as server:
        yield server


@pytest.fixture(scope="module")
def locked_server(server):
    command = ["env", f"SYMINT_TOKEN={TOKEN}", *SYMINT, "serve", "--no-ray", "--port", port := free_port()]
    return Server(server.machine, command, port)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, server, tmp_path_factory):
    """Started after the server, and so on its network."""
    with getattr(browsers, request.param)(tmp_path_factory.mktemp("browser")) as browser:
        browser.load(server.url)
        yield browser


@pytest.fixture(params=SIZES)
def page(request, browser):
    """The page is emptied, and not loaded again, which would take longer than most scenarios."""
    for tool in ("check", "integrate"):
        browser.go(tool)
    browser.resize(*SIZES[request.param])
    browser.run("scrollTo(0, 0)")
    yield browser
    assert browser.faults() == []


def limits(low, high, row=""):
    return {f"from{row}": low, f"to{row}": high}


def shared_link(page):
    """Empties the form, and opens the link that the page copies."""
    address = page.copy("Copy link")
    tool = re.search(r"#(\w+)", address)[1]
    page.go(tool)
    page.run(f"location.href = {address!r}")


def is_on_screen(page, selector):
    return page.wait(
        f"(({{ top, bottom }}) => top >= 0 && bottom <= innerHeight)(find('{selector}').getBoundingClientRect())"
    )


@contextmanager
def patched(page, name, replacement):
    """In the replacement, `original` is what it replaces."""
    page.run(f"((original) => void ((window.{name} = {replacement}).original = original))({name}.bind(window))")
    try:
        yield
    finally:
        page.run(f"void (window.{name} = {name}.original)")


def test_an_antiderivative_is_shown_copied_and_shared(page):
    assert page.box(".primary")["top"] >= page.box("[name=to]")["bottom"]
    assert is_on_screen(page, ".primary")
    page.type("#integrand", "x^n+1/(x^2+1)")
    page.text(".reading annotation", r"\int \left(")
    page.press("\n")
    page.text(ANSWER, r"\arctan")
    assert is_on_screen(page, ".answer")
    page.text(".provisos annotation", r"n \ne -1")
    assert page.copy("Copy text").endswith(" + C, provided that n != -1")
    assert re.search(r"\+ C, \\quad n \\ne", page.copy("Copy LaTeX"))
    shared_link(page)
    page.text(".outcome", "by exact algebra")
    assert page.of(".plot path.antiderivative", "it.getBBox().width") > 100


def test_rows_of_limits(page):
    page.type("#integrand", "x y")
    page.click("Add an outer integral")
    for name, text in {"variable": "y", **limits("0", "x"), "variable2": "x", "from2": "0\n"}.items():
        page.type(f"[name={name}]", text)
    page.text("[role=alert]", "Give both limits of each integral")
    page.type("[name=to2]", "1\n")
    assert page.text(ANSWER) == r"\displaystyle \int_{0}^{1} \int_{0}^{x} x y \, dy \, dx = \frac{1}{8}"
    assert page.texts("legend") == ["Inner integral", "Outer integral"]
    assert page.box(".plot .region")["width"] > 100
    working = page.copy("Copy working").splitlines()
    assert (working[-1], len(working) > 6) == ("Integral(x*y, (y, 0, x), (x, 0, 1)) = 1/8", True)
    page.click("Check my own answer")
    page.type("#candidate", "1/8\n")
    assert page.text(".value") == "Correct"

    page.go("integrate", integrand="z", **limits("0", "1"), **limits("0", "2", 2), **limits("0", "3", 3))
    page.text(ANSWER, r"\, dx \, dy \, dz = 9")
    page.click("Remove the outer one")
    assert page.texts("legend") == ["Inner integral", "Outer integral"]


def test_a_region(page):
    page.choose("kind", "region")
    page.type("#integrand", "1")
    page.type("[name=over]", "x^2+y^2<4; y>0\n")
    assert re.search(r"\\iint.*y > 0.* = 2 \\pi", page.text(ANSWER))
    box = page.box(".plot .region")
    assert box["width"] / box["height"] == pytest.approx(2, rel=0.05)
    assert "over x**2 + y**2 < 4 and y > 0 = 2*pi" in page.copy("Copy working")
    page.click("Check my own answer")
    page.type("#candidate", "4pi\n")
    assert page.text(".value") == "Not correct"


def test_a_transform(page):
    page.choose("kind", "laplace")
    page.type("#integrand", "exp(2t)\n")
    page.text(ANSWER, r"\mathcal{L}\left\{e^{2 t}\right\}(s) = \frac{1}{s - 2}")
    assert re.fullmatch(r"\\displaystyle \S*\{[Rr]e\}.* > 2", page.text(".provisos annotation"))
    working = page.copy("Copy working as LaTeX")
    assert (working[:14], r"= \frac{1}{s - a}" in working) == (r"\begin{align*}", True)
    page.click("Check my own answer")
    page.type("#candidate", "1/(s-2)\n")
    assert page.text(".value") == "Correct"
    page.go("integrate", kind="laplace", integrand="u(t-1) - u(t-2)")
    page.click("Heaviside(t-1) - Heaviside(t-2)", ".suggestion a")
    page.text(".rule", "second shifting theorem")


def test_an_error_shows_a_form_that_works(page):
    page.go("integrate", integrand="sqt(x")
    assert page.text("[role=alert] mark") == "sqt"
    page.click("sqrt(x)", ".suggestion a")
    page.text(ANSWER, r"\int \sqrt{x}")
    page.go("integrate", integrand="x y", **limits("0, 0", "1, 2"))
    page.click("with y from 0 to x", ".example a")
    page.text(ANSWER, r"= \frac{1}{8}")
    page.go("integrate", integrand="a*t")
    page.click("Go to Variable")
    page.press("t\n")
    page.text(ANSWER, "t^{2}")


def test_markup_stays_text(page):
    markup = "x + <img src=x onerror=alert(1)>"
    page.go("integrate", integrand=markup)
    assert page.text("[role=alert] code") == markup
    page.go("check", integrand="x", candidate=markup)
    page.text(".outcome code", markup)
    assert page.run("document.querySelectorAll('main img').length") == 0


def test_a_principal_value_says_so_and_is_for_one_question(page):
    page.go("integrate", integrand="1/x", **limits("-1", "2"))
    page.text(".note", "The integral diverges")
    page.click("Go to principal value")
    page.press(" \n")
    page.text(ANSWER, r"\operatorname{PV} \int_{-1}^{2}")
    assert page.copy("Copy text") == "log(2) (Cauchy principal value)"
    assert page.copy("Copy LaTeX").startswith(r"\operatorname{PV} \int")
    assert not [each for each in page.texts(STEPS) if each.startswith(r"\displaystyle \int_{-1}^{2}")]
    page.type("#integrand", "1/x^3\n")
    assert "PV" not in page.text(ANSWER, "diverges")
    assert "principal" not in page.run("location.hash")


def test_the_plot_keeps_to_the_conditions_and_its_parameters_can_be_changed(page):
    page.go("integrate", integrand="exp(a x)", **limits("0", "oo"))
    assert page.text(".note") == "Drawn for a = \N{MINUS SIGN}1, where the integral is about 1."
    page.type("[data-parameter=a]", "-4\n")
    page.text(".note", "4, where the integral is about 0.25.")
    page.type("[data-parameter=a]", "2\n")
    page.text(".picture", "only if a < 0")
    assert page.texts(".plot") == []


def test_the_plot_shows_the_whole_peak(page):
    for integrand, ends in (("exp(-(x-10)^2)", ("-oo", "oo")), ("exp(-10x)", ("0", "1")), ("exp(-20x^2)", ("-5", "5"))):
        page.go("integrate", integrand=integrand, **limits(*ends))
        ticks = page.of(".plot", "[...it.querySelectorAll('[text-anchor=end]:not(.name)')].map((it) => it.textContent)")
        assert (ticks[0], ticks[-1]) == ("0", "1")


def test_fast_waves_are_a_band_and_negative_area_looks_so(page):
    page.go("integrate", integrand="sin(x)^2", **limits("0", "300pi"))
    page.text(".note", "too fast to be drawn")
    assert page.of(".plot path.integrand:not(.band)", "it.getAttribute('d')") == ""
    page.type("[data-end=start]", "0")
    page.type("[data-end=end]", "10\n")
    page.wait("!find('.plot .band')")

    page.go("integrate", integrand="x^2", **limits("1", "0"))
    page.text(".note", "from right to left")
    assert page.texts(".legend span")[1:] == ["area that counts as negative"]
    assert "hatching" in page.of(".plot .area", "getComputedStyle(it).fill")


def test_wrapped_fractions_keep_apart_and_a_cut_off_formula_says_so(page):
    page.go("integrate", integrand="1/(x^3+1) + x^7 e^(2x)")
    boxes = page.of(
        ".answer", "[...it.querySelectorAll('.katex-base')].map((each) => each.getBoundingClientRect().toJSON())"
    )
    gaps = [below["top"] - above["bottom"] for above, below in pairwise(boxes) if below["left"] < above["right"] - 1]
    assert min(gaps) >= 6
    is_phone = page.run("innerWidth") == SIZES["phone"][0]
    assert page.of(".answer .math", "it.tabIndex == 0 && it.parentElement.matches('.overflows')") == is_phone


def test_verdicts_and_hints_by_keyboard(page):
    page.of("[role=tab]", "it.focus()")
    for key in ("ArrowRight", "Tab", "Tab"):
        page.press(key=key)
    page.press("e^(3x)")
    page.type("#candidate", "3e^(3x)\n")
    assert "differentiated" in page.text(".hint")
    assert is_on_screen(page, ".hint")
    wrong = page.of(".value", "getComputedStyle(it).color", "Not correct")
    page.type("#candidate", "e^(3x)/3")
    assert page.texts(".outcome") == [""]
    page.press("\n")
    assert page.of(".value", "getComputedStyle(it).color", "Correct") != wrong

    page.go("check", integrand="2x", candidate="X^2 + C")
    assert re.search(r"\bX\b.*\bx\b", page.text(".hint"))
    page.go("check", integrand="x^2", candidate="1/3 + C", **limits("0", "1"))
    assert not re.search(r"candidate|1\.555", page.text(".verdict", "constant"))


def test_the_textbook_convention_is_the_default(page):
    page.go("check", integrand="x^2", candidate="0.333", **limits("0", "1"))
    assert (page.text(".value"), page.text(".badge")) == ("Correct", "rounded")
    page.choose("convention", "principal")
    page.click("Check", ".primary")
    assert page.text(".value") == "Not correct"


def test_assumptions_and_symbols_are_shown_as_they_are(page):
    page.go("integrate", integrand="abs(x) + i", assume="x>0; b>0")
    page.text(".warning", "The assumption b > 0 is about none of the symbols")
    assert page.texts(".provisos annotation") == [r"\displaystyle x > 0"]
    assert page.text("summary") == "Options: assume x>0; b>0"
    assert page.text(".outcome .warning", "imaginary").startswith("i was read")


def test_special_functions_and_elementary_are_explained(page):
    page.go("integrate", integrand="exp(x^2)")
    page.text(".glossary", "erfi is the imaginary error function")
    page.text(".outcome", "“Elementary” means")
    page.go("integrate", integrand="sin(x^2)")
    page.text(".glossary", "fresnels is the Fresnel sine integral")
    page.go("integrate", integrand="x^x")
    page.text(".outcome", "“Elementary” means")
    page.click("Give it limits")
    assert page.run("document.activeElement.name") == "from"


def test_derivations(page):
    page.go("integrate", integrand="x sin x", **limits("0", "pi"))
    page.text(".rule", "parts")
    page.text(STEPS, r"\right]_{0}^{\pi}")
    page.go("integrate", integrand="sqrt(9 - x^2)")
    assert page.of(".triangle .sqrt path", "getComputedStyle(it).fill") != "none"
    assert "opposite x" in page.of(".triangle", "it.getAttribute('aria-label')")
    assert page.box(".triangle .opposite")["left"] >= page.box(".triangle svg")["right"]
    assert page.texts(".steps .overflows") == []
    assert "hypotenuse 3" in page.copy("Copy working")


def test_the_models_card_names_its_set_and_can_be_retried(page):
    page.go("integrate", integrand="5 sin(3x)")
    page.box(".plot")
    with patched(page, "fetch", "() => Promise.reject(new TypeError())"):
        page.click("What each model proposes")
        page.text("details .error", "cannot be reached")
    page.click("Ask again")
    assert page.text(".model-set").startswith("general")
    rows = page.texts(".models li")
    assert len(rows) == 8
    assert {"refuted" in each for each in rows if "becomes the answer" in each} == {False}


def test_arithmetic(page):
    page.click("Arithmetic", "[role=tab]")
    page.type("#expression", "19.99*3\n")
    assert page.text(".value") == "59.97"
    page.go("calculate", expression="(21-6)*2+2/3+1/6")
    assert (page.text(".value"), page.texts("mark")[0], page.texts(".badge")[0]) == ("185/6", "(21-6)", "solver")
    page.text(".outcome", "Over a common denominator: 184/6 + 1/6")


def test_the_history_repeats_each_question(page):
    page.click("sec(x)^2")
    page.text(ANSWER, r"\tan")
    page.click("Arithmetic", "[role=tab]")
    assert page.run("location.hash").startswith("#calculate")
    page.run("history.back()")
    page.text(ANSWER, r"\tan")
    page.run("history.back()")
    page.wait("!find('.outcome').textContent && !find('#integrand').value")


def test_a_slow_plot_does_not_hold_back_the_answer(page):
    later = "new Promise((go) => (window.go = go)).then(() => original(url, init))"
    held = f"(url, init) => url.endsWith('plot') ? {later} : original(url, init)"
    with patched(page, "fetch", held):
        page.go("integrate", integrand="x^2")
        page.text(ANSWER)
    assert page.texts(".plot") == []
    page.run("window.go()")
    page.box(".plot")


def test_the_token_prompt_and_a_hung_server(page, server, locked_server):
    try:
        page.load(locked_server.url)
        page.run("sessionStorage.clear()")
        page.go("calculate", expression="6*7")
        page.click("Cancel")
        assert not re.search("header|Bearer", page.text("[role=alert]", "which is a password"))
        page.click("Enter the token")
        for label, token in (("needs its token", "guess"), ("is wrong", TOKEN)):
            page.text("label", label)
            page.type("#token", f"{token}\n")
        assert page.text(".value") == "42"
        assert "2026" not in page.run("location.href")

        locked_server.process.suspend()
        with patched(page, "setTimeout", "(action, delay) => original(action, delay / 100)"):
            page.type("#expression", "6*8\n")
            page.text("[role=alert]", "The server has stopped responding")
        locked_server.process.resume()
        page.click("Try again")
        assert (page.text(".value"), page.faults()) == ("48", [])
    finally:
        locked_server.process.resume()
        page.load(server.url)


def test_every_tab_is_accessible(page):
    """The phone's page is in dark colours."""
    page.use_dark_colours(page.run("innerWidth") == SIZES["phone"][0])
    page.inject(Axe().axe_script)
    for tool, fields, last in (
        ("integrate", {"integrand": "a exp(x^2)", **limits("1", "0"), "assume": "b > 0"}, ".plot"),
        ("check", {"integrand": "x y", "candidate": "1", **limits("0", "1"), **limits("0", "1", 2)}, ".verdict"),
        ("calculate", {"expression": "2 +* 3"}, "[role=alert]"),
    ):
        page.go(tool, **fields)
        page.box(last)
        # KaTeX's hundreds of spans have the colour of their parent, and are hidden from screen readers.
        audit = "axe.run({ exclude: ['.katex'] }, { resultTypes: ['violations'] })"
        page.run(f"void (window.found = null, {audit}.then((result) => (window.found = result)))")
        found = page.wait("window.found && [found.violations.map(({ id, nodes }) => [id, nodes[0].html])]")
        assert found == [[]]
    page.use_dark_colours(False)
