"""Identities of the elementary functions. `rows.py` says how to read and write a row."""

from symint.reasoning.identities.rows import Identity as Row

# fmt: off
POWERS = (
    Row("(-1)**(u + k)", "(-1)**(u - k)", "k integer, k varies"),
    Row("(-1)**(u + k)", "(-1)**u*(-1)**k", "k small, u varies"),
    Row("(u**2)**r", "Abs(u)**(2*r)", "u real"),
    Row("sqrt(u)*sqrt(v)", "sqrt(u*v)", "u >= 0, u*v varies"),
    Row("sqrt(u)*sqrt(v)", "sqrt(u*v)", "u + v >= 0, u real, u*v varies"),
    Row("sqrt(u)/sqrt(v)", "sqrt(u/v)", "v > 0, u*v varies"),
    Row("u**r*v**r", "(u*v)**r", "u > 0, r varies"),
    Row("u**r*v**(-r)", "(u/v)**r", "v > 0, r varies"),
)

STEPS = (
    Row("sign(u)", "1", "u > 0"),
    Row("sign(u)", "-1", "u < 0"),
    Row("sign(u)**2", "1", "u real, u != 0"),
    Row("1/sign(u)", "sign(u)", "u real"),
    Row("sign(u)*u", "Abs(u)", "u real"),
    Row("sign(u)/u", "1/Abs(u)", "u real"),
    Row("Abs(u)*sign(u)", "u"),
    Row("Abs(u)/u", "sign(u)", "u real"),
    Row("sign(u) + 1", "2*Heaviside(u)", "u real"),
    Row("sign(u) - 1", "-2*Heaviside(-u)", "u real"),
    Row("Heaviside(u) + Heaviside(-u)", "1", "u real"),
    Row("Heaviside(u) - Heaviside(-u)", "sign(u)", "u real"),
    Row("Heaviside(u) - 1", "-Heaviside(-u)", "u real"),
    Row("Abs(u - v) + u + v", "2*Max(u, v)", "u real, v real"),
    Row("Abs(u - v) - u - v", "-2*Min(u, v)", "u real, v real"),
    Row("Abs(u + v) - Abs(u - v)", "2*Min(Abs(u), Abs(v))", "u*v >= 0, u real, v real"),
    Row("Abs(u + v) + Abs(u - v)", "2*Max(Abs(u), Abs(v))", "u real, v real"),
    Row("Min(u, v)/(u*v)", "1/Max(u, v)", "u real, v real"),
    Row("Max(u, v)/(u*v)", "1/Min(u, v)", "u real, v real"),
    Row("Min(u, v)*Max(u, v)", "u*v", "u real, v real"),
    Row("Min(u, v) + Max(u, v)", "u + v", "u real, v real"),
)

# Each takes a function off its cut, and shows its imaginary part.
OFF_THE_CUT = (
    Row("log(u)", "log(-u) + I*pi", "u < 0"),
    Row("atanh(u)", "atanh(1/u) - I*pi/2", "u > 1"),
    Row("atanh(u)", "atanh(1/u) + I*pi/2", "u < -1"),
    Row("acosh(u)", "I*acos(u)", "1 - u**2 >= 0, u real"),
    Row("acosh(u)", "acosh(-u) + I*pi", "u <= -1"),
)
LOGARITHMS = (
    Row("log(u) + log(v)", "log(u*v)", "u > 0"),
    Row("log(u) + log(v)", "log(u*v)", "u + v > 0, u real"),
    Row("log(u) - log(v)", "log(u/v)", "v > 0"),
    Row("log(u) + k*log(v)", "log(u*v**k)", "k small, v > 0"),
    Row("log(u)", "-log(1/u)", "u > 0"),
    Row("log(u**r)", "r*log(u)", "u > 0, r real"),
    Row("log(u*v)", "log(u) + log(v)", "v > 0, u != 1"),
    *OFF_THE_CUT,
    Row("log(exp(u) - 1)", "u + log(1 - exp(-u))", "u > 0"),
    Row("log(exp(u) + 1)", "u + log(1 + exp(-u))", "u real"),
    Row("log(u + sqrt(u**2 + 1))", "asinh(u)", "u real, u varies"),
    Row("log(u + sqrt(v))", "log(v - u**2)/2 + asinh(u/sqrt(v - u**2))", "v - u**2 > 0, u real, u varies"),
    Row("log(u + sqrt(v))", "log(u**2 - v)/2 + acosh(u/sqrt(u**2 - v))", "u**2 - v > 0, u > 0, v >= 0, u varies"),
    Row("log(u + sqrt(u - 1)*sqrt(u + 1))", "acosh(u)", "u varies"),
    Row("log(u) - log(v)", "2*atanh((u - v)/(u + v))", "u > 0, v > 0, u*v varies"),
    Row("log(u) - log(2 - u)", "2*atanh(u - 1)", "u varies"),
    Row("log(u + I*v) - log(u - I*v)", "2*I*atan(v/u)", "u > 0, v real"),
    Row("log(u + I*v) + log(u - I*v)", "log(u**2 + v**2)", "u real, v real, v != 0"),
    Row("atanh(u)", "log((1 + u)/(1 - u))/2", "1 - u**2 > 0, u real"),
    Row("asinh(u)", "log(u + sqrt(u**2 + 1))", "u real, u varies"),
)

