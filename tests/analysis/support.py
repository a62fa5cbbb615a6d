from symint.algebra.parser import parse
from symint.analysis.questions import Question


def question(text, reference=None):
    return Question(text, "x", parse(text), reference and parse(reference))
