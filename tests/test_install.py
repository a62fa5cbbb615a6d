"""The package as users install it: away from the checkout, with no extra."""

import json
import subprocess
import sys

import pytest

from tests.support import ROOT


def run(*command, **options):
    return subprocess.run([str(part) for part in command], capture_output=True, text=True, timeout=900, **options)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """Of one environment, so that the dependencies are fetched once."""
    folder = tmp_path_factory.mktemp("light")
    run(sys.executable, "-m", "venv", folder, check=True)
    return folder / "bin"


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_light_install_integrates(scripts, tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT, check=True)  # through the sdist
        (target,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        target = f"git+{ROOT.resolve().as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    run(scripts / "pip", "uninstall", "--yes", "symint", check=True)
    run(scripts / "pip", "install", "--no-compile", target, check=True)

    installed = {package["name"] for package in json.loads(run(scripts / "pip", "list", "--format=json").stdout)}
    assert not installed & {"torch", "ray"}
    for integrand, source in (("sec(x)^2", "models"), ("atan(x)", "rules")):
        done = run(scripts / "symint", "integrate", integrand, "--json", "--timeout=60", cwd=tmp_path)
        assert json.loads(done.stdout)["source"] == source
    assert run(scripts / "symint", "calculate", "((21-6)*2)", "--unchecked").stdout.endswith("\n30\n")
    done = run(scripts / "symint", "serve")
    assert (done.returncode, "[serve]" in done.stderr) == (2, True)
    assert list(scripts.parent.glob("lib/*/site-packages/symint/serving/page/katex/fonts/*.woff2"))
    done = run(scripts / "symint", "train", "--data=a", "--output=b", "--model=lstm-string-irpp", cwd=tmp_path)
    assert (done.returncode, "[train]" in done.stderr) == (2, True)