ARCS = (
    Row("atan(tan(t))", "t", "t > -pi/2, t < pi/2"),
    Row("atan(tan(t))", "t - pi", "t > pi/2, t < 3*pi/2"),
    Row("atan(tan(t))", "t + pi", "t < -pi/2, t > -3*pi/2"),
    Row("atan(cot(t))", "pi/2 - t", "t > 0, t < pi"),
    Row("asin(sin(t))", "t", "t >= -pi/2, t <= pi/2"),
    Row("asin(cos(t))", "pi/2 - t", "t >= 0, t <= pi"),
    Row("acos(cos(t))", "t", "t >= 0, t <= pi"),
    Row("acos(sin(t))", "pi/2 - t", "t >= -pi/2, t <= pi/2"),
    Row("asinh(sinh(t))", "t", "t real"),
    Row("atanh(tanh(t))", "t", "t real"),
    Row("acosh(cosh(t))", "Abs(t)", "t real"),
    Row("atan(u) - pi/2", "-atan(1/u)", "u > 0"),
    Row("atan(u) + pi/2", "-atan(1/u)", "u < 0"),
    Row("atan(u) + atan(1/u)", "pi*sign(u)/2", "u real"),
    Row("atan(u) + atan(v)", "atan((u + v)/(1 - u*v))", "u*v < 1, u real, v real"),
    Row("atan(u) - atan(v)", "atan((u - v)/(1 + u*v))", "u*v > -1, u real, v real"),
    Row("asin(u)", "acos(sqrt(1 - u**2))", "u >= 0, u <= 1, u varies"),
    Row("asinh(u)", "acosh(sqrt(1 + u**2))", "u >= 0, u varies"),
    Row("atan(u)", "asin(u/sqrt(1 + u**2))", "u real, u varies"),
    Row("atan(u)", "acos(1/sqrt(1 + u**2))", "u >= 0, u varies"),
    Row("atan(u)", "-acos(1/sqrt(1 + u**2))", "u <= 0, u varies"),
    Row("atanh(u)", "asinh(u/sqrt(1 - u**2))", "1 - u**2 > 0, u real, u varies"),
    Row("asin(u) - pi/2", "-acos(u)"),
    Row("asin(u) + pi/2", "acos(-u)"),
    Row("acos(u) - pi/2", "-asin(u)"),
    Row("acos(u) - pi", "-acos(-u)"),
    Row("acos(u)", "pi/2 - asin(u)", "u varies"),
)

# A function of an imaginary argument, by the function of the other kind. No argument is on a cut.
_TURNED = (("sin", "I*sinh"), ("cos", "cosh"), ("tan", "I*tanh"), ("cot", "-I*coth"), ("sec", "sech"),
           ("csc", "-I*csch"), ("sinh", "I*sin"), ("cosh", "cos"), ("tanh", "I*tan"), ("coth", "-I*cot"),
           ("sech", "sec"), ("csch", "-I*csc"), ("asin", "I*asinh"), ("atanh", "I*atan"), ("erf", "I*erfi"),
           ("erfi", "I*erf"), ("Si", "I*Shi"), ("Shi", "I*Si"))
IMAGINARY = (
    *(Row(f"{name}(I*u)", f"{other}(u)", "u real") for name, other in _TURNED),
    Row("atan(I*u)", "I*atanh(u)", "1 - u**2 > 0, u real"),
    Row("asinh(I*u)", "I*asin(u)", "1 - u**2 >= 0, u real"),
    Row("re(I*u)", "-im(u)"),
    Row("cos(u) + I*sin(u)", "exp(I*u)", "u varies"),
    Row("cos(u) - I*sin(u)", "exp(-I*u)", "u varies"),
)

