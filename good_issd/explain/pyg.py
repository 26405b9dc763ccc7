"""A trained selector as a `torch_geometric.explain` algorithm."""

from typing import Any

import torch
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.explain import Explainer, Explanation
from torch_geometric.explain.algorithm import ExplainerAlgorithm
from torch_geometric.explain.config import MaskType, ModelTaskLevel
from torch_geometric.nn import MessagePassing

from good_issd.methods import Method
from good_issd.runs.trained import TrainedModel


class SelectorExplainer(ExplainerAlgorithm):
    """The explanation's `edge_mask` is the method's edge scores. It needs no optimisation, and ignores the target."""

    def __init__(self, method: Method) -> None:
        super().__init__()
        self.method = method

    def supports(self) -> bool:
        masks = self.explainer_config.node_mask_type, self.explainer_config.edge_mask_type
        return (
            self.method.scores_edges
            and masks == (None, MaskType.object)
            and self.model_config.task_level == ModelTaskLevel.graph
        )

    @torch.no_grad()
    def forward(self, model: nn.Module, x: Tensor, edge_index: Tensor, *, target: Tensor, **inputs: Any) -> Explanation:
        data = Data(x=x, edge_index=edge_index, edge_attr=inputs.get("edge_attr"), batch=inputs.get("batch"))
        return Explanation(edge_mask=self.method.edge_scores(data))


class _MaskHolder(MessagePassing):
    """PyG hands masks only to such layers. A subclass, since making an instance rewrites its class's `propagate`."""


class TensorModel(nn.Module):
    """A method under PyG's calling convention. An edge mask that PyG sets replaces the method's own."""

    def __init__(self, method: Method) -> None:
        super().__init__()
        self.method = method
        self.mask_holder = _MaskHolder()

    def forward(
        self, x: Tensor, edge_index: Tensor, edge_attr: Tensor | None = None, batch: Tensor | None = None
    ) -> Tensor:
        data, holder = Data(x=x, edge_index=edge_index, edge_attr=edge_attr, batch=batch), self.mask_holder
        if not holder.explain:
            return self.method(data)
        return self.method.predictor(
            self.method.view(data), holder._edge_mask.sigmoid() if holder._apply_sigmoid else holder._edge_mask
        )


def make_explainer(model: TrainedModel) -> Explainer:
    """Call it as `explainer(x, edge_index, edge_attr=..., batch=...)`."""
    binary = model.card.task == "binary" and model.method.task.outputs == 1
    mode = (
        "multiclass_classification"
        if model.card.task == "multiclass"
        else "binary_classification"
        if binary
        else "regression"
    )
    return Explainer(
        TensorModel(model.method).eval(),
        SelectorExplainer(model.method),
        explanation_type="model",
        edge_mask_type="object",
        model_config={"mode": mode, "task_level": "graph", "return_type": "raw"},
    )
