"""What a data set's features and labels mean. Prepared data and checkpoints both store it."""

from typing import Literal

from good_issd.nn.spec import TaskKind
from good_issd.settings import Settings


class DataCard(Settings):
    """`metric` is GOOD's name for the score, `featuriser` a key of `FEATURISERS`, `source` the build of the data.

    Binary and regression labels are [graphs, tasks], NaN where missing; multi-class labels are [graphs] integers.
    `positive_classes` names the class that 1 stands for in each binary task.
    """

    task: TaskKind
    metric: str
    level: Literal["graph", "node"] = "graph"
    featuriser: str | None = None
    source: str = ""
    label_names: tuple[str, ...] = ()
    class_names: tuple[str, ...] = ()
    positive_classes: tuple[str, ...] = ()
