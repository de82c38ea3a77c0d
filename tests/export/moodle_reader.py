"""Moodle XML with cloze questions, read and marked by Moodle's rules."""

import html
import re
from fractions import Fraction
from xml.etree import ElementTree

from tests.export.student import Pool, Question, Result, xhtml

GAP = re.compile(r"\{(\d*):(NUMERICAL|NM|MULTICHOICE_V|MCV):(.*?)(?<!\\)\}", re.DOTALL)
ANSWER = re.compile(r"(=|%-?\d+%)?(.+?)(?:(?<!\\)#(.*))?", re.DOTALL)
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)"


def _unescaped(text):
    return html.unescape(text or "").replace(r"\}", "}").replace(r"\#", "#")


def _answers(text):
    for answer in re.split(r"(?<!\\)~", text):
        grade, value, feedback = ANSWER.fullmatch(answer).groups()
        share = 1 if grade == "=" else Fraction((grade or "0").strip("%")) / 100
        yield share, _unescaped(value), _unescaped(feedback)


def _matches(answer, response):
    """Only the leading number counts, and in English a comma groups thousands."""
    centre, margin = re.fullmatch(f"({NUMBER}):({NUMBER})", answer).groups()
    leading = re.match(NUMBER, response.replace(" ", "").replace(",", ""))
    return leading and abs(Fraction(leading[0]) - Fraction(centre)) <= Fraction(margin)


def _question(node):
    gaps, widths = {}, {}

    def box(found):
        name, numeric, answers = f"sub{len(gaps) + 1}", found[2][0] == "N", list(_answers(found[3]))
        gaps[name] = int(found[1] or 1), numeric, answers
        if numeric:
            widths[name] = max(len(value.split(":")[0]) for _, value, _ in answers)
            return f'<input name="{name}"/>'
        options = [f'<option value="{n}">{answer[1]}</option>' for n, answer in enumerate(answers)]
        return f'<select name="{name}">{"".join(options)}</select>'

    stem = xhtml(GAP.sub(box, node.findtext("questiontext/text")))
    total = sum(weight for weight, _, _ in gaps.values())
    assert total < 100_000, "the mark would overflow its column"

    def grade(responses):
        earned, said = 0, []
        for name, response in responses.items():
            weight, numeric, answers = gaps[name]
            if numeric:
                hits = [answer for answer in answers if _matches(answer[1], response)]
            else:
                hits = [answers[int(response)]]
            for share, _, feedback in hits[:1]:
                earned += weight * share
                said.append(feedback)
        return Result(Fraction(earned) / total, "".join(said))

    solution = node.findtext("generalfeedback/text")
    return Question(node.findtext("idnumber"), stem, solution, grade, widths)


def category_path(node):
    levels = re.split("(?<!/)/(?!/)", node.findtext("category/text"))
    return [level.replace("//", "/").strip() for level in levels]


def read(path):
    pools = []
    for node in ElementTree.parse(path).getroot().findall("question"):
        if node.get("type") == "category":
            context, top, quiz, name = category_path(node)
            assert (context, top) == ("$course$", "top")
            points = Fraction(re.search(r"\(([\d.]+) marks?\)$", name)[1])
            pools.append(Pool(quiz, points, []))
        else:
            assert node.get("type") == "cloze"
            pools[-1].questions.append(_question(node))
    return pools
