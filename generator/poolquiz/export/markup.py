"""The HTML that every LMS gets: well-formed XML, readable with no styles, and inert as text."""

import re
from functools import lru_cache, partial
from typing import Any

from markupsafe import Markup

from poolquiz.quiz import Quiz
from poolquiz.render.engine import engine_for
from poolquiz.render.formats import Format, escape_html
from poolquiz_solutions.exact import plain

JOINER = "\u2060"  # invisible, and unlike an entity it outlasts every parser on the way
_EMOTICONS = (
    *":-) :) :-D ;-) :-/ V-. :-P :-p B-) ^-) 8-) :o) :-( :( 8-. :-I :-X 8-o P-| 8-[".split(),  # noqa: SIM905
    *("xx-P", "|-.", "}-]", "(grr)", "(h)", "(heart)", "(y)", "(n)", "(martin)", "( )"),
)
# The first character of what an LMS acts on: a cloze gap, a variable or TeX, a blank, an emoticon.
_ACTIVE = re.compile(
    "|".join(
        [r"[{$\\]", r"\[(?=[A-Za-z][\w.-]*\])"]
        + [f"{re.escape(text[0])}(?={re.escape(text[1:])})" for text in _EMOTICONS]
    )
)


def escape_lms(text: str) -> str:
    return escape_html(_ACTIVE.sub(rf"\g<0>{JOINER}", text))


LMS = Format("lms", "html", escape_lms)


class Writer:
    """A quiz's templates. In them, `say(name, ...)` is a phrase of wording/lms.j2."""

    def __init__(self, quiz: Quiz) -> None:
        self.engine = engine_for(LMS, quiz.templates)
        self.say = lru_cache(maxsize=1 << 12)(partial(self.engine.say, "lms"))

    def file(self, template: str, **values: Any) -> bytes:
        return self.engine.page(f"{template}.xml.j2", say=self.say, plain=plain, **values).encode()

    def halves(self, template: str, **values: Any) -> tuple[bytes, bytes]:
        """What a template puts before and after `items`, which may be too many to hold at once."""
        before, _, after = self.file(template, items=Markup("\0"), **values).partition(b"\0")
        return before, after


def as_text(markup: Markup) -> str:
    return markup.striptags().replace(JOINER, "")
