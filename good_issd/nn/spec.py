"""What a network needs to know about its data and its own size."""

from typing import Literal

from pydantic import Field

from good_issd.settings import Settings

TaskKind = Literal["binary", "multiclass", "regression"]
EncoderKind = Literal["gin", "vgin", "gcn"]


class TaskSpec(Settings):
    """The inputs and outputs of a task.

    Features are real numbers, unless `*_categories` gives the number of values of each integer column.
    A regression's outputs are rescaled by `target_mean` and `target_std`, so that targets may have any unit.
    `training_edges` is the size of a node-level task's training graph.
    """

    node_features: int = Field(ge=1)
    outputs: int = Field(ge=1)
    edge_features: int = Field(default=0, ge=0)
    node_categories: tuple[int, ...] | None = None
    edge_categories: tuple[int, ...] | None = None
    kind: TaskKind = "multiclass"
    level: Literal["graph", "node"] = "graph"
    training_edges: int = Field(default=0, ge=0)
    target_mean: tuple[float, ...] | None = None
    target_std: tuple[float, ...] | None = None


class BackboneSettings(Settings):
    """The predictor.

    `walk_steps` adds that many random-walk return probabilities to each node's features. `layer_norm` standardises
    each node's embedding after every layer.
    """

    encoder: EncoderKind = "gin"
    layers: int = Field(default=3, ge=1, le=64)
    width: int = Field(default=64, ge=1, le=8192)
    readout: Literal["sum", "mean", "max", "unit"] = "mean"
    dropout: float = Field(default=0.0, ge=0, lt=1)
    walk_steps: int = Field(default=0, ge=0, le=32)
    layer_norm: bool = False
