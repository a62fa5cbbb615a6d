"""The English phrases that may stand around an answer, and those that withdraw it."""

import re


def _phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.DOTALL)


def _words(pattern: str) -> str:
    """Returns a pattern for whole words, with any blanks between them."""
    return r"(?<![A-Za-z\\_])(?:" + pattern.replace(" ", r"\s+") + r")(?![A-Za-z_])"


_METHOD = (
    r"(?:by|using|via|after) (?:(?:an?|the) )?(?:(?:integration|integrating) by parts|parts|partial fractions"
    r"|(?:u-|u |trig(?:onometric)? )?sub(?:stitution)?|(?:power|(?:reverse )?chain) rule|symmetry|ftc"
    r"|fundamental theorem(?: of calculus)?|(?:limit |direct )?comparison(?: test)?|p[-\s]test|integrating"
    r"|simplifying|evaluating|substituting back)"
)
_THEREFORE = r"so|thus|hence|therefore|then|finally"
_OBTAIN = r"(?:we|i|you|one) (?:gets?|got|have|obtains?|finds?|found)(?: that)?"
_NUMBER_WORD = r"[0-9]{1,2}|one|two|three|four|five|six|seven|eight|nine|ten"

# These may open an answer, in any order. None of them can change its meaning.
LEAD_IN = _phrase(
    r"(?:\s*(?:[:,∴]|\\therefore\b|Out\[[0-9]+\]|"
    + _words(
        rf"{_METHOD}|{_THEREFORE}|{_OBTAIN}|and|the|an|my|our|its?|this|that|which|final|exact|general|given"
        r"|(?:in)?definite|improper|answer|ans|result|solution|area|value(?: of(?= (?:the|this) ))?"
        r"|(?:integral|anti-?derivative)(?! (?:of|from)\b|[(\[_]|\s+[^\s=≈:,A-Za-z\\]|\s+(?:[a-z]\b|\\(?!int|approx)))"
        r"|integral(?=\s+∫)|(?:volume|length|distance|work|probability|total|sol|res|out(?:put)?|expr)(?=\s*=)"
    )
    + r"))*"
)
SIGN = _phrase(
    r"(?P<near>[≈≃≅≐]|~=|\\(?:approx|simeq|doteq|cong|sim)(?![A-Za-z])|(?<![^\s=])~(?=\s*-?\.?[0-9])|"
    + _words(r"approximately(?: equal to)?|approx\.?|about|roughly|around|rounds to")
    + r")|(?P<equals>=>|->|[⇒→⟹]|\\(?:Rightarrow|implies|rightarrow|to|equiv)(?![A-Za-z])|(?<![<>!])[:=]?=|"
    + _words(
        r"(?:is|equals?)(?: equal)?(?: to)?|(?:evaluates|converges|simplifies|comes) to"
        r"|converges|convergent|gives|becomes|i\.e\."
    )
    + rf"|(?<=it)'s\b)|(?P<or>{_words('or')})"
    + rf"|(?P<then>∴|\\therefore\b|{_words(f'{_THEREFORE}|{_OBTAIN}')}|,\s*which(?![A-Za-z]))"
)
# In Mathematica's `2. Sin[x]` the point belongs to the number.
SENTENCE_END = re.compile(
    r"(?<![.0-9])(?<!i\.e)(?<!approx)\.(?=\s)|(?<!\.)\.(?=\s+(?:[A-Z][a-z]+[\s,:]|I g)|\s{3}|\s*\n)|(?P<line>\n)"
)
CLAUSE_END = _phrase(rf"[,:;](?=\s+{_words(f'(?:and )?(?:{_THEREFORE}|{_OBTAIN}|the (?:final )?answer)')})")
FINAL_ANSWER = _phrase(_words(r"answer") + r"\s*(?:is\b|[:=])")
# Earlier working that holds one of these has already named a result.
EARLIER_RESULT = _phrase(_words(r"answer|result|value|integral|it") + r"\s*(?:is\b|equals\b|[:=≈])")

