from symint.analysis.questions import Question
from symint.syntax.parser import parse


def question(text, reference=None):
    return Question(text, "x", parse(text), reference and parse(reference))
