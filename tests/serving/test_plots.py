"""What a plot shows, over real HTTP."""

import math
from itertools import pairwise

import pytest

from tests.serving.support import serving


@pytest.fixture(scope="module")
def server():
    with serving("--no-ray") as server:
        yield server


def plot(server, integrand, *ends, **body):
    response = server.post("plot", integrand=integrand, limits=[["x", *ends]] if ends else None, timeout=30, **body)
    assert response.status_code == 200, response.text
    return response.json()


def window(drawn):
    return drawn["points"][0], drawn["points"][-1]


def strokes(drawn):
    return drawn["outlines"]["integrand"]["strokes"]


def shaded_area(drawn):
    (low, high), pairs = drawn["area"], (pair for line in strokes(drawn) for pair in pairwise(line))
    area = sum((b - a) * (f + g) / 2 for (a, f), (b, g) in pairs if low <= a and b <= high)
    return -area if drawn["reversed"] else area


@pytest.mark.parametrize(
    ("integrand", "ends", "value", "peak"),
    [
        ("exp(-(x-10)^2)", ("-oo", "oo"), math.sqrt(math.pi), 1),
        ("exp(-(x-1000)^2)", (0, "oo"), math.sqrt(math.pi), 1),
        ("exp(-x^2) + exp(-(x-50)^2)/10", ("-oo", "oo"), 1.1 * math.sqrt(math.pi), 1),
        ("exp(-10x)", (0, 1), 0.1, 1),
        ("exp(-10^9 x)", (0, "oo"), 1e-9, 1),
        ("exp(-20x^2)", (-5, 5), math.sqrt(math.pi / 20), 1),
        ("10^5 exp(-10^10 (x - 0.3137)^2) + 1", (0, 1), 1 + math.sqrt(math.pi), 100_001),
        ("x^100 exp(-x)", (0, "oo"), math.factorial(100), 100**100 / math.e**100),
        ("x^2", (2, -1), -3, 4),
        ("floor(x)", (0, 4.5), 8, 4),
        ("sin(x)", (0, "21pi"), 2, 1),
    ],
)
def test_the_shaded_area_is_the_integral_and_the_peak_fills_the_frame(server, integrand, ends, value, peak):
    drawn = plot(server, integrand, *ends)
    assert shaded_area(drawn) == pytest.approx(value, rel=0.03)
    assert peak <= drawn["range"][1] <= 1.15 * peak


@pytest.mark.parametrize(
    ("integrand", "shown", "widest"),
    [
        ("exp(-20x^2)", (-0.4, 0.4), 2),
        ("sqrt(1 - (x - 100)^2)", (99, 101), 3),
        ("1/((x - 40)(x - 45))", (40, 45), 50),
        ("sin(300x)", (-0.01, 0.01), 0.1),
        ("tan(x)", (-2, 2), 20),
    ],
)
def test_without_limits_the_window_is_where_the_curve_does_something(server, integrand, shown, widest):
    start, end = window(plot(server, integrand))
    assert start < shown[0] < shown[1] < end < start + widest


def test_a_low_tail_that_decides_the_sign_is_shown(server):
    drawn = plot(server, "log(x)/(x^2 + 4)", 0, "oo")
    assert (shaded_area(drawn) > 0, drawn["continues"]) == (True, [False, True])


def test_a_curve_breaks_at_its_poles_and_jumps_and_nowhere_else(server):
    drawn = plot(server, "tan(x)", 0, 5)
    assert drawn["outlines"]["integrand"]["poles"] == pytest.approx([math.pi / 2, 3 * math.pi / 2])
    assert (len(strokes(drawn)), drawn["range"][1] < 20) == (3, True)
    assert plot(server, "log(x)", 0, 1)["outlines"]["integrand"]["poles"] == pytest.approx([0], abs=1e-9)
    assert len(strokes(plot(server, "sign(x - 0.3)", 0, 1))) == 2
    for steep in ("atan(10^6 (x - 0.3))", "1/((x - 0.3)^2 + 10^-8)"):
        outline = plot(server, steep, 0, 1)["outlines"]["integrand"]
        assert (len(outline["strokes"]), outline["poles"]) == (1, [])