DIVERGES = _phrase(
    r"(?:[,;]\s*)?(?P<open>\(\s*)?"
    + _words(
        r"(?:(?:it|(?:the|this) (?:(?:improper )?integral|limit)|which) )?"
        r"(?:diverges?|(?:is )?(?:divergent|undefined)|divergence"
        r"|(?:does not|doesn'?t) (?:converge|exist)|(?:is )?not convergent|d\.?n\.?e)(?: to)?"
    )
    + r"!?(?(open)\s*\))"
)
_IT_DIVERGES = r"(?:(?:it|the integral) )?(?:diverges|(?:is )?divergent)"
DIVERGES_ELSEWHERE = _phrase(
    r"(?:[,;.](?:\s*and\b)?|\band\b)\s*"
    + _words(rf"(?:otherwise|else),? {_IT_DIVERGES}|{_IT_DIVERGES} (?:otherwise|(?P<stated>if|for|when))")
    + r"(?(stated)(?P<condition>[^,;]{1,80})|)$"
)
BECAUSE = _phrase(_words("because|since"))
# A reason that holds one of these goes on to say what the integral is.
RESULT_IN_A_REASON = _phrase(
    _words(r"answer|result|value|integral|it|area") + r"\s*(?:is\b|equals\b|[:=≈])"
    rf"|{_words(f'{_THEREFORE}|{_OBTAIN}')}|[;\n]|\.\s"
)
NUMBER_OR_FINITE = _phrase(r"(?:equal to |about )?(?:(?:[-+*/^().,\s0-9π]|pi\b|e\b|ln|sqrt)+|finite|zero|one)")
CONVERGES = _phrase(_words("converges|convergent"))
INFINITY = _phrase(
    r"(?:(?P<minus>-|minus\s|negative\s)|\+|plus\s|positive\s)?\s*(?:∞|\\infty|oo|inf|infty|infinity|infinite)"
)
HEDGE = _phrase(
    _words(
        r"not|no|nope|never|neither|nor|[a-z]{2,6}n't|cannot|isnt|maybe|perhaps|probably|possibly|might|may|could"
        r"|either|guess(?:ing)?|think|believe|unsure|wrong|incorrect|false|except|unless|but|actually|instead|wait|jk"
    )
    + r"|\?"
)
OR = _phrase(_words("or"))
INEQUALITY = re.compile(r"(?<![-=])>|[<≠≤≥≉]|!=|\\(?:neq?|[lg]eq?|[lg]t|not)(?![A-Za-z])")

_CONSTANT = r"(?-i:[CcKk])"
PLUS_A_CONSTANT = _phrase(
    rf"(?:\+|\bplus)\s*(?:(?:an?|some)\s+)?(?:arbitrary\s+)?const(?:ant(?:\s+of\s+integration)?)?(?!\w)"
    rf"|\bplus\s+{_CONSTANT}\b"
)
TO_SOME_DIGITS = _phrase(
    _words(
        rf"(?:(?:correct|rounded) )?(?:to )?(?<![0-9.])(?:{_NUMBER_WORD})\s*(?:d\.?\s?p|decimal places?|decimals"
        r"|s\.?\s?f|sig(?:nificant|\.)? (?:fig(?:ure)?s?|digits?))|rounded|approx(?:imately)?"
    )
    + r"\.?\s*(?P<close>\))?$"
)
CLOSING_REMARK = _phrase(
    "(?:"
    + _words(
        rf"(?:(?:where|with) |(?<=[,;(])|(?<=[,;]\x20)){_CONSTANT} (?:is |being )?(?:(?:an?|the|any|some) )?"
        r"(?:(?:arbitrary|real|integration) )*"
        rf"(?:constant(?: of integration)?|number)|for (?:some|any|an?) (?:(?:arbitrary|real) )?constant {_CONSTANT}"
        rf"|(?:(?:square|sq\.?|cubic) )?units?(?:\^2|²| squared)?|{_METHOD}|is (?:the|my) (?:final )?answer|exactly"
        r"|(?<=\()(?:(?:it )?converges|convergent)|p[-\s]test|comparison test"
    )
    + rf"|(?:where\s+|for\s+)?\b{_CONSTANT}\s*(?:∈|\\in\b)\s*(?:\u211d|R|\\mathbb\s*\{{R\}}))\s*(?P<close>\))?$"
)
CONDITIONS = _phrase(
    rf"(?:[,;]|\\q?quad\b)?\s*{_words('for(?: all)?|where|if|when|provided(?: that)?|assuming')}|[,;]|\\q?quad\b|\s\("
)
HAS_A_CONDITION = _phrase(rf"{INEQUALITY.pattern}|∈|\\in\b|\b(?:integer|positive|negative|nonzero)\b")
