"""Huge exponents, orders and frequencies, in a process whose memory is capped. `benchmarks/sizes.py` times them."""

import subprocess
import sys

import pytest

from tests.support import ROOT

SCRIPT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
import symint
integrand, options = sys.argv[1], {"timeout": 1, "using": ["rules"]}
print(symint.integrate(integrand, "x", **options).status)
print(symint.integrate(integrand, ("x", 0, 1), **options).status)
print(symint.verify(integrand, f"x^2*({integrand})", "x", timeout=1).verdict)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
MAX_MEGABYTES = 600


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    "integrand",
    [
        "(x+1)^(10^9)*sin(x)^(10^9)",
        "sin(x)^(10^9)",
        "x^(10^9)*exp(x)",
        "1/(x^(10^9)+1)",
        "sin(10^9 x) cos(x)^2/sin(x)",
        "polylog(400, 0.999999)",
        "exp(-x)/x^(10^9)",
        "2^(10^9*x)/(2^x + 1)",
        "cos(10^4*acos(x))",
        "polygamma(10^9, 1/x)",
    ],
)
def test_a_huge_input_gets_a_result_in_bounded_memory(integrand):
    done = subprocess.run([sys.executable, "-c", SCRIPT, integrand], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    *statuses, verdict, kilobytes = done.stdout.split()
    assert set(statuses) <= {"solved", "approximate", "diverges", "not_found", "timeout"}
    assert verdict in ("refuted", "undecided")
    assert int(kilobytes) < 1_024 * MAX_MEGABYTES
