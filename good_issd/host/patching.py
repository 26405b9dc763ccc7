"""Change what GOOD's modules see, and nothing else."""

import sys
from types import ModuleType
from typing import Any


def good_modules(prefix: str = "GOOD") -> list[ModuleType]:
    return [module for name, module in list(sys.modules.items()) if name == prefix or name.startswith(f"{prefix}.")]


def rebind(original: Any, replacement: Any) -> None:
    """Replace an object in every GOOD module that defines or has imported it."""
    for module in good_modules():
        for name, value in list(vars(module).items()):
            if value is original:
                setattr(module, name, replacement)
