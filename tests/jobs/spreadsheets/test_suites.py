"""Suites that list their problems as Rubi's does, and Lample and Charton's files, as the one reader gives them."""

import gzip
from fractions import Fraction

import pytest

import symint
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import value_at
from symint.core.syntax.parser import parse
from symint.core.syntax.vocabulary import Vocabulary
from symint.jobs.spreadsheets.problems import Problems
from symint.jobs.spreadsheets.table import Wanted


@pytest.fixture
def read(tmp_path):
    def entries(text, name="suite.m"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        with Problems(tmp_path / name, Wanted()) as problems:
            return list(problems)

    return entries


def pairs(entries):
    return [entry.fault or (entry.integrand, entry.cells.get("antiderivative")) for entry in entries]


LAYOUTS = {
    "rows.m": "(* ::Package:: *)\n\n(* a (* nested *) {1, x, 1, x} *)\n{Cos[x], x, 1, Sin[x]}\n"
    "{2 x,\n x, 1, (* why *)\n  x^2}\n",
    "list.wl": "problems = {\n  {Cos[x], x, Sin[x]},\n  {2*x, x, x^2}\n};\n",
    "one line.txt": "{{Cos[x], x, 1, Sin[x]}, {2*x, x, -1, x^2}}",
    "maxima.mac": "/* it's [a,x,1,b] */\nlst: '[\n[cos(x),x,1,sin(x)],\n\n/* c */\n[2*x,x,1,\nx^2]]$\n",
    "maple.txt": "# it's (* not a block\nlst:=[[cos(x),x,1,sin(x)], # first\n[2*x,x,1,x^2]]:\n",
    "mupad.mu": "// a comment\nlst:=[\n/* [1,x,1,x] */\n[cos(x), x, 1, sin(x)],\n[2*x, x, 1, x^2]\n]:",
    "matlab.m": "%Section one\n[cos(x), x, 1, sin(x)] % first\n[2*x, x, 1, x^2]\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_layouts(read, name, ending):
    assert pairs(read(LAYOUTS[name].replace("\n", ending), name)) == [("cos(x)", "sin(x)"), ("2*x", "x**2")]


def test_ids_name_the_section_and_the_line(read):
    entries = read(gzip.compress(b"(* c\n*)\n{1, x, 1, x}, {2, x,\n1, 2 x}\n{3, x, 1, 3 x}"), "1.2 Powers.m.gz")
    assert [entry.cells["id"] for entry in entries] == ["1.2-3", "1.2-3.2", "1.2-5"]


@pytest.mark.parametrize(
    ("name", "formula", "meaning", "functions"),
    [
        ("a.m", "F[x]*g", "F(x)*g", "F"),
        ("a.mac", "F(x)*g", "F(x)*g", "F"),
        ("a.mpl", "F (x)*g(x + 1)", "F(x)*g(x + 1)", "F g"),
        ("a.m", "F (x + 1) g(x + 2)", "F*(x + 1)*g*(x + 2)", ""),
        ("a.mac", "F^x*F(x)", "k**x*F(x)", "F"),
        ("a.m", "f'[x] Derivative[2][g][x]", "f'(x)*g''(x)", "f g"),
        ("a.m", "D[f[x], {x, 2}]", "f''(x)", "f"),
        ("a.mac", "'diff(f(x),x,2)+Derivative(1)(f)(x)", "f''(x) + f'(x)", "f"),
        ("a.mpl", "diff(f(x),x$2)+D(f)(x)+(D@@3)(f)(x)", "f''(x) + f'(x) + f'''(x)", "f"),
        ("a.m", "E^(e x) + D", "E**(k*x) + D", ""),
        ("a.m", "2e+3 k x", "2*j + 3*k*x", ""),
        ("a.mac", "%e^(e*x)*E+I*%i+%pi+2e3", "E**(k*x)*j + l*I + pi + 2000", ""),
        ("a.mpl", "E*I*Pi*gamma*x", "k*I*pi*EulerGamma*x", ""),
        ("a.mu", "PI*x+2i+i", "pi*x + 2*I + i", ""),
        ("a.m", "mc x + c dx", "j*x + c*k", ""),
        ("a.m", r"\[Alpha] Log[2, x] + Degree", "alpha*log(x)/log(2) + pi/180", ""),
        ("a.mu", "log(2, log(3, x))", "log(log(x, 3), 2)", ""),
        ("a.mu", "lambertW(0, x)", "LambertW(x)", ""),
        ("a.mac", "Li(x)", "li(x)", ""),
        ("a.mpl", "sum(_R*ln(x-_R),_R=RootOf(_Z^3+_Z+1))", "RootSum(z^3 + z + 1, Lambda(z, z*log(x - z)))", ""),
        ("a.mpl", "log[2](x)", "log(x, 2)", ""),
        ("a.m", "12\\\n  34 x", "1234*x", ""),
    ],
)
def test_an_integrand_keeps_its_meaning(read, name, formula, meaning, functions):
    (entry,) = read(f"{{{formula}, x, 0}}" if name == "a.m" else f"[{formula},x,0]", name)
    assert (entry.fault, entry.functions) == (None, tuple(functions.split()))
    vocabulary = Vocabulary.of((), entry.functions)
    assert parse(entry.integrand, ["x"], None, vocabulary) is parse(meaning, ["x"], None, vocabulary)


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("a.m", "{1/(1 + x + x^3), x, RootSum[1 + #1 + #1^3 & , Log[x - #1]/(1 + 3 #1^2) & ]}"),
        ("a.m", "{2 2^(1/4) x, x, 0, 2^(1/4) 2 x^2/2}"),
        ("a.m", "{1/(1 + x^2), x, 1, ArcTan[1, x]}"),
        ("a.m", "{1/(1 + x^2), x, 1, x Hypergeometric2F1[1/2, 1, 3/2, -x^2]}"),
        ("a.m", "{1/Sqrt[1 - Sin[x]^2/4], x, 1, EllipticF[x, 1/4]}"),
        ("a.mpl", "[1/sqrt(1-x^2)/sqrt(1-x^2/4),x,1,EllipticF(x,1/2)]"),
        ("a.txt", "lst:=[[sqrt(1-x^2/4)/sqrt(1-x^2),x,1,EllipticE(x,1/2)]]:"),
        ("a.mpl", "[ln(x)/(1-x),x,1,dilog(x)]"),
        ("a.mpl", "[1/(1+x^2),x,1,arctan(x,1)]"),
        ("a.mpl", "[1/(1+x^2),x,1,x*hypergeom([1/2,1],\n[3/2],-x^2)]"),
        ("a.mpl", "[exp(-x)*x^(1/3),x,1,-GAMMA(4/3,x)]"),
        ("a.mpl", "[Psi(x),x,1,lnGAMMA(x)]"),
        ("a.mac", "[Ei(1,x),x,1,-Ei(2,x)]"),
        ("a.mac", "[Psi(1,x),x,1,Psi(0,x)]"),
        ("a.mac", "[1/log(x),x,1,Li(x)]"),
        ("a.mac", "[psi[1](x)-log(1-x)/x,x,1,psi[0](x)+li[2](x)]"),
        ("a.mac", "[%e^x/x+sin(%pi*x^2/2),x,1,expintegral_ei(x)+fresnel_s(x)]"),
        ("a.mac", "[1/sqrt(1-sin(x)^2/4),x,1,elliptic_f(x,1/4)]"),
        ("a.mu", "[1/sqrt(1-sin(x)^2/4),x,1,ellipticF(x,1/4)]"),
        ("a.mu", "[psi(x,1)+exp(-x)*x^(1/3),x,1,psi(0,x)-igamma(4/3,x)]"),
    ],
)
def test_an_answer_in_its_systems_meaning_has_the_integrand_for_its_slope(read, name, row):
    (entry,) = read(row, name)
    assert (entry.fault, entry.cells.get("unread_answers")) == (None, "")
    difference = derivative(parse(entry.cells["antiderivative"]), "x") - parse(entry.integrand)
    assert abs(value_at(to_primitives(difference), {"x": Fraction(1, 3)}, 128)) < 1e-25


