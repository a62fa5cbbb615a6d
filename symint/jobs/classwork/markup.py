"""Takes the HTML out of a question or an answer that a learning platform has exported."""

import html
import re

from symint.errors import InputError

_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s<>]+))*\s*/?"""
_SCRIPT = re.compile(rf"<(sup|sub){_ATTRIBUTES}>((?:(?!<su[pb]).)*?)</\1>", re.IGNORECASE | re.DOTALL)
_INLINE = re.compile(rf"</?(?:span|b|i|u|em|strong|font|code|var|nolink){_ATTRIBUTES}>", re.IGNORECASE)
_BLOCK = re.compile(rf"</?(?:p|br|div|h[1-6]|pre){_ATTRIBUTES}>", re.IGNORECASE)
_OTHER = re.compile(r"<(img|math|table|svg|ul|ol|su[pb]|s|del|strike)(?:>|\s+[\w:-]+=)", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")


def without_html(text: str) -> str:
    """Only known tags are removed, since `<` and `>` are also signs of mathematics."""
    if "<" not in text and "&" not in text:
        return text
    text = _BLOCK.sub("\n", _INLINE.sub("", text))
    while (spelled := _SCRIPT.sub(_spell_out, text)) != text:
        text = spelled
    if other := _OTHER.search(text):
        raise InputError("bad_row", f"it has the HTML element <{other[1]}>, which cannot be read as text")
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text).strip()


def _spell_out(script: re.Match[str]) -> str:
    return f"{'^' if script[1].lower() == 'sup' else '_'}{{{script[2]}}}" if script[2].strip() else ""
