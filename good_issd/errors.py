"""The error that commands report as one message instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A file, setting or request that cannot be used. The message names the cause."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a misspelt name that offers the nearest known one, or else all of them."""
    by_lower_case = {choice.lower(): choice for choice in known}
    nearest = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    hint = f"Did you mean '{by_lower_case[nearest[0]]}'?" if nearest else f"Known: {', '.join(by_lower_case.values())}."
    return InputError(f"unknown {kind} '{name}'. {hint}")