def test_a_new_name_is_shared_by_the_variable_and_all_answers(read):
    (entry,) = read("{e, e, 1, e^2/2, e^2/2 + k}")
    cells = [entry.cells[name] for name in ("integrand", "variable", "antiderivative", "other_antiderivatives")]
    assert (cells, entry.cells["renamed"]) == (["j", "j", "j**2/2", "j**2/2 + k"], "e to j")


@pytest.mark.parametrize(
    ("given", "answer", "tier", "unread"),
    [
        ("1, If[$VersionNumber>=8, Sin[x], Foo[x]]", "sin(x)", "elementary", ""),
        ("If[$VersionNumber<11, 3, 4], 2 If[$VersionNumber < 9, x, Erf[x]]", "2*erf(x)", "special", ""),
        ("1, Foo[x], Sin[x]", "sin(x)", "elementary", "unknown function 'Foo'"),
        ("1, Foo[x]", "", "", "unknown function 'Foo'"),
        ("0, x + Unintegrable[Cos[x], x]", "", "none", ""),
        ("0, Defer[Int][Cos[x], x]", "", "none", ""),
        ("-1, 0", "", "none", ""),
        ("3", "", "", ""),
        ("2, EllipticE[x, 2]", "elliptic_e(x, 2)", "elliptic", ""),
    ],
)
def test_answers(read, given, answer, tier, unread):
    (entry,) = read(f"{{Cos[x], x, {given}}}")
    assert [entry.cells[name] for name in ("antiderivative", "tier", "unread_answers")] == [answer, tier, unread]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("[sin(x,x,1,-cos(x)],", "brackets do not match"),
        ("[sin(x),x,1,-cos(x),", "brackets do not match"),
        ("[sin(x", "brackets do not match"),
        ("sin(x),x,1,-cos(x)],", "must start with '['"),
        ("[sin(x),[x,0,1],1],", "integrand and its variable"),
        ("[foo(x),x,1,x],", "unknown function 'foo'"),
        ("[xsin(x),x,1,x],", "unknown function 'xsin'"),
        ("[a[1]*x,x,1,x],", "indexed name"),
        ("[x(1+x),x,1,x],", "called as a function"),
        ("[inf*x,x,1,x],", "not a finite number"),
    ],
)
def test_a_damaged_row_is_kept_with_its_fault_and_spoils_no_other(read, row, cause):
    first, damaged, last = read(f"lst: '[\n[1,x,1,x],\n{row}\n[2,x,1,2*x]]$", "a.mac")
    assert (first.integrand, last.integrand, damaged.line) == ("1", "2", 3)
    assert cause in damaged.fault and damaged.integrand.startswith(row.rstrip(","))


