"""The English phrases that may stand around an integral in a question."""

import re

from symint.core.syntax import names
from symint.jobs.spreadsheets.labels import LABEL_NUMBER, LABEL_WORD


def phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


VERB = r"(?:find|evaluate|compute|calculate|determine|work out|solve|give|write down|state|enter|what is|what's)"
INTEGRAL = r"(?:integral|anti-?derivative|primitive)"
SIGN = r"(?:[∫∬∭]|\\i+nt(?![a-z]))"
OPENING = rf"(?:{VERB}|integrate|{INTEGRAL}|please|use|using|let|assum\w+|given|for|the|(?:in)?definite)\b"
SYMBOL = r"\\?(?:[^\W\d_](?:_?[0-9])?|" + "|".join(sorted(names.GREEK)) + r")(?!\w)"
_METHOD = (
    r"(?:(?:an?|the|any) )?(?:(?:suitable|appropriate) )?(?:method of )?(?:integration by )?(?:parts|partial fractions?"
    r"(?: decomposition)?|(?:u-|u |trig(?:onometric)? )?(?:substitution|sub)"
    r"|trig(?:onometric)? identit(?:y|ies)|(?:power|reverse chain) rule|long division|completing the square|hand"
    r"|fundamental theorem of calculus)\b"
)
_CONSTANT = (
    r"(?:(?:the|an?|your) )?(?:\"?\+ ?c\"?|(?:arbitrary |integration )?constant(?: of integration)?(?: \+? ?c)?)"
)