# `s` and `c` are the sine and the cosine of u + k*pi/2.
_SHIFTED = {"s": "(sin(u)*cos(k*pi/2) + cos(u)*sin(k*pi/2))", "c": "(cos(u)*cos(k*pi/2) - sin(u)*sin(k*pi/2))"}
_QUOTIENTS = {"sin": "{s}", "cos": "{c}", "tan": "{s}/{c}", "cot": "{c}/{s}", "sec": "1/{c}", "csc": "1/{s}"}
WAVES = (
    *(Row(f"{name}(u + k*pi/2)", text.format(**_SHIFTED), "k small") for name, text in _QUOTIENTS.items()),
    Row("sin(u + k*pi/2)", "(-1)**((k - 1)/2)*cos(u)", "(k - 1)/2 integer"),
    Row("sin(u)*cos(u)", "sin(2*u)/2"),
    Row("csc(u)*sec(u)", "2*csc(2*u)"),
    Row("sin(2*u)/sin(u)", "2*cos(u)"),
    Row("sin(2*u)/cos(u)", "2*sin(u)"),
    Row("csc(2*u)*sin(u)", "sec(u)/2"),
    Row("csc(2*u)*cos(u)", "csc(u)/2"),
    Row("cos(u) - 1", "-2*sin(u/2)**2", "u varies"),
    Row("cos(u) + 1", "2*cos(u/2)**2", "u varies"),
    Row("sin(u)/(cos(u) + 1)", "tan(u/2)"),
    Row("sin(u)/(1 - cos(u))", "cot(u/2)"),
    Row("csc(u)*(1 - cos(u))", "tan(u/2)"),
    Row("csc(u)*(1 + cos(u))", "cot(u/2)"),
    Row("csc(u) - cot(u)", "tan(u/2)"),
    Row("csc(u) + cot(u)", "cot(u/2)"),
    Row("cot(u) + tan(u)", "2*csc(2*u)"),
    Row("cot(u) - tan(u)", "2*cot(2*u)"),
    Row("sin(u)**2 + cos(u)**2", "1"),
    Row("sin(u)**2 - 1", "-cos(u)**2"),
    Row("cos(u)**2 - 1", "-sin(u)**2"),
    Row("cos(u)**2 - sin(u)**2", "cos(2*u)"),
    Row("tan(u)**2 + 1", "sec(u)**2"),
    Row("cot(u)**2 + 1", "csc(u)**2"),
    Row("cos(v)*sin(u) + sin(v)*cos(u)", "sin(u + v)"),
    Row("cos(v)*sin(u) - sin(v)*cos(u)", "sin(u - v)"),
    Row("cos(v)*cos(u) + sin(v)*sin(u)", "cos(u - v)"),
    Row("cos(v)*cos(u) - sin(v)*sin(u)", "cos(u + v)"),
)

HYPERBOLIC = (
    Row("exp(u) - exp(v)", "2*exp((u + v)/2)*sinh((u - v)/2)", "u - v varies"),
    Row("exp(u) + exp(v)", "2*exp((u + v)/2)*cosh((u - v)/2)", "u - v varies"),
    Row("exp(u) - exp(-u)", "2*sinh(u)"),
    Row("exp(u) + exp(-u)", "2*cosh(u)"),
    Row("exp(u) - 1", "2*exp(u/2)*sinh(u/2)"),
    Row("exp(u) + 1", "2*exp(u/2)*cosh(u/2)"),
    Row("(exp(u) - 1)/(exp(u) + 1)", "tanh(u/2)"),
    Row("(exp(u) + 1)/(exp(u) - 1)", "coth(u/2)"),
    Row("cosh(u) + sinh(u)", "exp(u)"),
    Row("cosh(u) - sinh(u)", "exp(-u)"),
    Row("sinh(u)*cosh(u)", "sinh(2*u)/2"),
    Row("csch(u)*sech(u)", "2*csch(2*u)"),
    Row("cosh(u) - 1", "2*sinh(u/2)**2", "u varies"),
    Row("cosh(u) + 1", "2*cosh(u/2)**2", "u varies"),
    Row("cosh(u)**2 - sinh(u)**2", "1"),
    Row("cosh(u)**2 - 1", "sinh(u)**2"),
    Row("sinh(u)**2 + 1", "cosh(u)**2"),
    Row("tanh(u)**2 - 1", "-sech(u)**2"),
    Row("sinh(u)/(cosh(u) + 1)", "tanh(u/2)"),
    Row("sinh(u)/(cosh(u) - 1)", "coth(u/2)"),
    Row("coth(u) - csch(u)", "tanh(u/2)"),
    Row("coth(u) + csch(u)", "coth(u/2)"),
)
# fmt: on

ELEMENTARY = (*POWERS, *STEPS, *LOGARITHMS, *ARCS, *IMAGINARY, *WAVES, *HYPERBOLIC)
