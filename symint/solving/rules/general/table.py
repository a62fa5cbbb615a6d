"""Powers and standard forms, of a linear argument."""

from symint.solving.rules.patterns import Rule, Table

POWERS = Table(
    Rule("power.constant", "a", "a*x"),
    Rule("power.line", "(a + b*x)**m", "(a + b*x)**(m + 1)/(b*(m + 1))", where="m != -1"),
)
RECIPROCAL = Table(Rule("power.reciprocal", "1/(a + b*x)", "log(a + b*x)/b"))


def of_a_line(name: str, integrand: str, answer: str, where: str = "") -> Rule:
    """From ∫f(u) du = F(u), the rule for u = a + b*x."""
    return Rule(name, integrand.format(u="a + b*x"), f"({answer.format(u='a + b*x')})/b", where)


# fmt: off
STANDARD_FORMS = Table(
    of_a_line("form.exp",          "exp({u})",          "exp({u})"),
    of_a_line("form.sin",          "sin({u})",          "-cos({u})"),
    of_a_line("form.cos",          "cos({u})",          "sin({u})"),
    of_a_line("form.tan",          "tan({u})",          "-log(cos({u}))"),
    of_a_line("form.cot",          "cot({u})",          "log(sin({u}))"),
    of_a_line("form.sec",          "sec({u})",          "log(sec({u}) + tan({u}))"),
    of_a_line("form.csc",          "csc({u})",          "log(tan(({u})/2))"),
    of_a_line("form.sec_squared",  "sec({u})**2",       "tan({u})"),
    of_a_line("form.csc_squared",  "csc({u})**2",       "-cot({u})"),
    of_a_line("form.sec_tan",      "sec({u})*tan({u})", "sec({u})"),
    of_a_line("form.csc_cot",      "csc({u})*cot({u})", "-csc({u})"),
    of_a_line("form.sinh",         "sinh({u})",         "cosh({u})"),
    of_a_line("form.cosh",         "cosh({u})",         "sinh({u})"),
    of_a_line("form.tanh",         "tanh({u})",         "log(cosh({u}))"),
    of_a_line("form.coth",         "coth({u})",         "log(sinh({u}))"),
    of_a_line("form.sech",         "sech({u})",         "atan(sinh({u}))"),
    of_a_line("form.csch",         "csch({u})",         "log(tanh(({u})/2))"),
    of_a_line("form.sech_squared", "sech({u})**2",      "tanh({u})"),
    of_a_line("form.csch_squared", "csch({u})**2",      "-coth({u})"),
    of_a_line("form.li",           "1/log({u})",        "li({u})"),
    of_a_line("form.digamma",      "polygamma(0, {u})", "log(gamma({u}))"),
    of_a_line("form.polygamma",    "polygamma(n, {u})", "polygamma(n - 1, {u})", where="n - 1 is whole"),
    of_a_line("form.floor",        "floor({u})",        "floor({u})*({u} - floor({u})/2 - 1/2)"),
)
# fmt: on
