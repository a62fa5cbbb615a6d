"""The range that an answer states for a transform is a part of the answer."""

import pytest

from symint.engine.transform_claims import verify_transform


@pytest.mark.parametrize(
    ("kind", "function", "assume", "right", "too_wide"),
    [
        ("laplace", "exp(2t)", [], "1/(s - 2), Re(s) > 2", "1/(s - 2), re(s) + im(s) > 2"),
        ("laplace", "exp(2t)", [], "1/(s - 2), s > 5, t > 0", "1/(s - 2), s ∈ R"),
        ("laplace", "exp(2t)", [], "For s > 2, the answer is 1/(s - 2)", "For s > 0, the answer is 1/(s - 2)"),
        ("laplace", "1", [], "Integrate. The answer is 1/s", "It converges for all s. The answer is 1/s"),
        ("laplace", "sin(a t)", ["a complex"], "a/(s^2 + a^2), Re(s) > |Im(a)|", "a/(s^2 + a^2), Re(s) > 0"),
        ("laplace", "sin(a t)", [], "a/(s^2 + a^2), Re(s) > |Im(a)|", "a/(s^2 + a^2), s > 0, a complex"),
        ("fourier", "exp(-abs(x))", [], "2/(1 + k^2), k ∈ R", "2/(1 + k^2), abs(im(k)) < 5"),
        ("fourier", "exp(-a abs(x))", [], "2a/(a^2 + k^2), a > 0", "2a/(a^2 + k^2), a + k^2 > 0"),
        ("inverse_laplace", "1/(s - 1)", [], "exp(t), t >= 0", "exp(t), t > -1"),
        ("inverse_laplace", "1/(s - 1)", [], "exp(t), t > 0", "exp(t), s > 0"),
    ],
)
def test_a_right_formula_with_too_wide_a_range_is_not_accepted(kind, function, assume, right, too_wide):
    accepted, refused = (
        verify_transform(kind, function, answer, None, None, 60, assume, None, None) for answer in (right, too_wide)
    )
    assert accepted.verdict == "proved"
    assert (refused.verdict, [each["code"] for each in refused.warnings]) == ("undecided", ["unclear_answer"])