LABELS = (
    phrase(rf"(?:part|integral) \(?(?P<label>{LABEL_NUMBER}|[a-h])(?:[):]+\s*|\.\s+)"),
    phrase(rf"(?P<label>{LABEL_WORD}{LABEL_NUMBER})(?:\s*[.):]+\s*|\s+|$)"),
    phrase(rf"(?P<label>{LABEL_NUMBER}|[a-h])(?:[):]\s*|\.\s+|\.(?=[a-z]{{4}}|{SIGN}))"),
    phrase(rf"(?P<label>\(?{LABEL_NUMBER}\)?)\s+(?=(?:[-\u2013\u2014] )?{OPENING})"),
    phrase(rf"(?P<label>\((?:{LABEL_NUMBER}|[a-h])\))(?:\s+(?![*/^+])|(?={OPENING}|{SIGN}))"),
)
_AMOUNT = r"(?P<points>[0-9]+(?:[.,][0-9]+)?) ?(?:points?|pts?|marks?)\b\.?"
POINTS = (phrase(rf"[(\[] ?{_AMOUNT} ?[)\]]"), phrase(rf"(?:[,;]| [-\u2013\u2014]|(?<=[.?])) {_AMOUNT}$"))
# These say how to work or how to write the answer, and leave the integral as it is.
ADVICE = phrase(
    r"(?:please )?\b(?:(?:and )?(?:show (?:all )?(?:of )?(?:your )?(?:work(?:ing)?|steps)"
    r"|simplify(?: (?:your|the) (?:answer|result))?(?: fully)?)"
    rf"|(?:(?:do not|don't) forget|remember)(?: to)?(?: add| include)? {_CONSTANT}"
    rf"|(?:you (?:may|can) )?(?:include|including|add|omit|ignore) {_CONSTANT}(?: in your answer)?"
    rf"|(?:use|write) \+? ?c (?:for|as) {_CONSTANT}"
    r"|(?:give|giving|leave|leaving|enter|write) (?:an|the|your) (?:exact (?:answer|value)"
    r"|answer (?:exactly|in (?:exact|simplest|closed) form|as a fraction))"
    r"|(?:no|without (?:using )?an?) calculators?|exactly|exact (?:answer|value)(?! of)|required|optional"
    rf"|(?:hint: )?(?:by using|by|using|use|via|try) {_METHOD}(?: to(?= {OPENING}))?)(?!\w)[.!]?"
)
COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NEAREST = {"integer": 0, "whole number": 0, "tenth": 1, "hundredth": 2, "thousandth": 3, "ten-thousandth": 4}
PRECISION = phrase(
    r"(?:please )?\b(?:(?:and )?(?:giv(?:e|ing)|round(?:ing|ed)?(?: off)?|express(?:ing)?"
    r"|writ(?:e|ing)|enter|state|leav(?:e|ing))"
    r"(?: (?:your|the|an?) (?:final |decimal )?(?:answers?|results?|value)| it)?(?: as a decimal)?,? |answers? )?"
    r"(?:(?:correct|accurate|rounded) )?(?:(?:to|with|using) )?(?:at least )?"
    rf"(?:(?<![0-9.])(?P<count>[0-9]{{1,2}}|{'|'.join(COUNTS)}) ?"
    r"(?:(?P<places>decimal places?|decimals|places of decimals?|d\.? ?p)"
    r"|sig(?:nificant|\.)? (?:fig(?:ure)?s?|digits?)|s\.? ?f)(?: of accuracy)?"
    rf"|the nearest (?P<nearest>{'|'.join(NEAREST)}))(?![\w-])[.!]?"
)
EXACT = phrase(r"\bexact(?:ly)?\b|\bclosed form\b|\bas a fraction\b")
_SUBSTITUTION = r"(?:hint: )?\b(?:by using|by|using|use|with|try|let) (?:the substitution )?[uvwz] ?= ?(?P<formula>"
SUBSTITUTIONS = (
    phrase(rf"\({_SUBSTITUTION}[^,;:]+)\)\.?$"),
    phrase(rf"{_SUBSTITUTION}[^,;:]+?)(?:[,;:]|\.(?= )|\.?$| to(?= {OPENING}))"),
)
HINT = phrase(r"(?:\(hint:.*\)|\bhint:.*)\.?$")
CHANGES_THE_PROBLEM = phrase(r"[<>≤≥≠]|\\[lgn]e|\b(?:assum|where|from|respect|between|positive|negative|integer|limit)")
INSTRUCTION = phrase(
    rf"(?:please )?(?:(?P<verb>{VERB})\b:? ?)?(?:the (?:exact )?value of )?(?:(?:the|an|this|one) )?(?:following\b ?)?"
    r"(?:(?P<kind>(?:most )?general|indefinite|definite|improper) )?"
    rf"(?:(?P<noun>{INTEGRAL}s?|integrate)(?![\w(\[])(?: of\b| for\b)?(?: the following\b| the(?= function))?"
    r"(?: function| expression)?(?: below)?)?[ :.,]*"
)
FUNCTION_NAME = re.compile(r"(?:[fgh] ?\((?P<variable>[a-z])\)|y) ?= ?")
VARIABLE = phrase(rf"\b(?:with respect to|w\.?r\.?t\.?) (?:the variable )?(?P<variable>{SYMBOL})")
_END = r"(?=$|[,;:?] |[.?]$|\. | (?:of|where|for|if|when|assuming|given|with)\b)"
LIMITS = (
    phrase(
        rf"\b(?:for {SYMBOL} )?(?:from|between(?: the limits)?|with limits) "
        rf"(?:(?P<variable>{SYMBOL}) ?= ?)?(?P<low>.+?) "
        rf"(?:to|and) (?:(?P<again>{SYMBOL}) ?= ?)?(?P<high>.+?){_END}"
    ),
    phrase(
        r"\b(?:over|on) (?:the interval )?(?:\\left)?[\[(] ?(?P<low>[^,;]+?) ?[,;] ?(?P<high>[^,;]+?) ?"
        rf"(?:\\right)?[\])]{_END}"
    ),
)
RELATION = r"(?:[<>≤≥≠]|!=|\\(?:[lg]eq?|neq?|[lg]t)\b)"
_GIVEN = r"(?:where|for|if|when|with|given(?: that)?|assum(?:e|ing)(?: that)?|provided(?: that)?|suppose(?: that)?)"
CONDITIONS = (
    phrase(rf"^{_GIVEN} (?P<facts>.+?)[,.] (?=(?:{VERB}|integrate)\b)"),
    phrase(rf"[ ,.;]\({_GIVEN} (?P<facts>.+)\)\.?$"),
    phrase(rf"[ ,.;]{_GIVEN} (?P<facts>.+)$"),
    phrase(rf" \((?P<facts>[^(),]*{RELATION}[^()]*)\)\.?$"),
    phrase(rf"[,;] (?P<facts>[^()\[\]{{}}]*{RELATION}[^()\[\]{{}}]*)$"),
)
CONSTANTS = phrase(
    rf"(?<!\w)(?P<names>{SYMBOL}(?:(?:,| and|, and) {SYMBOL})*) (?:is |are )?(?:an? |any )?"
    r"(?P<kind>(?:[a-z]{4,} )*?)constants?(?=$|,| and )"
)
PRINCIPAL_VALUE = phrase(r"\b(?:(?:the )?(?:cauchy )?principal value(?: of)?\b|p\. ?v\.|pv(?= ?(?:∫|\\int|of\b)))")
