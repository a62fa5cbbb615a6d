"""Reads a sheet that has a row for each answer."""

from collections import Counter

from symint.jobs.classwork.contents import attempt_numbers, holds_answers, is_bookkeeping
from symint.jobs.classwork.headings import ANSWERS, Role, numbered, plain_name, role_of
from symint.jobs.classwork.key import label_column
from symint.jobs.classwork.layout import Answer, Layout, quoted
from symint.jobs.classwork.prose import Task, is_prose, names_an_integral, split_label
from symint.jobs.classwork.tasks import TaskReader, problem_column, with_limit_columns
from symint.jobs.spreadsheets.labels import are_labels, label_of
from symint.jobs.spreadsheets.table import OPENING_ROWS, Row, find_column, tidy_name, unique_names, unreadable


class LongLayout(Layout):
    @property
    def fits(self) -> bool:
        """Whether the sheet has one column for its questions and one for its answers."""
        roles = set(map(role_of, self.table.headings.values()))
        is_wide = any(numbered(each) or label_of(each) or split_label(each)[0] for each in self.table.headings.values())
        has_questions = Role.PROBLEM in roles or (
            self.marking.key and not is_wide and label_column(self.table, self.rows, [])
        )
        named = tidy_name(self.marking.answer_column)
        has_answers = (
            roles.intersection(ANSWERS) or named.isdecimal() or named in map(tidy_name, self.table.headings.values())
        )
        return bool(self.wanted.column or (has_questions and has_answers))

    def answers(self) -> list[Answer]:
        problems, labels = self._question_columns()
        self.drop_summaries(problems or labels)
        table, rows = self.table, self.rows
        opening = [row.text(problems) for row in rows[:OPENING_ROWS]]
        wanted = with_limit_columns(table, self.wanted, "name their columns with --lower-column and --upper-column")
        if wanted.limits and not self.wanted.limits:
            self.remarks.append(f"{table.name}: the limits are taken from the columns {quoted(wanted.limits)}")
        reader = TaskReader(table, wanted, self.marking.vocabulary, opening)
        column = self._answer_column([problems, labels, *reader.columns])
        tasks = [reader.in_row(self._task(reader, row, problems, labels), row) for row in rows]
        questions = [row.text(labels) or str(task) for row, task in zip(rows, tasks, strict=True)]
        self.students.add_groups(rows, questions)
        # The output shows each integral where the sheet's own columns do not.
        texts = (row.text(problems) for row in rows)
        is_reworded = self.marking.key is not None or any(
            text != task.text and (is_prose(text) or names_an_integral(text))
            for text, task in zip(texts, tasks, strict=True)
        )
        added = unique_names([*table.headings, "integral"])[-1]
        attempts = None if plain_name(column) == "attempt" else attempt_numbers(table, rows)
        answers = [
            Answer(
                row.line,
                self.students.read(row),
                question,
                task,
                *self.read_answer(row, column),
                row.cells | {added: str(task)} if is_reworded else row.cells,
                attempt,
                is_tried_alone=bool(attempts),
            )
            for row, question, task, attempt in zip(rows, questions, tasks, attempts or [1] * len(rows), strict=True)
        ]
        self.remarks += [*reader.remarks, *self.answer_cells.remarks, *self._remarks_on_students(answers)]
        return answers

    def _question_columns(self) -> tuple[str | None, str | None]:
        """Returns the column of the problems and the column of their labels."""
        table, rows = self.table, self.rows
        named = table.integrand if self.wanted.column else None
        if self.marking.key:
            if not (labels := named or label_column(table, rows, [])):
                raise unreadable(f"{table.name} has no column of labels to look up in the key: name it with --column")
            return None if named else problem_column(table, rows, "keep one of them"), labels
        problems = named or problem_column(table, rows, "say which with --column")
        labels = label_column(table, rows, [problems])
        if problems is None:
            raise unreadable(
                f"{table.name}: the column {labels!r} numbers the questions, and holds no integrals: pass --key FILE "
                "with the columns 'question' and 'integrand', or name the column of the integrands with --column"
            )
        is_label = labels and role_of(labels) == Role.PROBLEM and are_labels(row.text(labels) for row in rows)
        return problems, labels if is_label else None

    def _task(self, reader: TaskReader, row: Row, problems: str | None, labels: str | None) -> Task:
        own = reader.of_cell(row, problems) if problems and (row.text(problems) or not self.marking.key) else None
        keyed = self.marking.key and self.marking.key.find(row.text(labels))
        if keyed:
            return self.agreed(keyed, own) if own else keyed
        return own or Task(row.text(labels), fault=f"the key has no question {row.text(labels)!r}")

    def _answer_column(self, taken: list[str | None]) -> str:
        table = self.table
        if self.marking.answer_column:
            if (named := find_column(table, self.marking.answer_column)) in taken[:2]:
                raise unreadable(
                    f"{table.name}: the column {named!r} holds the questions: name another with --answer-column"
                )
            return named
        roles = {name: role_of(each) for name, each in table.headings.items() if name not in taken}
        rivals: dict[str, Role | None] = {
            name: role for name, role in roles.items() if role in ANSWERS and name not in self.students.columns
        }
        if not rivals:
            listed = quoted(list(table.headings.values())[:20])
            raise unreadable(f"{table.name} has no column of answers: name one with --answer-column; it has {listed}")
        rivals = {name: role for name, role in rivals.items() if not is_bookkeeping(self.rows, name)} or rivals
        # A column such as "Student" may hold the student's answer, and one such as "Ana" may hold hers.
        unknown = [name for name, role in roles.items() if role in (None, Role.NAME)]
        rivals |= {name: None for name in unknown if holds_answers(self.rows, name, list(rivals))}
        column = self.only_answer_column(rivals, table.headings[list(rivals)[-1]])
        if others := [
            table.headings[name]
            for name, role in roles.items()
            if role in (*ANSWERS, Role.TEACHER_ANSWER) and name != column
        ]:
            self.remarks.append(
                f"{table.name}: the column {table.headings[column]!r} was marked, and not {quoted(others)}"
            )
        return column

    def _remarks_on_students(self, answers: list[Answer]) -> list[str]:
        remarks = []
        nameless = [answer.line for answer in answers if not answer.student.name]
        if nameless and self.students.columns:
            remarks.append(f"{self.table.name}: some rows have no student, such as line {nameless[0]}")
        unknown = [heading for heading in self.table.headings.values() if heading and not role_of(heading)]
        if unknown and not self.students.columns:
            advice = f"if one of {quoted(unknown[:10])} does, pass it as --student-column"
            remarks.append(f"{self.table.name}: no column seems to name the students; {advice}")
        counts = Counter((each.student.identity, each.question, each.attempt) for each in answers if each.student.name)
        repeated = next(
            (each for each in answers if counts[each.student.identity, each.question, each.attempt] > 1), None
        )
        if repeated:
            who = f"{repeated.student.name!r} answers {repeated.question[:60]!r} more than once"
            remarks.append(
                f"{self.table.name}: {who}, and every row counts; if these are two students, add a column of IDs"
            )
        return remarks