@pytest.mark.parametrize(("integrand", "end"), [("sin(x)^2", "300pi"), ("sin(x)^1000", "400pi"), ("frac(x)", 2400)])
def test_what_swings_too_fast_is_one_even_band(server, integrand, end):
    outline = plot(server, integrand, 0, end)["outlines"]["integrand"]
    (band,) = outline["bands"]
    assert outline["strokes"] == []
    assert min(height for _, height in band["upper"]) > 0.9 > 0.1 > max(height for _, height in band["lower"])


@pytest.mark.parametrize(
    ("assume", "chosen"),
    [
        ([], {"a": 2, "b": 3}),
        (["a < 0"], {"a": -1, "b": 3}),
        (["a > b", "0 < b < 1"], {"a": 2, "b": 0.5}),
        (["re(a) < -1", "b even"], {"a": -2, "b": 2}),
        (["a = 7", "b odd", "b > 3"], {"b": 5}),
    ],
)
def test_parameters_are_plain_numbers_that_meet_the_conditions(server, assume, chosen):
    assert plot(server, "exp(a x) x^b", 0, 1, assume=assume)["parameters"] == chosen


def test_parameters_may_be_given_within_the_conditions(server):
    assert 17 < plot(server, "a x", assume="17 < a < 17.5")["parameters"]["a"] < 17.5
    question = {"integrand": "exp(a x)", "limits": [["x", 0, "oo"]], "assume": ["a < 0"], "value": "-1/a"}
    drawn = server.post("plot", **question, parameters={"a": "-1/3"}).json()
    assert (drawn["value"], shaded_area(drawn)) == ("3.00000", pytest.approx(3, rel=0.03))
    for given, cause in (({"a": 1}, "only if a < 0"), ({"a": "b"}, "must be a number"), ({"c": 1}, "no parameter c")):
        assert cause in server.post("plot", **question, parameters=given).json()["error"]["message"]


def test_a_variable_in_its_own_limit_is_a_parameter(server):
    drawn = plot(server, "x", -1, "x", assume="x > 0", value="(x^2 - 1)/2")
    assert (drawn["parameters"], drawn["value"], shaded_area(drawn)) == ({"x": 2}, "1.50000", pytest.approx(1.5))


def test_nothing_is_drawn_where_the_answer_does_not_hold(server):
    drawn = plot(server, "abs(x)", antiderivative="x^2/2", assume="x > 0", start=-1, end=1)
    assert min(place for line in drawn["outlines"]["antiderivative"]["strokes"] for place, _ in line) >= 0
    assert plot(server, "x^(1/3)", -1, 1)["not_real"]
    real = plot(server, "x^(1/3)", -1, 0, convention="textbook")
    assert (real["not_real"], shaded_area(real)) == (False, pytest.approx(-0.75, rel=0.01))
    assert not plot(server, "sqrt(2 - x^2)", 0, "sqrt(2)")["not_real"]


@pytest.mark.parametrize(
    ("body", "area"),
    [
        ({"limits": [["y", 0, "x^2"], ["x", 0, 3]]}, 9),
        ({"limits": [["y", "x", 1], ["x", 0, 3]]}, -1.5),
        ({"limits": [["y", 0, "x"], ["x", 0, "y"]]}, 2),
        ({"variable": "x, y", "over": ["1 < x^2 + y^2 < R^2"], "assume": "R > 1"}, 3 * math.pi),
    ],
)
def test_a_region_has_its_area(server, body, area):
    strips = server.post("plot", integrand="1", **body).json()["region"]["strips"]
    drawn = sum((right - left) * (top - bottom) * sign for left, right, bottom, top, sign in strips)
    assert drawn == pytest.approx(area, rel=0.02)
