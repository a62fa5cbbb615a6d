import pytest

from symint import InputError
from symint.budget import Budget
from symint.core.syntax.parser import parse
from symint.models.sketches import Sketch, UnsketchableError, fill, read_sketch, sketch_answer, write_sketch
from symint.solving.fit import fit
from symint.verification.verifier import accepts


def question(text):
    return write_sketch(Sketch(parse(text)).question)


@pytest.mark.parametrize(
    "texts",
    [
        ("x*sin(3*x + 1)", "7*x*sin(n*x - 2)", "-x*sin(97*x + 55)/13"),
        ("1/(x**2 + x + 1)", "5/(31*x**2 - 7*x + 90)"),
        ("tan(2*x)*sec(2*x)", "sin(5*x)/cos(5*x)**2"),
        ("x*exp(3*x)", "x*2**x", "x/exp(x)"),
        ("(x + 3)/((x - 1)*(x + 2))", "(9*x - 1)/(x**2 + 5*x + 6)"),
    ],
)
def test_numbers_and_spelling_leave_the_question_as_it_is(texts):
    assert len(set(map(question, texts))) == 1


def test_what_changes_the_answers_form_changes_the_question():
    texts = ["1/sqrt(x**2 + 2)", "1/sqrt(x**2 - 2)", "1/sqrt(2 - x**2)", "sin(x)*cos(2*x)", "sin(x)*cos(31*x)"]
    assert len(set(map(question, texts))) == len(texts)


@pytest.mark.parametrize("text", ["x*log(x + sqrt(1 + x**2))/sqrt(1 + x**2)", "(x + 2)/(sqrt(x + 1) + sqrt(x))**3"])
def test_a_part_that_divides_everything_is_not_divided_out_for_ever(text):
    with Budget(30):
        assert question(text) == question(f"5*{text}")


def test_the_text_is_fixed_by_the_version():
    sketch = Sketch(integrand := parse("x*sin(3*x + 1)"))
    answer = sketch_answer(sketch, integrand, parse("sin(3*x + 1)/9 - x*cos(3*x + 1)/3"))
    assert (write_sketch(sketch.question), write_sketch(answer)) == ("*2 x sin S1 p1 x", "+2 sin s1 *2 x cos s1")
    assert read_sketch(write_sketch(answer)) is answer


@pytest.mark.parametrize(
    ("integrand", "answer", "other"),
    [
        ("x**2*exp(x)", "(x**2 - 2*x + 2)*exp(x)", "41*x**2*exp(-73*x)"),
        ("1/(x**2 + 2*x + 2)", "atan(x + 1)", "3/(17*x**2 - 5*x + 88)"),
        ("sqrt(1 - x**2)", "x*sqrt(1 - x**2)/2 + asin(x)/2", "sqrt(61 - 7*x**2)"),
        ("x*atan(x)", "(x**2 + 1)*atan(x)/2 - x/2", "x*atan(19*x)"),
        ("sqrt(x)/(x + 1)", "2*sqrt(x) - 2*atan(sqrt(x))", "sqrt(x)/(3*x + 50)"),
        ("sin(x)*cos(8*x)", "cos(7*x)/14 - cos(9*x)/18", "sin(37*x)*cos(n*x)"),
        ("1/(1 + x**(1/3))", "3*x**(2/3)/2 - 3*x**(1/3) + 3*log(1 + x**(1/3))", "1/(5 + 2*x**(1/3))"),
    ],
)
def test_one_answers_sketch_solves_the_same_problem_with_other_numbers(integrand, answer, other):
    learnt = sketch_answer(Sketch(parse(integrand)), parse(integrand), parse(answer))
    fitted = fit(parse(other), fill(Sketch(parse(other)), learnt))
    assert accepts(parse(other), fitted)


def test_an_answer_with_numbers_of_its_own_inside_has_no_sketch():
    integrand = parse("1/(2 + cos(x))")
    with pytest.raises(UnsketchableError):
        sketch_answer(Sketch(integrand), integrand, parse("2*atan(tan(x/2)/sqrt(3))/sqrt(3)"))


@pytest.mark.parametrize("text", ["log s2", "atan z1 x", "exp p2 x", "rising"])
def test_a_sketch_that_makes_no_sense_for_the_integrand_is_refused(text):
    with pytest.raises(UnsketchableError):
        fill(Sketch(parse("1/(x + 1)")), read_sketch(text))


def test_damaged_text():
    with pytest.raises(InputError, match="not a sketch"):
        read_sketch("*2 x")
