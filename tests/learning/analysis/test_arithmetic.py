import json

import pytest

from symint.learning.analysis.arithmetic_report import published_rows
from symint.learning.analysis.arithmetic_scores import System, measure, score
from tests.calculator.support import python_value
from tests.support import run_symint


def test_measures_with_known_values():
    assert measure(["15", "-15", "12", None], ["15", "15", "13", "7"]) == (25, 100 * 3 / 8, 25)


def test_the_spread_is_over_batches():
    batches = iter([True, False])

    def right_then_halting(texts, _random):
        return [str(python_value(text)) for text in texts] if next(batches) else [None] * len(texts)

    scored = score(System("value", "test", "", right_then_halting), nesting=3, batches=2, size=5, seed=0)
    assert (scored["problems"], scored["sequence"], scored["halted"]) == (10, (50, 50), (50, 50))


def test_the_published_headline():
    row = published_rows("value", "sequence")["published: large, N=100"]
    assert [row[nesting].mean for nesting in (1, 2, 5, 10)] == [100, 89.8, 80.5, 63.4]


@pytest.mark.slow
def test_evaluate_writes_every_table_and_the_figure(tmp_path):
    options = ["--nesting", 1, "--nesting", 6, "--batches", 2, "--batch-size", 5, "--report", tmp_path / "report"]
    done = run_symint("evaluate", "--task", "arithmetic", *options)
    assert done.returncode == 0, done.stderr
    assert done.stdout == (tmp_path / "report" / "arithmetic.md").read_text()
    assert done.stdout.count("## ") == 6
    assert (tmp_path / "report" / "arithmetic.png").read_bytes().startswith(b"\x89PNG")
    scores = json.loads((tmp_path / "report" / "arithmetic.json").read_text())["scores"]
    deep = {
        (each["model"], each["variant"]): each["sequence"][0]
        for each in scores
        if (each["goal"], each["nesting"]) == ("value", 6)
    }
    assert deep["solver", "N=100"] == deep["solver", "N=100, vote first"] == 100
    assert deep["end-to-end", "greedy"] < 50
    assert {("solver", "N=1"), ("solver", "N=100, right-nested"), ("paper-scaled", "N=100")} < deep.keys()


@pytest.mark.slow
def test_a_language_model_is_prompted_padded_and_cut_short(tmp_path):
    """The model is made here, and taught two completions."""
    import tokenizers
    import torch
    import transformers

    from symint import InputError
    from symint.calculator.language_model import PROMPT, LanguageModel

    characters = {character: index for index, character in enumerate("$0123456789+-*()=<END>\n")}
    backend = tokenizers.Tokenizer(tokenizers.models.BPE(characters, []))
    backend.decoder = tokenizers.decoders.Fuse()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="$")
    torch.manual_seed(0)
    shape = {"n_embd": 32, "n_layer": 1, "n_head": 2, "bos_token_id": 0, "eos_token_id": 0}
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config(vocab_size=len(characters), **shape))
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for text, completion in [("(1+2)", "3<END>"), ("((4-9)*3)", "-15\n((")] * 80:
        tokens = tokenizer(PROMPT.format(text) + completion, return_tensors="pt").input_ids
        optimizer.zero_grad()
        model(tokens, labels=tokens).loss.backward()
        optimizer.step()
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "model")

    assert LanguageModel(str(tmp_path / "model")).answer(["(1+2)", "((4-9)*3)"]) == ["3", "-15"]
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="cannot load the language model"):
        LanguageModel(str(tmp_path / "empty"))
