"""Chooses system fonts for the text that Typst's own fonts cannot print properly."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import typst

# The bundled fonts have letters of these scripts, but do not join or stack them as print should.
_MISSHAPED = "Arabic", "Devanagari", "Lao"
_EAST_ASIAN = "Cjk", "Ideographic", "Hiragana", "Katakana", "Hangul", "Fullwidth", "Halfwidth"
_BOXES = re.compile("last ?resort|notdef|adobe blank", re.IGNORECASE)  # these draw only boxes
_BEYOND_LATIN = re.compile("[^\x00-\u017f]")


@cache
def bundled_fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False)


@cache
def all_fonts() -> typst.Fonts:
    return typst.Fonts()


def script_of(character: str) -> str:
    if unicodedata.category(character) == "So":
        return "Emoji" if unicodedata.east_asian_width(character) == "W" else "Symbols"
    first_word = re.split("[ -]", unicodedata.name(character, ""))[0].title()
    return "CJK" if first_word in _EAST_ASIAN else first_word


def _families(script: str, region: str) -> list[str]:
    """Every system font, with those made for the script first, and of those the serif ones."""
    bundled = bundled_fonts().families()
    families = [f for f in all_fonts().families() if f not in bundled and not _BOXES.search(f)]
    return sorted(
        families,
        key=lambda family: (
            script not in family.split(),
            not re.search("Serif|Naskh", family),
            script == "CJK" and not family.endswith(region),
            len(family),
            family,
        ),
    )


def font_rules(source: str, bundled_prints: Callable[[str], bool]) -> str:
    """Typst rules to put before `source`; none if it needs no system font."""
    scripts: dict[str, str] = {}
    for character in sorted(set(_BEYOND_LATIN.findall(source))):
        script = script_of(character)
        if script in ("CJK", *_MISSHAPED) or not bundled_prints(character):
            scripts[script] = scripts.get(script, "") + f"\\\\x{{{ord(character):x}}}"
    # One Han character has a different form in each country.
    region = (
        "JP" if re.search("[ぁ-ヿ]", source) else "KR" if re.search("[가-힣]", source) else "SC"
    )
    rules = ""
    for script, characters in scripts.items():
        families = [*_families(script, region), "Libertinus Serif"]
        fonts = "".join(typst_string(family) + "," for family in families)
        run = f"[{characters}][{characters}\\\\p{{Inherited}}]*"
        rules += f'#show regex("{run}"): set text(font: ({fonts}), fallback: false);'
    return rules


def typst_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def font_advice(character: str, source: str) -> str:
    """What to do about a character of `source` that no font has."""
    script = script_of(character)
    word = next((run for run in re.findall(r"[^\x00-\x7f]+", source) if character in run), "")
    problem = f"no installed font can print {character} (U+{ord(character):04X}) in “{word[:40]}”"
    if not script:
        return f"{problem}, which is not a standard character; remove it, or use --format html"
    font, package = {
        "CJK": ("Noto Serif CJK", "fonts-noto-cjk"),
        "Emoji": ("Noto Color Emoji", "fonts-noto-color-emoji"),
        "Tibetan": ("Noto Serif Tibetan", "fonts-noto-core"),
    }.get(script, (f"Noto Sans {script}", "fonts-noto-core"))
    return f"{problem}; install {font} (on Debian and Ubuntu, {package}), or use --format html"
