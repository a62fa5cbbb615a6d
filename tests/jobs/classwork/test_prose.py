"""Questions in words are read as the integrals that they set, or refused."""

import pytest

from symint.core.syntax.printing import to_text
from symint.core.syntax.vocabulary import NOTHING_DECLARED
from symint.jobs.classwork.prose import read_task
from symint.verification.problem import read_problem


def meaning(text, variable=None, assume=()):
    problem = read_problem(text, variable, assume)
    return to_text(problem.integrand), problem.variable, problem.limits_as_text, set(map(str, problem.assumptions))


READ = {
    "Q1. Integrate x e^x": ("x*e^x",),
    "Evaluate ∫_0^1 x^2 dx": ("x^2", ("x", 0, 1)),
    "2) Find the integral of sin(x)^2 (3 pts)": ("sin(x)^2",),
    "Question 3: What is the antiderivative of 1/x?": ("1/x",),
    "1. a) Find an antiderivative for -x^2.": ("-x^2",),
    "(4) Integrate -sin x [2 marks]": ("-sin(x)",),
    "5 - Integrate .5x": ("x/2",),
    "Integrate: 2x": ("2*x",),
    "Q2: 3x^2": ("3*x^2",),
    "2.5x": ("5*x/2",),
    "(x+1)(x+2)": ("(x+1)*(x+2)",),
    "Integrate (x+1)^2": ("(x+1)^2",),
    "Integrate xlnx": ("x*log(x)",),
    "Integrate x^2 from 0 to 1.": ("x^2", ("x", 0, 1)),
    "Find the integral from 0 to pi of sin x": ("sin(x)", ("x", 0, "pi")),
    "Evaluate the definite integral of x t from t = 0 to t = 2": ("x*t", ("t", 0, 2)),
    "Integrate e^(-x) from 0 to infinity": ("exp(-x)", ("x", 0, "oo")),
    "Integrate x between -1 and 2": ("x", ("x", -1, 2)),
    "Integrate sin x over the interval [0, pi/2]": ("sin(x)", ("x", 0, "pi/2")),
    "Integrate x t with respect to t": ("x*t", "t"),
    "Integrate with respect to t: x t": ("x*t", "t"),
    r"Integrate \(r \theta\) w.r.t. \(\theta\) from \(0\) to \(\pi\)": ("r*theta", ("theta", 0, "pi")),
    "Find the antiderivative of f(t) = a t": ("a*t", "t"),
    "Integrate e^(-a x) from 0 to oo, where a > 0": ("exp(-a*x)", ("x", 0, "oo"), ["a > 0"]),
    "For a > 0, evaluate ∫ a^x dx": ("a^x", "x", ["a > 0"]),
    "Integrate x^n (n ≠ -1)": ("x^n", "x", ["n != -1"]),
    r"$\int \frac{1}{x}\,dx, \quad x > 0$": ("1/x", "x", ["x > 0"]),
    "Integrate cos(n x), where n is a positive integer": ("cos(n*x)", "x", ["n > 0", "n integer"]),
    "Integrate a x + b, where a and b are constants.": ("a*x + b",),
    "Integrate a x + b, where a and b are non-zero constants": ("a*x + b", "x", ["a != 0", "b != 0"]),
    "Integrate a x^n, where a is a constant and n ≥ 1": ("a*x^n", "x", ["n >= 1"]),
    "Integrate a b x, given that a, b > 0": ("a*b*x", "x", ["a > 0", "b > 0"]),
    "Integrate cos(n x) for n = 1, 2, ...": ("cos(n*x)", "x", ["n >= 1", "n integer"]),
    "Integrate x^n, where n is any real number and n ≠ -1": ("x^n", "x", ["n real", "n != -1"]),
    "Integrate a x, where a = 2": ("2*x",),
    "Use integration by parts to find ∫ x cos x dx. Don't forget + C!": ("x*cos(x)",),
    "Integrate x e^(x^2) using the substitution u = x^2. Show your work.": ("x*exp(x^2)",),
    "Integrate ln x (Hint: write it as 1 times ln x)": ("log(x)",),
    "Integrate 2x cos(x^2 + 1) using the substitution u = x^2 + 1": ("2*x*cos(x^2 + 1)",),
    "Using the substitution u = x + 1, evaluate I = ∫ x (x+1)^5 dx": ("x*(x+1)^5",),
    "Part A: Integrate x t from 0 to 1 dt": ("x*t", ("t", 0, 1)),
    "(2) sin x": ("sin(x)",),
    "∫ x dx = ?": ("x",),
    r'<p dir="ltr">Find&nbsp;\(\displaystyle\int x^2 \, dx\).</p>': ("x^2",),
    "<p>Integrate <b>e<sup>2x</sup></b>, where x &gt; 0<br></p>": ("exp(2*x)", "x", ["x > 0"]),
    "Evaluate the following integral:\n∫ sec^2 x dx": ("sec(x)^2",),
    "Integrate[x^2, {x, 0, 1}]": ("x^2", ("x", 0, 1)),
    "integrate(x*t, t)": ("x*t", "t"),
}


