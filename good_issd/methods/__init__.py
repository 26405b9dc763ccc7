"""The methods, in torch and PyG alone. Listing one in `METHODS` registers it with GOOD."""

from good_issd.methods.base import Losses, Method
from good_issd.methods.dropedge import DropEdge, DropEdgeSettings
from good_issd.methods.issd import ISSD, ISSDSettings
from good_issd.methods.lisa import LiSA, LiSASettings
from good_issd.nn.spec import BackboneSettings, TaskSpec

METHODS: dict[str, type[Method]] = {method.name: method for method in (Method, ISSD, LiSA, DropEdge)}

__all__ = [
    "ISSD",
    "METHODS",
    "BackboneSettings",
    "DropEdge",
    "DropEdgeSettings",
    "ISSDSettings",
    "LiSA",
    "LiSASettings",
    "Losses",
    "Method",
    "TaskSpec",
]
