"""Reads a sheet that has a row for each student and a column for each question, as Forms and Moodle export."""

import re
from collections import Counter, defaultdict
from itertools import combinations, pairwise
from typing import NamedTuple

from symint.jobs.classwork.contents import holds_answers, in_order_of_attempts, is_bookkeeping
from symint.jobs.classwork.headings import ANSWERS, Role, companions, numbered, plain_name, role_of
from symint.jobs.classwork.layout import Answer, Layout, Marking, quoted
from symint.jobs.classwork.prose import Task, asks_to_integrate, names_an_integral, split_label
from symint.jobs.classwork.tasks import TaskReader
from symint.jobs.spreadsheets.columns import is_formula
from symint.jobs.spreadsheets.labels import label_of
from symint.jobs.spreadsheets.table import Row, Table, Wanted, unique_names, unreadable

_VARIABLE_OR_CALL = re.compile(r"x|\b[a-z]\^|[a-z]{2}\([a-z0-9]|\b[tθ]\b|[√\\]|\b(?:sin|cos|tan|sec|ln|log) [a-z]\b")


class _Question(NamedTuple):
    column: str  # of its answers
    name: str
    tasks: list[Task]  # one for each row, since a platform may draw another problem for each student
    keyed: Task | None = None  # the entry of the key that its heading was found under


