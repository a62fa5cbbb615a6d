"""Whole integrals as people paste them: LaTeX from papers and OCR tools, and other systems' calls."""

# ruff: noqa: E501

import json

import pytest

import symint
from symint import InputError
from symint.core.expression.collecting import collect
from symint.core.syntax.parser import parse, parse_whole
from symint.core.syntax.printing import to_text
from symint.core.syntax.vocabulary import Vocabulary
from symint.verification.problem import read_problem
from tests.support import data_rows

# Each line is what is typed, `=>`, the integrand, and after each `@` a variable with its limits, innermost first.
# A last `!` says that the reading comes with a warning.
SPECIAL_FUNCTIONS = r"""
\int_0^1 Y_1(2x) J_\nu(x) dx => bessely(1, 2*x)*besselj(nu, x) @x 0 1
J_{n+1}(1 - x) + J_{-1/2}(x) + J_{2\nu}(x) => besselj(n + 1, 1 - x) + besselj(-1/2, x) + besselj(2*nu, x)
J^2_0(x) + J_{1}^{2}\left(x\right) + J_0(x)^3 => besselj(0, x)**2 + besselj(1, x)**2 + besselj(0, x)**3
xJ_0(ax)K_1(bx) + tI_{\frac12}(1 + x) => x*besselj(0, a*x)*besselk(1, b*x) + t*besseli(1/2, 1 + x)
J0(x) + J_1(x) + J₂(x) => besselj(0, x) + besselj(1, x) + besselj(2, x)
J_0'(x) + J'_0(x) => 2*Derivative(besselj(0, x), x)
I_{1.0}(\sqrt{x(2-x)}) => besseli(1, sqrt(x*(2 - x)))
I_0(x) I_0(1 - x) => besseli(0, x)*besseli(0, 1 - x)
\mathrm{I}_0(1 - x) \operatorname{K}_{\nu}(1 + x) => besseli(0, 1 - x)*besselk(nu, 1 + x)
\mathbf{H}_0(x) + \mathbf{L}_{\nu}(1 - x) => struveh(0, x) + struvel(nu, 1 - x)
H_n^{(1)}(x) + H^{(2)}_0(x) => hankel1(n, x) + hankel2(0, x) !
P_n(\cos\theta) T_3(x) L_n(2x) U_2(x) => legendre(n, cos(theta))*chebyshevt(3, x)*laguerre(n, 2*x)*chebyshevu(2, x) !
P_n^2(x) => legendre(n, x)**2 !
P_l^m(x) + P_2^1(x) + P_n^{(a,b)}(x) => assoc_legendre(l, m, x) + assoc_legendre(2, 1, x) + jacobi(n, a, b, x) !
L_n^{(\alpha)}(x) + C_n^\lambda(x) => assoc_laguerre(n, alpha, x) + gegenbauer(n, lambda, x) !
j_1(x) + E_1(x) + W(x) \, => jn(1, x) + expint(1, x) + LambertW(x) !
K(k) + E(\sqrt{k}) => elliptic_k(k**2) + elliptic_e(k) !
\mathbf{K}^2(1 - k) + \mathbf{K}'(k) => elliptic_k((1 - k)**2)**2 + elliptic_k(1 - k**2)
\mathbf{D}(k) => (elliptic_k(k**2) - elliptic_e(k**2))/k**2
F(x | m) + \Pi\left(n; x\middle| m\right) => elliptic_f(x, m) + elliptic_pi(n, x, m)
\Gamma (1 + x) \Gamma^2(x) \Gamma(a, x) \gamma(a, x) => gamma(1 + x)*gamma(x)**2*uppergamma(a, x)*lowergamma(a, x)
Γ(x + 1) ζ(2) δ(x - 1) => gamma(x + 1)*zeta(2)*DiracDelta(x - 1)
\psi'(x) + \psi^{(2)}(x + 1) + \psi_3(x) => polygamma(1, x) + polygamma(2, x + 1) + polygamma(3, x) !
\zeta(s, x) + \mathrm{B}(a, x) => zeta(s, x) + beta(a, x)
\delta'(x) + \delta^{(2)}(x - 1) => DiracDelta(x, 1) + DiracDelta(x - 1, 2)
\mathrm{Li}_2(-x) + \text{Li}_{3}^{2}(x) + Li_s(x) => polylog(2, -x) + polylog(3, x)**2 + polylog(s, x)
\operatorname{Ai}(x) + Bi(x + 1) + \mathrm{Ai}'(x) => airyai(x) + airybi(x + 1) + airyaiprime(x)
x\,{}_2F_1(a, b; c; x) + {}_{1}F_{1}\left(1; 2; -x\right) => x*hyper((a, b), (c,), x) + hyper((1,), (2,), -x)
\,_0F_1(; 1; x) + {_3}F_2\left({1, 1, 1 \atop 2, 2}; x\right) => hyper((), (1,), x) + hyper((1, 1, 1), (2, 2), x)
\operatorname{sh} x + \mathrm{arctg}\, x + \operatorname{si}(x) + \lg x => sinh(x) + atan(x) + Si(x) - pi/2 + log10(x)
\operatorname{arc\,sin} x + \mathrm{erfc}(x) + {\rm erf}(x) => asin(x) + erfc(x) + erf(x)
T_0(1 - x) => T_0*(1 - x) !
I_0(1 + x) \, => I_0*(1 + x) !
e^{-\beta(x - \mu)} => exp(-beta*(x - mu)) !
\Gamma\left(x + 1\right) + \Gamma => gamma(x + 1) + Gamma
K (1 - x/K) \, => K*(1 - x/K)
"""
TYPESETTING = r"""
\displaystyle\int\nolimits_0^1 \Big( x + 1 \Big)\; \mathrm dx => x + 1 @x 0 1
{\displaystyle \int _{0}^{\infty }e^{-x}\,dx} => exp(-x) @x 0 oo
\int_0^1 {{x^2}{\rm{d}}x} => x**2 @x 0 1
\int\limits_0^\pi {{{\sin }^2}x\,dx} => sin(x)**2 @x 0 pi
\mathop{\int}_0^1 x \mathop{}\!\mathrm{d}x => x @x 0 1
\overset{1}{\underset{0}{\int}} x \operatorname{d}\!x => x @x 0 1
\int _ { 0 } ^ { 1 0 } \frac { x ^ { 2 } } { 1 . 5 + x } d x => x**2/(3/2 + x) @x 0 10
\int_{0}^{1} \operatorname { e r f } ( x ) \mathrm { d } x => erf(x) @x 0 1
\int_0^1 \mathrm{x}^{2} \mathrm{~d} \mathrm{x} => x**2 @x 0 1
\int_0^1 \mathrm{xdx} => x @x 0 1
\int_0^1 x \text{ dx} => x @x 0 1
\mathrm{\int_0^1 \sin x\, dx} => sin(x) @x 0 1
\int_0^1 {dx \over 1 + x} => 1/(1 + x) @x 0 1
\int_0^1 {n \choose 2} x \dd{x} => binomial(n, 2)*x @x 0 1
\int_0^1 \left(\begin{array}{c} n \\ k \end{array}\right) x\,dx => binomial(n, k)*x @x 0 1
\int_0^1 \color{red}{x} \hspace{2mm} \textcolor{blue}{y} \kern 2pt dx => x*y @x 0 1
\begin{equation*} \int_0^1 x\,dx. \label{eq:one} \tag{3} \end{equation*} => x @x 0 1
\begin{align} & \int_0^1 (x \\ & + 1)\,dx = \nonumber \\ \end{align} => x + 1 @x 0 1
\begin{array}{l} I = \int_0^1 x\,dx \end{array} => x @x 0 1
\[ \boxed{\int_0^1 x\,dx} \] => x @x 0 1
\( \int_0^1 x\,dx = ? \) => x @x 0 1
$\int_0^1 x\,dx$. => x @x 0 1
$$I(a) = \int_0^1 a x\,dx, \qquad (2.1)$$ => a*x @x 0 1
Evaluate the definite integral: $\int_0^1 x\,dx$ => x @x 0 1
\int_0^1 1\,000 x \cdot 2^x 3^x\,dx => 1000*x*2**x*3**x @x 0 1
\int_0^1 \frac{x}{2e-1} + 1e-3 dx => x/(2*E - 1) + 1/1000 @x 0 1 !
\int_0^2 \left\{\begin{array}{ll} x & x < 1 \\ 1 & \text{otherwise} \end{array}\right. dx => Piecewise((x, x < 1), (1, True)) @x 0 2
\int_0^1 e^{ix} \ell \, dx => exp(I*x)*ell @x 0 1
\int_0^\infty e^{-E/kT} x\,dx => exp(-E_/(k*T))*x @x 0 oo !
\int_0^\infty e^{-x^2/2\sigma^2} dx => exp(-x**2/(2*sigma**2)) @x 0 oo !
\int_0^\pi \cos(2n+1)x \, dx => cos((2*n + 1)*x) @x 0 pi !
\int_0^1 \cos x t \, dt => cos(x*t) @t 0 1
\int_0^1 \exp\{-x^2\} \left[x + 1\right] \{1 + x\}^2 dx => exp(-x**2)*(x + 1)**3 @x 0 1
\int_0^1 e^{-abx} xyz \,dx => exp(-a*b*x)*x*y*z @x 0 1
\int_0^t e^{-(t - t')}\,dt' => exp(-(t - t_prime)) @t_prime 0 t
\int_0^3 \left(x \bmod 2\right) dx => Mod(x, 2) @x 0 3
\int_{-8}^1 \sqrt[3]{x} + \sqrt[5]{-32} + \sqrt[3]{1 + x^2} dx => real_root(x, 3) - 32**(1/5) + (1 + x**2)**(1/3) @x -8 1
\int_0^1 \sinh(a+b)x \cos \left(n+\frac{1}{2}\right) x dx => sinh((a + b)*x)*cos((n + 1/2)*x) @x 0 1 !
\int_0^1 \cos\left(n+1\right) x dx => cos(n + 1)*x @x 0 1 !
\int_0^1 \ln(1+x)^2 dx => log(1 + x)**2 @x 0 1 !
\int_0^1 \overline{a} x \overline{b}^{2} \sin x/x dx => conjugate(a)*conjugate(b)**2*sin(x) @x 0 1
\int_0^1 e^{-x} \cdot 1/2 x dx => exp(-x)*x/2 @x 0 1 !
\int _ { 0 } ^ { 1 } s i n x + l n ( 1 + x ) + L i _ { 2 } ( x ) d x => sin(x) + log(1 + x) + polylog(2, x) @x 0 1
\int_{0}^{1} l n(1+x) d x => log(1 + x) @x 0 1
\int_0^1 \text{arc}\sin x + \operatorname{arc}\operatorname{tg} x + \operatorname{Arsh} x + ch(x) dx => asin(x) + atan(x) + asinh(x) + cosh(x) @x 0 1
\int_0^1 I_0[2\sqrt{x}] {\sl J}_{0}\left(x\right) dx => besseli(0, 2*sqrt(x))*besselj(0, x) @x 0 1
\int_0^1 (\mathbf{C} + \ln x) dx => C + log(x) @x 0 1 !
\int_0^1 I x dx => I*x @x 0 1 !
\int_0^1 x^i dx, \quad i = 1, 2, \dots => x**i @x 0 1
\int_0^1 \cos\frac x2 \binom n2 \frac x2dx => cos(x/2)*binomial(n, 2)*x/2 @x 0 1
∫0 dx => 0
e⁻ˣ² => exp(-x**2)
"""
ONE_TOKEN = r"""
\int_a^bx^nyd x => x**n*y @x a b
\int^b_a x\,dx => x @x a b
\int^\infty_0e^{-x}dx => exp(-x) @x 0 oo
\int_0^12x\,dx => 2*x @x 0 1 !
\int_0^10 x\,dx => x @x 0 10
\int_0^\frac\pi2\sin^22x\,dx => sin(2*x)**2 @x 0 pi/2
\int_0^2\pi x^2dx => pi*x**2 @x 0 2 !
\int_0^1x^2e^xdx => x**2*exp(x) @x 0 1
\int_0^1 x^23^x \log_23 \, dx => x**2*3**x*log(3, 2) @x 0 1
\int_0^1 x^10 + x^12 dx => x**10 + x**12 @x 0 1
\int_0^1 k_BT v_{\mathrm{max}} \sigma^2_x a_nt\,dt => k_B*T*v_max*sigma_x**2*a_n*t @t 0 1
\int_0^1 \frac1x \frac ab \sqrt x^3 dx => a/(x*b)*sqrt(x)**3 @x 0 1
"""
STRUCTURE = r"""
\frac{1}{2\pi}\int_0^{2\pi} \cos x\,dx => cos(x)/(2*pi) @x 0 2*pi
-\int_0^1 x + 1\,dx => -(x + 1) @x 0 1
\int_0^1 \frac{dx}{1 + x} \ln x => log(x)/(1 + x) @x 0 1
\int_0^1 \frac{\ln x \, dx}{1 + x} => log(x)/(1 + x) @x 0 1
\int_0^1 \int_0^2 xydxdy => x*y @x 0 2 @y 0 1
\int_0^1\!\!\int_0^2 \frac{dx\,dy}{1 + xy} => 1/(1 + x*y) @x 0 2 @y 0 1
\int_0^{2\pi}\int_0^1 rdrd\theta => r @r 0 1 @theta 0 2*pi
\int_0^1 dx\, x \int_0^x dy\, y^2 => x*y**2 @y 0 x @x 0 1
\int_0^1 x \int_0^x y\,dy\,dx => x*y @y 0 x @x 0 1
\int_0^1 \left(\int_0^x y\,dy\right) e^x dx => y*exp(x) @y 0 x @x 0 1
\int_0^1 \left[\int_0^x y\,dy\right] dx => y @y 0 x @x 0 1
\iint_{[0,1]^2} x y^2\,dx\,dy => x*y**2 @x 0 1 @y 0 1
\int_{\mathbb{R}} e^{-x^2} dx => exp(-x**2) @x -oo oo
\int_{\theta=0}^{\pi} \sin\theta \, d\theta => sin(theta) @theta 0 pi
\int_0^1 d e^{-x}\, dx => d*exp(-x) @x 0 1
int_(0)^(pi) sin(x) dx => sin(x) @x 0 pi
x^2 for x from 0 to 1 => x**2 @x 0 1
the integral of a t with respect to t from 0 to 1 => a*t @t 0 1
x t from 0 to 1 dt => x*t @t 0 1
integrate x^2 between 1 and 2 => x**2 @x 1 2
the integral from 0 to 1 of t^2 dt => t**2 @t 0 1
-\!\!\!\!\!\int_{-1}^2 \frac{dx}{x} => 1/x @x -1 2
"""
CALLS = r"""
In[1]:= Integrate[x 2^x ArcTan[1, x], {x, 0, 1}] // FullSimplify => x*2**x*atan2(x, 1) @x 0 1
NIntegrate[x y^2, {x, 0, 1}, {y, 0, x}, WorkingPrecision -> 30] => x*y**2 @y 0 x @x 0 1
N[Integrate[EllipticK[m] Gamma[2, m] PolyGamma[m], {m, 0, 1}], 20] => elliptic_k(m)*uppergamma(2, m)*digamma(m) @m 0 1
Integrate[Boole[x > 1] + If[x < 2, x, 0], {x, 0, 3}] => Piecewise((1, x > 1), (0, True)) + Piecewise((x, x < 2), (0, True)) @x 0 3
Integrate[Hypergeometric2F1[1, 2, 3, x] + HypergeometricPFQ[{1}, {}, x], {x, 0, 1}] => hyper((1, 2), (3,), x) + hyper((1,), (), x) @x 0 1
Integrate[Surd[x, 3] + 2 2^(1/4) LegendreP[2, 1, x], {x, -\[Infinity], 0}] => cbrt(x) + 2*2**(1/4)*assoc_legendre(2, 1, x) @x -oo 0
Integrate[Exp[-x/kT], {x, 0, 1}]/2 => exp(-x/kT_)/2 @x 0 1
RootSum[1 + #1 + #1^3 & , Log[x - #1]/(1 + 3 #1^2) & ] => RootSum(z**3 + z + 1, Lambda(z, log(x - z)/(1 + 3*z**2)))
> evalf(Int(GAMMA(x)*Psi(1, x)*Ei(1, x)*gamma, x = 1..2)): => gamma(x)*polygamma(1, x)*expint(1, x)*EulerGamma @x 1 2
int(EllipticK(k) + EllipticF(k, 1/2) + dilog(k), k = 0..1) => elliptic_k(k**2) + elliptic_f(asin(k), 1/4) + polylog(2, 1 - k) @k 0 1
int(x*y^2, [x = 0..y, y = 0..Pi], numeric) => x*y**2 @x 0 y @y 0 pi
int(int(x*y^2, x = 0..y), y = -1..1.5) => x*y**2 @x 0 y @y -1 3/2
int(piecewise(x < 1, x, x < 2, 1) + log[2](x) + arccot(x), x = 0..3) => Piecewise((x, x < 1), (1, x < 2), (0, True)) + log(x, 2) + pi/2 - atan(x) @x 0 3
(%i1) integrate(li[2](x) + psi[1](x) + gamma_incomplete(2, x), x, minf, %pi)$ => polylog(2, x) + polygamma(1, x) + uppergamma(2, x) @x -oo pi
'integrate(expintegral_e1(x)*log_gamma(x)*%gamma, x, 1, inf) => expint(1, x)*loggamma(x)*EulerGamma @x 1 oo
>> syms x; int(sinc(x) + gammainc(x, 2) + 2i, x, [0 Inf]) => sinc(pi*x) + lowergamma(2, x)/gamma(2) + 2*I @x 0 oo
int(nthroot(x, 3)*expint(x), x, -1, 1) => cbrt(x)*expint(1, x) @x -1 1
int(x^2, 0, 1) => x**2 @x 0 1
integral(@(t) t.^2./(1 + t), -Inf, 0, 'RelTol', 1e-8) => t**2/(1 + t) @t -oo 0
integral2(@(x, y) x.*y.^2, 0, 1, 0, @(x) x) => x*y**2 @y 0 x @x 0 1
sp.integrate(x**(S(1)/3)*sp.exp(-x), (x, 0, sp.oo), meijerg=True) => x**(1/3)*exp(-x) @x 0 oo
Integral(x*y**2, (x, 0, y), (y, 0, S.Half)).doit() => x*y**2 @x 0 y @y 0 1/2
scipy.integrate.quad(lambda t: special.jv(1, t)*np.exp(2j*t), -np.inf, float('inf'))[0] => besselj(1, t)*exp(2*I*t) @t -oo oo
dblquad(lambda y, x: x*y**2, 0, 1, lambda x: 0, lambda x: x) => x*y**2 @y 0 x @x 0 1
mp.quad(lambda x: mp.gammainc(2, x), [0, mp.inf]) => uppergamma(2, x) @x 0 oo
2*integrate(x*integrate(y, (y, 0, x)), (x, 0, 1)) => 2*x*y @y 0 x @x 0 1
Integrate[K (x), {x, 0, 1}, Assumptions :> True] (* a product *) => K*x @x 0 1
restart; assume(a > 0): int(a*x, x = 0..1); => a*x @x 0 1
int(frac(x), x, -1, 1) => x - sign(x)*floor(Abs(x)) @x -1 1
sage: integral(x^2, x, 0, 1) => x**2 @x 0 1
from sympy import *; a, b = symbols('a b', positive=True); integrate(a*x, (x, 0, b)) => a*x @x 0 b
value, error = quad(lambda x: sinc(x) + sp.jn(0, x), 0, 1, points=[0.5]) => sinc(pi*x) + besselj(0, x) @x 0 1
quad(lambda x: sinc(x) + cbrt(x) + exp(j*x) + euler, [0, 1], maxdegree=8) => sinc(x) + x**(1/3) + exp(I*x) + EulerGamma @x 0 1
"""
REFUSED = r"""
\int_0^1 x \, d(x^2) => differential was not understood
\int_0^1 x \, d\sin x => differential was not understood
\int_0^1 x \, d^2x => differential was not understood
\int_0^1 x \, \mathrm{d}x^2 => differential was not understood
\int_0^1 x \, d\mu(x) => differential
\int_0^1 dF(x) \, x => differential
\int_0^1 \frac{x}{\sin dx} => differential was not understood
\int_0^1 \frac{dx}{x} + 1 => only one term
\int_0^1 x\,dx\,dy => one differential
\int_0^1 \int_0^1 x y\,dx => its differential
\int_0^1 x\,dx + \int_1^2 x\,dx => one integral
\left(\int_0^1 x\,dx\right)^2 => multiple of one
\ln \int_0^1 x\,dx => multiple of one
x \int_0^1 x\,dx => multiple of one
\frac{d}{da} \int_0^1 a x\,dx => multiple of one
3. \int_0^1 x\,dx => multiple of one
Differentiate $\int_0^1 x\,dx$ => multiple of one
\int_0^1 x\,dx = \frac12 => one differential
\int_C x\,dx => both of its limits
\oint x\,dx => contour
\int_0^1 \prod_{n=1}^3 x^n dx => products
\int_0^12 x\,dx => \^\{12\}
\int_0^2\pi \sin x\,dx => \^\{2\\pi\}
\int x^23\,dx => \^\{23\}
\int_0^1 \left\{\frac{1}{x}\right\}^2 dx => frac\(
\int_0^2 [x^2]\,dx => floor\(
\int_0^1 f(x)\,dx => functions=
\int_0^1 S(\sqrt{x})\,dx => functions=
\int_0^1 \Phi(2x)\,dx => functions=
\int_0^1 Q_n(x)\,dx => functions=
\int_0^1 \mathbf{J}_1(x)\,dx => functions=
\int_0^1 T_{in}(x)\,dx => functions=
\int_0^1 \operatorname{sn} x\,dx => functions=
\int_0^1 \mathrm{ber}(x)\,dx => functions=
\int_0^1 P_n(2x - 1)\,dx => legendre\(n, x\)
\int_0^1 T_0(x/L)^2\,dx => T_0\*
\int_0^1 H_{1/2}(x)\,dx => struveh
\int_0^1 H_x\,dx => harmonic
\int_0^2 \theta(x - 1)\,dx => Heaviside
\int_0^1 K(m)\,dm => elliptic_k\(m\)
\int_0^1 \operatorname{Li}(x)\,dx => li\(x\)
\int_0^1 \operatorname{erf}^{-1}(x)\,dx => inverse
\int_1^2 1/2x\,dx => denominator ends
\int_0^1 \sin\theta\, r\,dr => argument of sin
\int_0^1 \phi \varphi x\,dx => one symbol
\int_0^1 speed\,x\,dx => symbols=
\int_0^1 \begin{matrix} x \\ y \end{matrix} dx => arrays
\begin{aligned} x \\ y \end{aligned} => one formula
P\int_{-1}^1 \frac{dx}{x} => principal value
EllipticK(x) => elliptic_k\(m\)
dilog(x) => polylog
Integrate[f[x], x] => functions=
Integrate[Exp[-ax], x] => a\*x
Integrate[x, {x, 0, 1}, Foo -> 1] => option Foo
Integrate[x y, x, y] => write it as
int(Zeta(1, x), x = 2..3) => derivatives of zeta
integrate(x, (x, 0)) => write it as
exp(integrate(x, (x, 0, 1))) => multiple of one
x squared => was not understood
\int_0^1 \cos n\arccos x\,dx => argument of cos
\int_0^1 \arctan ae^x\,dx => argument of arctan
\int_0^1 \ln 2\sin x\,dx => argument of ln
\int_0^1 \cos(n+1)(x-a)\,dx => angle ends
\int_0^1 \sin(m-n)ax\,dx => angle ends
∫ => empty
∫01 x dx => lost their places
\int_0^L \sin n\pi x/L\,dx => argument of sin
\int_0^1 \ln 1/x\,dx => argument of ln
\int_0^1 \ln 2\,x\,dx => argument of ln
\int_0^1 \sin{2}x\,dx => argument of sin
\int_0^1 \ln{x}^2\,dx => argument of ln
\int_0^1 e^-2x\,dx => exponent ends
\int_0^1 x^1/2\,dx => exponent ends
\int_0^1 x^{n}!\,dx => exponent ends
\int_0^1 \ln^{(n)}(x)\,dx => derivative
\int_0^1 sh x\,dx => operatorname
\int_0^1 f(1 - x)\,dx => functions=
\int_0^1 Q_n(1 - 2x)\,dx => functions=
\int_0^1 \mathcal{J}_0(x)\,dx => functions=
\int_0^1 E(1 - x)\,dx => elliptic_e
\int_0^1 Y_l^m(x)\,dx => no power
\int_0^1 (H_1(x) - Y_1(x))\,dx => struveh
\int_0^1 e^{-\delta(t - 1)}\,dt => delta\*
\int_0^1 \int_0^1 \{x + y\}\,dx\,dy => frac\(
\int_0^1 \left\{\frac{1}{x(1-x)}\right\}^2 dx => frac\(
\int_0^1 0.\overline{3} x\,dx => repeating decimal
Integrate[DiracDelta[x, 1], {x, -1, 2}] => one factor for each
Integrate[2e-3 x, x] => as a symbol
integrate(1.5b0*x, x, 0, 1) => 1.5e0
integral(@(x) x.^2.^3, 1, 2) => from the left
int(t^2, t, 1) => write it as
"""
SYMBOLS = {"E_": "E", "kT_": "kT"}  # the tables' own parser would read these names otherwise


