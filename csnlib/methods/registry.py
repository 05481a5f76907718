"""Finding a method by its name, and making it from parameters."""

import inspect
import runpy
from pathlib import Path
from typing import Any

import csnlib
from csnlib.errors import USERS_MODULE, CsnError, unknown_name
from csnlib.methods.base import Method
from csnlib.methods.own import as_method

#: Each method's name, and its public class, which is imported only when it is asked for.
CLASS_NAMES = {
    "hybrid": "Hybrid",
    "ucf": "UserCF",
    "hhp": "HHP",
    "md": "MassDiffusion",
    "hc": "HeatConduction",
    "bhc": "BHC",
    "pd": "PreferentialDiffusion",
    "brw": "BiasedRandomWalk",
    "weighted-brw": "WeightedWalk",
    "popularity": "Popularity",
    "itemknn": "ItemKNN",
    "rp3beta": "RP3beta",
    "ease": "EASE",
    "social-ease": "SocialEASE",
    "blend": "Blend",
    "auto": "Auto",
}


def method_class(name: str) -> type:
    """The class of a named method, or of ``file.py:Class``, which runs that file."""
    if name in CLASS_NAMES:
        return getattr(csnlib, CLASS_NAMES[name])
    file, _, class_name = name.rpartition(":")
    if not file:
        raise unknown_name("method", name, [*CLASS_NAMES, "FILE.py:CLASS"])
    if not Path(file).is_file():
        raise CsnError(f"{file}: no such file, so the method {class_name} cannot be loaded.")
    try:
        defined = runpy.run_path(file, run_name=USERS_MODULE)
    except SyntaxError as error:
        raise CsnError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    found = {key: value for key, value in defined.items() if isinstance(value, type)}
    if class_name not in found:
        raise unknown_name(f"class in {file}:", class_name, found)
    return found[class_name]


def make_method(kind: type | str, **parameters: Any) -> Method:
    """One setting of a method, given by class or by name. An unknown parameter is refused."""
    kind = method_class(kind) if isinstance(kind, str) else kind
    if not isinstance(kind, type):
        raise CsnError(f"Give a method's class, such as csn.Hybrid, and not {kind!r}.")
    label, signature = getattr(kind, "name", kind.__name__), inspect.signature(kind)
    try:
        signature.bind(**parameters)
    except TypeError as error:
        unknown = [name for name in parameters if name not in signature.parameters]
        if unknown:
            raise unknown_name(f"parameter of {label}:", unknown[0], signature.parameters) from None
        raise CsnError(f"{label}: {error}.") from None
    return as_method(kind(**parameters), parameters)
