"""The functions that are defined by Bessel's: the spherical ones, and Hankel's."""

from symint.core.expression.functions.spec import FunctionSpec

CYLINDER = (
    *(
        FunctionSpec(
            f"{kind}n",
            ("", f"{kind}n(u - 1, v) - (u + 1)*{kind}n(u, v)/v"),
            f"sqrt(pi/2)*bessel{kind}(u + 1/2, v)/sqrt(v)",
        )
        for kind in "jy"
    ),
    *(
        FunctionSpec(
            f"hankel{kind}",
            ("", f"(hankel{kind}(u - 1, v) - hankel{kind}(u + 1, v))/2"),
            f"besselj(u, v) {sign} I*bessely(u, v)",
        )
        for kind, sign in ("1+", "2-")
    ),
)