def cases(table):
    return [tuple(part.strip() for part in line.rsplit(" => ", 1)) for line in table.strip().splitlines()]


def meaning(text):
    for marked, name in SYMBOLS.items():
        if marked in text:
            return collect(parse(text.replace(marked, name), [name]))
    return collect(parse(text))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [case for table in (SPECIAL_FUNCTIONS, TYPESETTING, ONE_TOKEN, STRUCTURE, CALLS) for case in cases(table)],
)
def test_reads(typed, expected):
    warnings, (integrand, *limits) = [], expected.removesuffix(" !").split(" @")
    whole = parse_whole(typed, warnings=warnings)
    assert to_text(collect(whole.integrand)) == to_text(meaning(integrand))
    assert [f"{name or 'x'} {to_text(low)} {to_text(high)}" for name, low, high in whole.limits] == limits
    assert bool(warnings) == expected.endswith(" !"), warnings


@pytest.mark.parametrize(("typed", "cause"), cases(REFUSED))
def test_refuses(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_whole(typed)


@pytest.mark.parametrize(
    ("start", "piece", "end"),
    [(r"\int ", "(dx)", "dx"), ("", "dx+", "x"), ("", "int(", ""), ("", "N(x)", "int(x,x)"), ("x,", "a,", "b>0")],
)
def test_a_long_repetition_is_refused(start, piece, end):
    with pytest.raises(InputError):
        read_problem(start + piece * (9900 // len(piece)) + end, None, ())


@pytest.mark.parametrize(
    ("typed", "assumed"),
    [
        ("a = Symbol('a', positive=True); integrate(a*x, (x, 0, 1))", "a > 0"),
        ("declare([m, n], integer)$ integrate(m*x^n, x, 0, 1);", "m integer; n integer"),
        ("syms x n; assume(n, {'positive', 'integer'}); int(x^n, x, 0, 1)", "n > 0; n integer"),
        (r"\int_0^1 a x\,dx \quad \text{for all } a > 0", "a > 0"),
    ],
)
def test_declarations_are_assumptions(typed, assumed):
    assert "; ".join(map(str, read_problem(typed, None, ()).assumptions)) == assumed


def test_the_outside_sample():
    for row in data_rows("pasted.csv"):
        if not row["integrand"]:
            with pytest.raises(InputError):
                read_problem(row["typed"], None, ())
            continue
        problem = read_problem(row["typed"], None, ())
        assert collect(problem.integrand) is meaning(row["integrand"]), row
        assert problem.limits_as_text == json.loads(row["limits"]), row


@pytest.mark.parametrize(
    ("typed", "symbols", "functions", "read"),
    [
        (r"J_0(x) \,", ["J_0"], [], "J_0*x"),
        (r"\delta(x - 1)", ["delta"], [], "delta*(x - 1)"),
        (r"P_n(2x - 1) \,", ["P_n"], [], "P_n*(2*x - 1)"),
        (r"e^{ix}", ["i"], [], "exp(i*x)"),
        (r"\psi(x)", [], ["psi"], "psi(x)"),
        (r"T_{0}(1 - x)", [], ["T_0"], "T_0(1 - x)"),
        (r"J_{0}(x)", [], ["J"], "J_0(x)"),
    ],
)
def test_the_options_settle_a_doubt(typed, symbols, functions, read):
    warnings = []
    assert to_text(parse(typed, (), warnings, Vocabulary.of(symbols, functions))) == read
    assert warnings == []


@pytest.mark.parametrize(
    ("typed", "value", "conditions"),
    [
        (r"\int_0^\infty e^{-x} J_0(x) dx", "1/sqrt(2)", []),
        (r"\int_0^\infty e^{-ax}\,dx, \quad a > 0", "1/a", []),
        (r"\int_0^\infty e^{-ax}\,dx \qquad (a > 0)", "1/a", []),
        (r"$\int_0^\infty e^{-ax}\,dx$ for $a > 0$.", "1/a", []),
        (r"\int_0^\infty e^{-ax}\,dx \quad \text{where } a \ge 1", "1/a", []),
        (r"\int_0^\pi \cos nx\,dx \quad [n = 1, 2, \ldots]", "0", []),
        (r"\mathrm{P.V.} \int_{-1}^{2} \frac{dx}{x}", "log(2)", []),
        ("Integrate[Exp[-a x], {x, 0, Infinity}]", "1/a", ["a > 0"]),
        ("Integrate[Exp[-a b x], {x, 0, Infinity}, Assumptions -> a > 0 && b > 0]", "1/(a*b)", []),
        ("Assuming[{Element[n, Integers], n > 0}, Integrate[Cos[n x], {x, 0, Pi}]]", "0", []),
        ("Integrate[Exp[-x/kT], {x, 0, Infinity}, Assumptions -> kT > 0]", "kT", []),
        ("Integrate[1/x, {x, -1, 2}, PrincipalValue -> True]", "log(2)", []),
        ("Integrate[LaguerreL[2, 1, x] Exp[-x], {x, 0, Infinity}]", "1", []),
        ("int(cos(n*x), x = 0..Pi) assuming n::posint;", "0", []),
        ("assume(a > 0)$ integrate(%e^(-a*x), x, 0, inf);", "1/a", []),
        ("syms a positive; int(exp(-a*x), x, 0, inf)", "1/a", []),
        ("exp(-a x) from 0 to oo given that a > 0", "1/a", []),
        ("cbrt(x) from -8 to 1", "-45/4", []),
        (r"\int_{-1}^8 \frac{dx}{\sqrt[3]{x}}", "9/2", []),
    ],
)
def test_values(typed, value, conditions):
    result = symint.integrate(typed, using=["rules"], timeout=30)
    assert (result.value, result.conditions) == (value, conditions)


def test_a_value_that_is_complex_through_a_principal_root_says_so():
    assert [each["code"] for each in symint.integrate("x^(1/3) from -8 to 1").warnings] == ["principal_root"]
    assert symint.integrate("x^(1/3) from 0 to 1").warnings == []
