import json
import shutil

import pytest

import symint
from symint.models.folders import SHIPPED, ModelSet
from symint.models.variants import VARIANTS

NAME = "lstm-string-polish"


@pytest.fixture
def copied(tmp_path):
    return shutil.copytree(SHIPPED / "paper" / NAME, tmp_path / "mine" / NAME)


def test_the_paper_set_is_complete_and_within_its_allowance():
    models = ModelSet.open("paper").models
    assert list(models) == list(VARIANTS)
    for data in (model.card["data"] for model in models.values()):
        assert data["training_pairs"] + data["validation_pairs"] <= 9_697
        assert data["recipe"]["excluded_files"] == ["kubota_test.csv"]
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) <= 40e6


def test_a_set_may_be_partial_or_a_single_model(copied):
    for folder in (copied, copied.parent):
        assert symint.integrate("cos(x)", models=folder, using=["models"]).model_set.startswith(f"{folder.name}@")
    with pytest.raises(symint.InputError, match="has no lstm-string-irpp"):
        symint.integrate("cos(x)", models=copied.parent, model="lstm-string-irpp")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"version": 99}, "newer_format"),
        ({"normal_form": 99}, "newer_format"),
        ({"digest": "0"}, "damaged_file"),
        ({"vocabulary": None}, "damaged_file"),
    ],
)
def test_a_folder_that_cannot_be_trusted_is_a_clear_error(copied, change, code):
    manifest = copied / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(symint.InputError) as raised:
        symint.integrate("cos(x)", models=copied.parent)
    assert raised.value.code == code
