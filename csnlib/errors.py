"""Errors that are the user's to fix. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class CsnError(ValueError):
    """Bad input. The message names the place, the cause and the way out."""


class MissingDataError(CsnError):
    """A file or layer that the work needs is not there."""


def unknown_name(kind: str, name: object, valid: Iterable[str]) -> CsnError:
    """The error for a misspelt name, with the nearest valid one and all the others."""
    names = list(valid)
    nearest = get_close_matches(str(name), names, n=1)
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return CsnError(f"Unknown {kind} {name!r}.{guess} Valid: {', '.join(names) or 'none'}.")
