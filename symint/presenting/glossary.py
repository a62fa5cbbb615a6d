"""Says what each special function in an answer is, for a reader who has not met it."""

from typing import TypedDict

from symint.core.expression import Call, Expression, call, nodes, symbol
from symint.core.expression.functions import ELEMENTARY_NAMES, MAX_ORDER, spec_of
from symint.core.syntax.printing import to_latex

# Each function's name in words, the letters of its arguments, and its definition in LaTeX if that is short.
_MEANINGS: dict[str, tuple[str, str, str]] = {
    "erf": ("the error function", "z", r"\frac{2}{\sqrt{\pi}} \int_0^z e^{-t^2} \, dt"),
    "erfc": ("the complementary error function", "z", r"\frac{2}{\sqrt{\pi}} \int_z^\infty e^{-t^2} \, dt"),
    "erfi": (
        "the imaginary error function, which is real for real z",
        "z",
        r"\frac{2}{\sqrt{\pi}} \int_0^z e^{t^2} \, dt",
    ),
    "fresnels": ("the Fresnel sine integral", "z", r"\int_0^z \sin\frac{\pi t^2}{2} \, dt"),
    "fresnelc": ("the Fresnel cosine integral", "z", r"\int_0^z \cos\frac{\pi t^2}{2} \, dt"),
    "Ei": ("the exponential integral, a principal value for z > 0", "z", r"\int_{-\infty}^z \frac{e^t}{t} \, dt"),
    "li": ("the logarithmic integral, a principal value for z > 1", "z", r"\int_0^z \frac{dt}{\ln t}"),
    "Si": ("the sine integral", "z", r"\int_0^z \frac{\sin t}{t} \, dt"),
    "Ci": ("the cosine integral", "z", r"-\int_z^\infty \frac{\cos t}{t} \, dt"),
    "Shi": ("the hyperbolic sine integral", "z", r"\int_0^z \frac{\sinh t}{t} \, dt"),
    "Chi": ("the hyperbolic cosine integral", "z", r"\gamma + \ln z + \int_0^z \frac{\cosh t - 1}{t} \, dt"),
    "expint": ("the generalised exponential integral", "nz", r"\int_1^\infty \frac{e^{-z t}}{t^n} \, dt"),
    "gamma": ("the gamma function, which extends the factorial", "z", r"\int_0^\infty t^{z-1} e^{-t} \, dt"),
    "uppergamma": ("the upper incomplete gamma function", "sz", r"\int_z^\infty t^{s-1} e^{-t} \, dt"),
    "lowergamma": ("the lower incomplete gamma function", "sz", r"\int_0^z t^{s-1} e^{-t} \, dt"),
    "loggamma": ("the logarithm of the gamma function", "z", ""),
    "polygamma": ("the polygamma function", "nz", r"\frac{d^{n+1}}{dz^{n+1}} \ln \Gamma(z)"),
    "beta": ("the beta function", "ab", r"\int_0^1 t^{a-1} (1-t)^{b-1} \, dt"),
    "zeta": ("Riemann's zeta function", "s", r"\sum_{k=1}^\infty \frac{1}{k^s}"),
    "hurwitz_zeta": ("Hurwitz's zeta function", "sa", r"\sum_{k=0}^\infty \frac{1}{(k+a)^s}"),
    "polylogarithm": ("the polylogarithm", "sz", r"\sum_{k=1}^\infty \frac{z^k}{k^s}"),
    **{
        f"polylog{order}": (
            f"the polylogarithm of order {order}",
            "z",
            rf"\sum_{{k=1}}^\infty \frac{{z^k}}{{k^{order}}}",
        )
        for order in range(2, MAX_ORDER + 1)
    },
    "LambertW": ("Lambert's W function, the solution w of w exp(w) = z", "z", ""),
    "elliptic_k": (
        "the complete elliptic integral of the first kind",
        "m",
        r"\int_0^{\pi/2} \frac{dt}{\sqrt{1 - m \sin^2 t}}",
    ),
    "elliptic_e": (
        "the complete elliptic integral of the second kind",
        "m",
        r"\int_0^{\pi/2} \sqrt{1 - m \sin^2 t} \, dt",
    ),
    "elliptic_f": ("the elliptic integral of the first kind", "zm", r"\int_0^z \frac{dt}{\sqrt{1 - m \sin^2 t}}"),
    "legendre_e": ("the elliptic integral of the second kind", "zm", r"\int_0^z \sqrt{1 - m \sin^2 t} \, dt"),
    "elliptic_pi": (
        "the elliptic integral of the third kind",
        "nzm",
        r"\int_0^z \frac{dt}{(1 - n \sin^2 t) \sqrt{1 - m \sin^2 t}}",
    ),
    "besselj": ("the Bessel function of the first kind, of order n", "nz", ""),
    "bessely": ("the Bessel function of the second kind, of order n", "nz", ""),
    "besseli": ("the modified Bessel function of the first kind, of order n", "nz", ""),
    "besselk": ("the modified Bessel function of the second kind, of order n", "nz", ""),
    "struveh": ("the Struve function of order n", "nz", ""),
    "struvel": ("the modified Struve function of order n", "nz", ""),
    "airyai": ("the Airy function of the first kind", "z", ""),
    "airybi": ("the Airy function of the second kind", "z", ""),
    "Heaviside": ("the unit step, which is 0 for z < 0 and 1 for z > 0", "z", ""),
    "DiracDelta": ("the unit impulse at z = 0, whose integral is the unit step", "z", ""),
    "sinc": ("the cardinal sine", "z", r"\frac{\sin z}{z}"),
}
_FAMILIAR = ELEMENTARY_NAMES | {"factorial", "binomial", "Sum", "Integral"}


class Entry(TypedDict):
    name: str  # as it is typed
    meaning: str
    latex: str  # the function of plain letters, and its definition if it has a short one


def special_functions(*expressions: Expression) -> list[Entry]:
    labels = dict.fromkeys(node.label for node in nodes(*expressions) if isinstance(node, Call))
    special = (each for each in labels if each in _MEANINGS or not (each in _FAMILIAR or spec_of(each).is_unknown))
    return list(map(_entry, special))


def _entry(label: str) -> Entry:
    function = spec_of(label)
    kind = "a hypergeometric function, which is a power series" if label.startswith("hyper") else "a special function"
    meaning, letters, definition = _MEANINGS.get(label) or (kind, "abcpqrs"[: function.arity - 1] + "z", "")
    latex = to_latex(call(label, *map(symbol, letters)))
    name = function.shares_name or (function.family[0] if function.family else label)
    return Entry(name=name, meaning=meaning, latex=f"{latex} = {definition}" if definition else latex)
