import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from good_issd.methods import issd_losses as losses
from good_issd.nn.selector import sample_mask

# Four edges in graph 0, none in graph 1 and two in graph 2.
GRAPH_OF_EDGE = torch.tensor([0, 0, 2, 0, 0, 2])
MASK = torch.tensor([1.0, 0, 1, 0, 0, 1])
P = torch.tensor([0.9, 0.2, 0.6, 0.1, 0.7, 0.3])


def test_printed_budget_by_hand():
    assert losses.printed_budget_loss(MASK, GRAPH_OF_EDGE, 3, 0.5) == pytest.approx((0.25**2 + 0.5**2) / 2)


def test_printed_diversity_by_hand():
    # Graph 0 has S = {0.1, 0.2} against 1/2, and graph 2 has S = {0.3} against 1.
    assert losses.printed_diversity_loss(P, GRAPH_OF_EDGE, 3, 50) == pytest.approx(((0.4 + 0.3) / 2 + 0.7) / 2)


@pytest.mark.parametrize(("budget", "expected"), [(0.25, 1.0), (0.5, 0.0), (0.75, 0.25)])
def test_released_budget_by_hand(budget, expected):
    assert losses.released_budget_loss(MASK, budget) == pytest.approx(expected)


def test_released_diversity_by_hand():
    assert losses.released_diversity_loss(P, 50) == pytest.approx((1 - 0.1 - 0.2 - 0.3) / 2)


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(0, 1)), max_size=40), st.integers(1, 100))
def test_printed_losses_equal_a_loop_over_graphs(edges, percent):
    budgets, diversities = [], []
    for values in filter(None, (sorted(p for owner, p in edges if owner == graph) for graph in range(4))):
        budgets.append((sum(values) / len(values) - 0.7) ** 2)
        if lowest := values[: len(values) * percent // 100]:
            diversities.append(sum(abs(p - 1 / len(lowest)) for p in lowest) / len(lowest))
    owner = torch.tensor([graph for graph, _ in edges], dtype=torch.long)
    p = torch.tensor([p for _, p in edges], dtype=torch.double)
    assert losses.printed_budget_loss(p, owner, 4, 0.7) == pytest.approx(sum(budgets) / max(len(budgets), 1))
    assert losses.printed_diversity_loss(p, owner, 4, percent) == pytest.approx(
        sum(diversities) / max(len(diversities), 1)
    )


def test_masks_are_binary_and_keep_an_edge_with_its_probability():
    logits = torch.tensor([0.1, 0.5, 0.8]).logit().repeat(20_000).requires_grad_()
    mask = sample_mask(logits, temperature=0.2)
    assert set(mask.tolist()) == {0.0, 1.0}
    assert mask.view(-1, 3).mean(0).tolist() == pytest.approx([0.1, 0.5, 0.8], abs=0.015)
    mask.sum().backward()
    assert logits.grad.min() >= 0 < logits.grad.mean()