def test_a_stacked_power_is_read_only_where_it_groups_to_the_right(read):
    assert pairs(read("[2^(x+1)^2,x,0]", "a.mac")) == [("2**((x + 1)**2)", "")]
    assert "write a^(b^c)" in read("[2^(x+1)^2,x,0]", "a.mu")[0].fault


def test_a_comment_that_is_never_closed_is_an_error(read):
    with pytest.raises(symint.InputError, match="line 2: a comment is never closed"):
        read("{1, x, 1, x}\n(* note\n{2, x, 1, 2 x}")


def test_a_program_without_rows_holds_no_integrands(read):
    with pytest.raises(symint.InputError, match="holds no integrands"):
        read('(* ::Package:: *)\nBeginPackage["Tests`"]\n')


def test_a_meaning_that_depends_on_the_system_is_not_guessed(read):
    clear, doubtful = read("[sin(x),x,1,-cos(x)]\n[E^x,x,1,E^x]", "a.txt")
    assert clear.integrand == "sin(x)" and ".mac for Maxima" in doubtful.fault


@pytest.mark.parametrize("text", ["[x + 1]^2\n{x}^2", "hyper([a, b], [c], x)\nx", "cos x sin x\nsin x + 1\nexp x"])
def test_lines_of_infix_are_still_read_as_they_are(read, text):
    assert [entry.integrand for entry in read(text, "a.txt")] == text.split("\n")


@pytest.mark.parametrize("line", ["1|sub Y' cos x,sin x", "1|sub Y' cos x;sin x;", '"1|sub Y\' cos x"\t"sin x"'])
def test_prefix_lines_that_a_spreadsheet_has_saved(read, line):
    assert pairs(read(line, "a.csv")) == [("cos(x)", "sin(x)")]


@pytest.mark.parametrize("heading", ["unknown_functions", " Unknown Functions"])
def test_a_table_declares_unknown_functions_for_each_row(read, heading):
    entries = read(f'integrand,{heading}\nf(g(x)),"f, g"\nf(x),', "a.csv")
    assert [entry.functions for entry in entries] == [("f", "g"), ()]


def test_each_spelling_of_that_heading_counts_in_a_table_that_joins_several_files(read):
    entries = read("integrand,unknown_functions,Unknown Functions\nf(x),f,\ng(x),,g", "a.csv")
    assert [entry.functions for entry in entries] == [("f",), ("g",)]


def test_lample_and_chartons_lines(read):
    text = (
        "3|sub Y' mul INT+ 1 2 pow x INT- 2\tdiv INT- 1 2 x\n1|sub Y' x\tmul div INT+ 1 INT+ 2 pow x INT+ 2\n"
        "sub Y' sub x sub x E\tadd x\n\ncos x\nx\n"
    )
    assert pairs(entries := read(text, "prim_fwd.test")) == [
        ("12*x**(-2)", "(-12)/x"),
        ("x", "1/2*x**2"),
        ("x - (x - E)", ""),
        ("cos(x)", None),
        ("x", None),
    ]
    assert entries[0].cells["integrand_prefix"] == "3|sub Y' mul INT+ 1 2 pow x INT- 2"
    assert entries[2].cells["unread_answers"] == "in the prefix text, add lacks an operand"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sin x x", "left over"),
        ("1|add Y'' mul x Y\tx", "differential equation"),
        ("mul INT+ 12 x", "single digits"),
        ("mul x foo", "'foo' is neither"),
        ("mul x x\tx\tx", "add a header"),
        ("sin x\t1|sub Y' cos x", "add a header"),
        ("Values", "'Values' is neither"),
    ],
)
def test_a_damaged_line_of_prefix_text_is_not_a_product(read, line, cause):
    sound, damaged = read(f"mul x x\n{line}", "a.txt")
    assert sound.integrand == "x*x" and cause in damaged.fault


@pytest.mark.parametrize(
    ("prefix", "infix"),
    [
        ("div x mul INT+ 2 x", "x/(2*x)"),
        ("pow pow x INT+ 2 x", "(x^2)^x"),
        ("pow INT- 2 x", "(-2)^x"),
        ("div x inv add x pi", "x/(1/(x + pi))"),
        ("rac abs x INT+ 3", "Abs(x)^(1/3)"),
    ],
)
def test_prefix_cells_of_a_table(read, prefix, infix):
    (entry,) = read(f"id,integrand\n1,{prefix}", "a.csv")
    assert parse(entry.integrand) is parse(infix)
