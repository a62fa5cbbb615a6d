import json
from collections import defaultdict
from random import Random

import pytest

import symint
from symint.core.expression.derivative import derivative
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.learning.corpus.skeleton import skeleton
from symint.learning.corpus.storage import read_manifest, read_pairs
from symint.learning.training.data import Data
from symint.learning.training.settings import Holdout
from symint.learning.training.sketches import accuracy_of
from symint.models.folders import ModelSet
from tests import oracle
from tests.support import run_symint


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("general") / "corpus"
    done = run_symint("generate", "--corpus", "general", "--pairs", 600, "--output", folder, "--no-ray")
    assert done.returncode == 0, done.stderr
    return folder


def test_a_skeleton_has_no_numbers_parameters_or_order():
    texts = ["x**2*sin(2*x + 1)", "-n*sin(7 - 3*x)*x**5", "x**2*sin(2*x)", "x**2*cos(2*x + 1)"]
    first, same, *others = (skeleton(parse(text)) for text in texts)
    assert (first == same, first in others) == (True, False)


@pytest.mark.slow
def test_every_kind_is_there_and_no_skeleton_is_in_two_splits(corpus):
    pairs, splits = read_pairs(corpus, "train", "validation", "test"), defaultdict(set)
    assert set(read_manifest(corpus).kinds) == {"backward", "forward", "derived", "paper"}
    assert len({pair.fingerprint for pair in pairs}) == 600
    for pair in pairs:
        splits[skeleton(parse(pair.integrand))].add(pair.split)
    assert {len(each) for each in splits.values()} == {1}
    for pair in Random(0).sample([pair for pair in pairs if not parse(pair.integrand).symbols - {"x"}], 25):
        assert oracle.is_antiderivative(pair.integrand, pair.antiderivative), pair


@pytest.mark.slow
def test_a_model_trained_on_it_solves_with_numbers_that_it_never_saw(corpus, tmp_path):
    options = ["--model", "lstm-string-polish", "--epochs", 20, "--batch-size", 16, "--width", 64]
    done = run_symint("train", "--data", corpus, "--output", tmp_path, *options)
    assert done.returncode == 0, done.stderr
    result = symint.integrate("83*cos(97*x)", models=tmp_path, using=["models", "fit"], timeout=60)
    assert (result.antiderivative, result.source) == ("83*sin(97*x)/97", "fit")

    done = run_symint(
        "evaluate", corpus, "--models", tmp_path, "--using", "models,fit", "--trained-on", corpus, "--json", "--rows", 6
    )
    groups = [score["system"] for score in json.loads(done.stdout)["groups"]]
    assert ("skeleton: new" in groups, "skeleton: in training" in groups, groups[0][:5]) == (True, False, "kind:")


@pytest.mark.slow
def test_a_model_trained_further_on_long_derivatives_points_at_their_parts_and_still_sketches(tmp_path):
    done = run_symint("generate", "--corpus", "long", "--pairs", 1200, "--output", tmp_path / "corpus", "--no-ray")
    assert (done.returncode, " long" in done.stdout) == (0, True), done.stderr
    options = ["--model", "lstm-string-polish", "--epochs", 2, "--batch-size", 16, "--learning-rate", 0.002]
    done = run_symint("train", "--data", tmp_path / "corpus", "--output", tmp_path, "--start-from", "general", *options)
    assert done.returncode == 0, done.stderr
    data, name = Data.read(tmp_path / "corpus"), "lstm-string-polish"
    before, after = (
        accuracy_of(ModelSet.open(each).models[name], data, Holdout(None)) for each in ("general", tmp_path)
    )
    assert 0 < before < after
    inner = "(x**3*tan(x + 2)**5 + sqrt(x + cosh(x))*asinh(7*x))"
    long = to_text(derivative(parse(f"sin({inner})/3"), "x"))
    for integrand in (long, "83*x*cos(97*x)"):
        result = symint.integrate(integrand, models=tmp_path, using=["models", "fit"], timeout=60)
        assert result.source == "fit"
        assert oracle.is_antiderivative(integrand, result.antiderivative)


def test_it_needs_a_number_of_pairs(tmp_path):
    done = run_symint("generate", "--corpus", "general", "--output", tmp_path / "corpus", "--no-ray")
    assert (done.returncode, "needs --pairs" in done.stderr) == (2, True)


def test_a_corpus_of_expanded_derivatives(tmp_path):
    done = run_symint("generate", "--output", tmp_path / "c", "--corpus", "expanded", "--pairs", 30, "--no-ray")
    assert done.returncode == 0, done.stderr
    assert "kinds: 30 expanded" in done.stdout