@pytest.mark.parametrize("question", READ)
def test_a_question_is_read_whole(question):
    task = read_task(question, NOTHING_DECLARED, str)
    assert task.fault is None
    assert meaning(task.text, task.variable, task.assume) == meaning(*READ[question])


@pytest.mark.parametrize(
    "question",
    [
        "Differentiate x^2",
        "Find the derivative of x^2",
        "Evaluate x^2 + 1",
        "Find the area between x and x^2",
        "Find the area under x^2 from 0 to 1",
        "Integrate x^2 twice",
        "Integrate x^2 (twice)",
        "Integrate x^2 and x^3",
        "Integrate x or x^2",
        "Integrate x^2 at x",
        "Integral de x^2",
        "Integrate x^2 from 0",
        "Integrate x y from 0 to 1 and from 2 to 3",
        "Integrate a x, where x = 2",
        "Integrate x y, where y = x^2",
        "Integrate 2x with y(1) = 2",
        "Integrate a x, where a > 0 roughly",
        "Integrate a x, where a is a large constant",
        "Integrate a x for a large",
        "Find the antiderivative of 2x with F(0) = 1",
        "Find the antiderivative of 2x that passes through (0, 1)",
        "Integrate x^2 from 0 to 1, to three decimal places and to 2 significant figures",
        "Integrate x^2 from 0 to 3 decimal places",
        "Integrate x^2 from 0 to 1, to the nearest ten",
        "Integrate x^2 from 0 to 1 using the trapezoidal rule",
        "Integrate x^2 from 0 to 1 and then double it",
        "Integrate x^2 from 0 to 1. Double it.",
        "Integrate x t from x = 0 to 1 with respect to t",
        "Integrate 1/x (hint: assume x is negative)",
        "Find the indefinite integral of x from 0 to 1",
        "Integrate - x^2",
        "Q1 - x^2",
        "Integrate x^2 (3)",
        "Integrate x2",
        r"Integrate \(x\) \(y\)",
        'Integrate x <img src="rest.png">',
        "Q3",
        "2.sin x",
        "INTEGRATE X E^X",
        "Integrate u, with u = 2x",
        "Integrate x using u = x + 1 and then double it",
        "Integrate x^2 for 0 < x < 1",
        "Integrate u for u > 0 and u < 1",
        "Integrate x, where x ∈ [0, 1]",
        "Simplify x + x",
        "Integrate PV dV",
        "Integrate e x, where e is a constant",
        "Integrate x t, where x is a constant",
        "Find ∫ f(x) dx",
        "Integral 2 x^2",
        "Integrate x^2\nx + 1",
    ],
)
def test_words_that_change_the_problem_are_never_dropped(question):
    assert read_task(question, NOTHING_DECLARED, str).fault.startswith("the question cannot be read")
