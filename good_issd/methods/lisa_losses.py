"""LiSA's information loss and its two diversity terms. Each function returns a scalar."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from good_issd.nn.generators import LOGIT_LIMIT


def information_loss(logits: Tensor) -> Tensor:
    """KL(Bernoulli(m) ‖ Bernoulli(½)) = m log 2m + (1 − m) log 2(1 − m), with m = σ(logit), averaged over entries."""
    m = logits.sigmoid()
    divergences = m * F.logsigmoid(logits) + (1 - m) * F.logsigmoid(-logits) + math.log(2)
    return divergences.sum() / max(logits.numel(), 1)


def variance(losses: Tensor) -> Tensor:
    """The unbiased variance of the environments' losses [K], and 0 for a single one."""
    return losses.var() if len(losses) > 1 else losses.sum() * 0


def loss_diversity(losses: Tensor) -> Tensor:
    """The released code's term: Var(√L_1, …, √L_K). Shape: losses [K]."""
    return variance(losses.clamp(min=1e-12).sqrt())


def energy_diversity(logits: Tensor, exclusive: bool) -> Tensor:
    """Our reading of the appendix: the mean over pairs j < k and samples of (E_j − E_k)², E = −logsumexp(logits).

    Unless the classes are `exclusive`, each logit z is a task with logits (0, z). Shape: logits [K, samples, outputs].
    """
    logits = logits.clamp(-LOGIT_LIMIT, LOGIT_LIMIT)
    energies = -logits.logsumexp(2) if exclusive else -F.softplus(logits)
    # The mean squared difference over pairs is twice the unbiased variance.
    return 2 * energies.var(0).mean() if len(logits) > 1 else torch.zeros_like(energies.sum())
