"""The two ways a run stops early."""

from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line that names the cause."""


class VerificationError(RuntimeError):
    """Two derivations of one result disagree, so nothing may be written."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not on a list, with the nearest one that is."""
    from difflib import get_close_matches

    choices = list(known)
    near = get_close_matches(name.lower(), choices, n=1)
    advice = f"Did you mean {near[0]!r}?" if near else f"Choose from: {', '.join(choices)}."
    return InputError(f"unknown {what} {name!r}. {advice}")
