"""Says what each column of a class's sheet holds, from its heading."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from symint.jobs.classwork.prose import names_an_integral, split_label
from symint.jobs.spreadsheets.columns import QUESTION_RANK, is_formula, rank_of_name
from symint.jobs.spreadsheets.labels import LABEL_NUMBER, label_of
from symint.jobs.spreadsheets.table import Table, as_text, tidy_name


class Role(Enum):
    FIRST_NAME = auto()
    NAME = auto()
    LAST_NAME = auto()
    IDENTIFIER = auto()  # of a student, such as an email address
    GROUP = auto()  # which several students or questions share, such as a section
    DETAIL = auto()  # which may be a student's or a question's, such as a bare "ID"
    STUDENT_ANSWER = auto()  # by a name that leaves no doubt whose it is
    ANSWER = auto()
    TEACHER_ANSWER = auto()
    PROBLEM = auto()
    RECORD = auto()  # what a platform or a teacher notes beside the answers, such as times and scores


NAMES = (Role.FIRST_NAME, Role.NAME, Role.LAST_NAME)
IDENTITIES = (*NAMES, Role.IDENTIFIER)
ANSWERS = (Role.STUDENT_ANSWER, Role.ANSWER)

_WHOSE = r"(?:(?:student|pupil|learner|candidate|participant|user|school|university|sis|login)(?:'?s'?)? ?)"
_ANSWER = r"(?:answer|ans|response|attempt|solution|result|antiderivative|submission|work)s?"
_PATTERNS = {
    Role.FIRST_NAME: rf"{_WHOSE}?(?:(?:first|given|fore|middle|preferred) ?names?|first|middle"
    r"|vorname|prénom|nombre|имя)",
    Role.LAST_NAME: rf"{_WHOSE}?(?:(?:last|family|sur|second) ?names?|last|(?:last )?initials?|nachname|apellidos?"
    r"|nom(?: de famille)?|фамилия)",
    Role.NAME: rf"{_WHOSE}?(?:(?:full|display|first and last) ?)?names?(?: ?[0-9])?|students?|pupil|learner|participant"
    r"|schüler(?:in)?|élève|étudiant|alumno|estudiante|aluno|nome|naam|студент|ученик|фио"
    r"|respondent|name (?:of student|and surname)|(?:last|first)(?: name)?,? (?:last|first)(?: name)?",
    Role.IDENTIFIER: rf"{_WHOSE}?(?:e ?mail(?: ?address| adresse| id)?(?: ?[0-9])?|user ?name|login|net ?id)"
    rf"|{_WHOSE}?id ?(?:number|no)|{_WHOSE}+(?:id|number|no|#|code)|sid|uid|matrikelnummer"
    r"|(?:roll|matriculation|matric|registration|reg|index) ?(?:number|no)",
    Role.GROUP: r"(?:class|section|group|period|cohort|form|institution|department)(?: name| id| number)?|school",
    Role.DETAIL: r"id|seat(?: number| no)?|date of birth|birth ?date|dob",
    Role.STUDENT_ANSWER: rf"(?:{_WHOSE}|(?:submitted|given|their|your|my) ){_ANSWER}"
    rf"|{_ANSWER} (?:given|submitted|(?:of )?student)",
    Role.TEACHER_ANSWER: rf"(?:correct|right|model|expected|reference|official|true|teacher(?:'?s)?) ?"
    rf"(?:{_ANSWER}|value)|(?:answer |solution )?key|expected|reference|mark scheme"
    rf"|{_ANSWER} (?:key|correct|teacher|expected|model)",
    Role.ANSWER: rf"(?:final )?{_ANSWER}|candidate|submitted",
    Role.PROBLEM: r"(?:question|problem) (?:text|statement)|task|prompt",
    Role.RECORD: r"time ?stamp|date|state|status|started(?: on)?|completed|time taken|duration|total(?: score| points)?"
    r"|(?:start|completion|last modified|grade posted) time|difficulty|level|week"
    r"|(?:[a-z']+ )?(?:score|grade|marks?|points?)(?: ?/ ?[0-9., ]+)?"
    r"|(?:quiz )?feedback|comments?|notes?|hints?|method|substitution|topic|symint .*|input symint .*",
}
_MAY_IDENTIFY = re.compile(r"[\w ./']{0,30}(?:name|mail|\bid|\bperiod|\bsection|\bmatric\b.*)")
_SHARED = re.compile(r"\b(?:period|section|class|course|quiz|test|assignment|teacher|tutor|instructor)")
_ASKS = re.compile(r"^(?:please )?(?:(?:what is|what's|enter|type|write|select) )?your (?!answer|response|solution)")
_COMPANION = re.compile(
    r".*[\[(](?:score|feedback|comments?|key|correct(?: answer)?)[\])]"
    r"|(?:points|feedback) [-\u2013] .*|q\. ?[0-9]+ ?/[0-9.,]+"
    rf"|(?:(?:q|question ?){LABEL_NUMBER}[ _:-]+)(?:score|marks?|points?|grade|feedback|comments?|working|confidence)",
    re.DOTALL,
)
_NUMBERED = (
    re.compile(rf"(?P<family>[a-z' ]+?)[ #]*(?:(?:to |for )?(?:q|question) ?)?(?P<label>{LABEL_NUMBER})"),
    re.compile(rf"(?:q|question ?|problem ?)(?P<label>{LABEL_NUMBER})[ :.-]+(?P<family>[a-z' ]+)"),
)
_SHORT_FAMILIES = {"q": Role.PROBLEM, "a": Role.ANSWER, "r": Role.ANSWER}


def plain_name(heading: str) -> str:
    """Returns a heading in lower case, without the punctuation in which spellings of one name differ."""
    return " ".join(re.sub(r"[-_]", " ", tidy_name(heading).replace("\u2019", "'")).split()).strip(".?: ")


def role_of(heading: str) -> Role | None:
    if rank_of_name(heading) is not None:
        return Role.PROBLEM
    name = _ASKS.sub("", plain_name(split_label(heading.strip())[1]))
    for spelling in (re.sub(r"[()]", "", name), re.sub(r" ?\(.*\)$", "", name).rstrip("?:. ")):
        for role, pattern in _PATTERNS.items():
            if re.fullmatch(pattern, spelling):
                return role
    if not _MAY_IDENTIFY.fullmatch(name) or names_an_integral(name):
        return None
    return Role.GROUP if _SHARED.search(name) else Role.DETAIL


def holds_questions(heading: str) -> bool:
    """Whether a column of problems has a name such as "Question", so that its cells may be words or labels."""
    return rank_of_name(heading) in (None, QUESTION_RANK)


def is_companion(heading: str) -> bool:
    """Whether the column holds a score, feedback or the right answer for another column."""
    return _COMPANION.fullmatch(tidy_name(heading)) is not None


def companions(table: Table) -> set[str]:
    """Returns all such columns. After a question, Canvas puts one whose heading is the points that it is worth."""
    return {name for name, heading in table.headings.items() if is_companion(heading)} | {
        name
        for (_, before), (name, heading) in pairwise(table.headings.items())
        if re.match(r"[0-9]{3,}: ", before) and re.fullmatch(r"[0-9.]+", heading)
    }


def numbered(heading: str) -> tuple[Role, str, str] | None:
    """Returns the role, the family and the label of a heading such as "Response 2" or "Q2 answer"."""
    for pattern in _NUMBERED:
        if match := pattern.fullmatch(plain_name(heading)):
            role = _SHORT_FAMILIES.get(match["family"]) or role_of(match["family"])
            if role in (*ANSWERS, Role.TEACHER_ANSWER, Role.PROBLEM):
                return role, match["family"], str(label_of(match["label"]))
    return None


def with_repeats_numbered(table: Table) -> Table:
    """Numbers the headings of a sheet that repeats "Question" and "Response" for each question."""
    roles = {name: role_of(heading) for name, heading in table.headings.items()}
    order = [role in ANSWERS for role in roles.values() if role in (Role.PROBLEM, *ANSWERS)]
    problems = [tidy_name(table.headings[name]) for name, role in roles.items() if role == Role.PROBLEM]
    if len(problems) < 2 or len(set(problems)) > 1 or order != [False, True] * len(problems):
        return table
    headings, number = dict(table.headings), 0
    for name, role in roles.items():
        number += role == Role.PROBLEM
        if role in (Role.PROBLEM, *ANSWERS):
            headings[name] += f" {number}"
    return replace(table, headings=headings)


def with_upper_headings(table: Table) -> Table:
    """Heads each column of answers by its question, where that stands above headings such as "Answer" and "Mark"."""
    headings = {name: heading or table.above.get(name, "") for name, heading in table.headings.items()}
    roles = {name: role_of(heading) for name, heading in table.headings.items()}
    spans: list[list[str]] = []
    for name in headings:
        if not spans or table.above.get(name):
            spans.append([])
        spans[-1].append(name)
    spans = [span for span in spans if any(roles[name] in ANSWERS for name in span)]
    if not spans or Role.PROBLEM in roles.values():
        return table
    for span in spans:
        question = table.above.get(span[0], "")
        answers = [name for name in span if roles[name] not in (Role.RECORD, Role.TEACHER_ANSWER)]
        if len(answers) > 1 or not (label_of(question) or names_an_integral(question) or is_formula(question)):
            return table
        headings[answers[0]] = question
    remark = f"{table.name}: the questions are taken from the row above the header"
    return replace(table, headings=headings, remarks=[*table.remarks, remark])


def count_headings(named: Collection[str], has_key: bool, cells: Sequence[Any]) -> int:
    """Counts the cells that look like a class's headings, or returns 0 if the row could head no sheet of answers.

    `named` holds the headings that the user has given as options.
    """
    texts = [text for cell in cells if (text := as_text(cell).strip()[:500])]
    given = sum(tidy_name(text) in map(tidy_name, named) for text in texts)
    roles = [role for text in texts if (role := role_of(text))]
    questions = sum(bool(numbered(text) or names_an_integral(text) or is_companion(text)) for text in texts)
    if has_students := any(role in (*IDENTITIES, Role.GROUP, Role.DETAIL) for role in roles):
        questions += sum(label_of(text) is not None for text in texts if not numbered(text))
    is_header = given or questions or any(role in ANSWERS for role in roles)
    if is_header or (has_students and (has_key or Role.PROBLEM in roles or any(map(is_formula, texts)))):
        return 2 * (given + len(roles)) + questions
    return 0