class WideLayout(Layout):
    def __init__(self, table: Table, rows: list[Row], wanted: Wanted, marking: Marking) -> None:
        super().__init__(table, rows, wanted, marking)
        self._reader = TaskReader(table, wanted, marking.vocabulary)
        self._companions = companions(table)

    def answers(self) -> list[Answer]:
        second_header = self._take_second_header()
        self.drop_summaries()
        paired, spent = self._paired_questions()
        headed = [self._headed_question(name, second_header) for name in self.table.headings if name not in spent]
        order = list(self.table.headings)
        questions = self._chosen(sorted([*paired, *filter(None, headed)], key=lambda each: order.index(each.column)))
        self._check_no_rivals(questions)
        self.students.add_groups(self.rows)
        marked = {question.column for question in questions}
        kept = [name for name in self.table.headings if name not in {*marked, *spent, *self._companions}]
        answers = self._answers_to(questions, kept)
        used = {
            *marked,
            *self.students.columns,
            *self._reader.columns,
            *(name for name, is_used in spent.items() if is_used),
        }
        if left_out := [heading or name for name, heading in self.table.headings.items() if name not in used]:
            self.remarks.append(
                f"{self.table.name}: left out of the marking, as no answers to an integral: {quoted(left_out)}"
            )
        for question in questions:
            if fault := next(filter(None, (task.fault for task in question.tasks)), None):
                self.remarks.append(f"{self.table.name}: {quoted([question.name])} has invalid rows: {fault}")
        if self.students.columns and (nameless := [row.line for row in self.rows if not self.students.read(row).name]):
            self.remarks.append(f"{self.table.name}: rows with no name go by their lines, such as line {nameless[0]}")
        self.remarks += [*self._reader.remarks, *self.answer_cells.remarks]
        return answers

    def _answers_to(self, questions: list[_Question], kept: list[str]) -> list[Answer]:
        """Returns the answers in reading order, each with the row's `kept` cells."""
        students = [self.students.read(row) for row in self.rows]
        students = [
            each if each.name else each._replace(name=f"line {row.line}")
            for each, row in zip(students, self.rows, strict=True)
        ]
        counts, attempts = Counter[tuple[str, ...]](), {}
        for index in in_order_of_attempts(self.table, self.rows):
            counts[students[index].identity] += 1
            attempts[index] = counts[students[index].identity]
        has_attempts = len(counts) < len(students)
        added = unique_names([*kept, "question", "integral", "answer", *["attempt number"] * has_attempts])[len(kept) :]
        names, answers = unique_names(question.name for question in questions), []
        for index, (row, student) in enumerate(zip(self.rows, students, strict=True)):
            for name, question in zip(names, questions, strict=True):
                task, attempt = self._reader.in_row(question.tasks[index], row), attempts[index]
                text, fault = self.read_answer(row, question.column)
                written = text if question.column in row.typed else row.text(question.column)
                cells = {name: row.cells.get(name) for name in kept}
                cells |= zip(added, (question.name, str(task), written, attempt), strict=False)
                answers.append(Answer(row.line, student, name, task, text, fault, cells, attempt))
        return answers

    def _take_second_header(self) -> Row | None:
        """Removes and returns a first row that holds the problems, under a header that only numbers them."""
        if not self.rows:
            return None
        first, headings = self.rows[0], self.table.headings
        owners = [text for name in self.students.columns if (text := first.text(name))]
        cells = [text for name, heading in headings.items() if label_of(heading) and (text := first.text(name))]
        is_named = owners and all(role_of(owner) == Role.PROBLEM or owner in headings.values() for owner in owners)
        is_plain = self.students.columns and not owners and cells and all(map(names_an_integral, cells))
        return self.rows.pop(0) if is_named or is_plain else None

    def _paired_questions(self) -> tuple[list[_Question], dict[str, bool]]:
        """Returns the questions that have columns such as "Question 1" and "Response 1".

        Also returns all the columns of such groups, with whether each was used.
        """
        groups: dict[str, dict[str, tuple[Role, str]]] = defaultdict(dict)
        for name, heading in self.table.headings.items():
            if parts := numbered(heading):
                groups[parts[2]][name] = parts[:2]
        questions, spent = [], dict[str, bool]()
        for label, group in groups.items():
            rivals: dict[str, Role | None] = {name: role for name, (role, _) in group.items() if role in ANSWERS}
            if not rivals:
                spent |= {name: False for name, (role, _) in group.items() if role == Role.TEACHER_ANSWER}
                continue
            chosen = [name for name in rivals if group[name][1] == plain_name(self.marking.answer_column or "")]
            column = chosen[0] if chosen else self.only_answer_column(rivals, group[list(rivals)[-1]][1].title())
            problems = [name for name, (role, _) in group.items() if role == Role.PROBLEM]
            if len(problems) > 1:
                raise unreadable(f"{self.table.name}: question {label} could be in {quoted(problems)}: keep one")
            name = self.table.headings[problems[0] if problems else column]
            keyed = self.marking.key and self.marking.key.find(name, label)
            own = [self._reader.of_cell(row, problems[0]) for row in self.rows] if problems else []
            spent |= dict.fromkeys(group, False)
            if keyed:
                tasks = [self.agreed(keyed, task) for task in own] or [keyed] * len(self.rows)
            elif problems and any(map(_is_an_integral, (row.text(problems[0]) for row in self.rows), own)):
                tasks = own
            else:
                continue
            spent |= dict.fromkeys(problems, True)
            questions.append(_Question(column, name, tasks))
        return questions, spent

    def _headed_question(self, column: str, second_header: Row | None) -> _Question | None:
        """Returns the question that a column's heading sets, or that the key has for it."""
        heading = self.table.headings[column].strip()
        if column in self.students.columns or column in self._companions or role_of(heading) not in (None, Role.ANSWER):
            return None
        if second_header and label_of(heading) and second_header.text(column):
            text, own = second_header.text(column), self._reader.of_cell(second_header, column)
        else:
            text, own = heading, self._reader.of_question(heading.removeprefix("'").removeprefix("="), 1)
        is_integral = _is_an_integral(text, own)
        if keyed := self.marking.key.find(heading) if self.marking.key else None:
            own = self.agreed(keyed, own) if is_integral else keyed
        elif not is_integral:
            return None
        return _Question(column, heading, [own] * len(self.rows), keyed)

    def _check_no_rivals(self, questions: list[_Question]) -> None:
        """Stops if another column could hold the answers to a question that a heading sets or labels."""
        headings, marked = self.table.headings, {each.column for each in questions}
        rivals = [
            (first.column, second.column)
            for first, second in combinations(questions, 2)
            if first.name == second.name or (first.keyed is not None and first.keyed is second.keyed)
        ]
        rivals += [
            (column, after)
            for column, after in (() if self.marking.answer_column else pairwise(headings))
            if column in marked and after not in marked and self._could_answer(after, column)
        ]
        if rivals:
            listed = " or ".join(repr(headings[name] or name) for name in rivals[0])
            message = f"{self.table.name}: the students' answers to one question could be in column {listed}"
            raise unreadable(f"{message}: keep one, under the question's heading")
        headed = {split_label(each.name)[0]: each.name for each in questions if not numbered(each.name)}
        for heading in () if self.marking.answer_column else self.table.headings.values():
            if (parts := numbered(heading)) and parts[0] in ANSWERS and parts[2] in headed:
                message = f"{self.table.name}: the answers could be in column {headed[parts[2]]!r} or {heading!r}"
                raise unreadable(f"{message}: remove one, or pass --key FILE and --answer-column {parts[1].title()!r}")

    def _could_answer(self, column: str, question: str) -> bool:
        """Whether a column that follows a question's, such as "Response" or one with no heading, may hold answers."""
        if not (heading := self.table.headings[column].strip()):
            return not numbered(self.table.headings[question]) and holds_answers(self.rows, column, [question])
        is_filled = any(row.text(column) for row in self.rows)
        is_working = plain_name(heading).endswith("work")
        return role_of(heading) in ANSWERS and is_filled and not (is_working or is_bookkeeping(self.rows, column))

    def _chosen(self, questions: list[_Question]) -> list[_Question]:
        """Returns the questions that `--answer-column` allows, or stops if there are none."""
        headings = self.table.headings
        if wanted := plain_name(self.marking.answer_column or ""):
            questions = [
                each
                for each in questions
                if wanted in (plain_name(headings[each.column]), *(numbered(headings[each.column]) or ())[1:2])
            ]
        if questions:
            return questions
        listed = quoted([heading for heading in headings.values() if heading][:20])
        if wanted:
            raise unreadable(
                f"{self.table.name} has no answers in a column {self.marking.answer_column!r}; it has {listed}"
            )
        if self.marking.key:
            raise unreadable(
                f"no heading of {self.table.name} is a label in the key {self.marking.key.name}; it has {listed}"
            )
        if Role.PROBLEM in map(role_of, headings.values()):
            raise unreadable(
                f"{self.table.name} has no column of answers: name one with --answer-column; it has {listed}"
            )
        raise unreadable(
            f"no heading of {self.table.name} sets an integral: pass --key FILE with the columns 'question' and "
            f"'integrand', or for a row for each answer, --column and --answer-column; it has {listed}"
        )


def _is_an_integral(text: str, task: Task) -> bool:
    """Whether a question sets an integral, be it one that cannot be read. A formula alone sets its own integral."""
    if names_an_integral(text):
        return not task.fault or asks_to_integrate(text)
    is_mathematics = is_formula(task.text) or " from " in task.text
    return not task.fault and is_mathematics and _VARIABLE_OR_CALL.search(split_label(task.text)[1]) is not None
