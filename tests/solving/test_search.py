"""The graph of goals, walked depth first, and the tables of rules."""

import pytest

from symint.core.expression import add, number
from symint.core.expression.collecting import collect
from symint.engine.options import METHODS
from symint.presenting.classroom.course import COURSE, TOPICS
from symint.solving.catalogue import in_order
from symint.solving.search.depth_first import DepthFirstSearch


class Scripted(DepthFirstSearch):
    """A goal is a letter. A move is a number, and the letters of the goals that are added to it."""

    def __init__(self, **script):
        super().__init__()
        self.script, self.made = script, []

    def rules_for(self, key):
        return [("only", 1)]

    def apply(self, rule, key):
        for move in self.script.get(key, ()):
            self.made.append(move)
            yield move

    def parts(self, move):
        return move[1]

    def assemble(self, move, answers):
        return collect(add(number(move[0]), *answers))

    def answers(self, allowance):
        return [solution.answer.label for solution in self.solutions("a", allowance)]


def test_a_larger_allowance_finds_longer_chains_and_makes_no_move_twice():
    search = Scripted(a=[(1, "bc"), (7, "")], b=[(10, "c")], c=[(100, "")])
    assert (search.answers(1), search.answers(3)) == ([7], [211, 7])
    assert len(search.made) == 4
    assert [key for key, _ in search.steps("a", next(search.solutions("a", 3)))] == ["a", "b", "c"]


def test_no_work_is_done_beyond_a_failed_part_a_cycle_or_the_solution_that_is_wanted():
    search = Scripted(a=[(1, "bc"), (2, ""), (3, "")], b=[(4, "a")], c=[(5, "")])
    assert next(search.solutions("a", 9)).answer.label == 2
    assert [known for known, _ in search.made] == [1, 4, 2]


@pytest.mark.parametrize("is_generic", [False, True])
def test_no_two_rules_share_a_priority(is_generic):
    """Their order would then depend on where they are filed."""
    priorities = [(entry.delay, entry.rank) for entry in in_order(is_generic)]
    assert len(set(priorities)) == len(priorities)


def test_each_rule_of_the_course_has_a_topic_and_each_method_a_rule():
    assert len(TOPICS) == len(COURSE)
    assert {method for topic in TOPICS.values() for method in topic.methods} == set(METHODS)
