from symint.core.syntax.parser import parse
from symint.learning.analysis.questions import Question


def question(text, reference=None):
    return Question(text, "x", parse(text), reference and parse(reference))
