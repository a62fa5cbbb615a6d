import re
import shlex
import shutil

import pytest
import yaml

from tests.support import ROOT


def load(path):
    return yaml.safe_load((ROOT / path).read_text())


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def symint_commands(text):
    """The arguments of each, in YAML's values, a script or its comments."""
    names = "batch|grade|learn|tune|generate|serve|dashboard|train"
    found = re.findall(rf"(?<![\w/-])symint ((?:{names})\b[^\n|&;`]*)", text)
    return [shlex.split(command, comments=True) for command in found]
