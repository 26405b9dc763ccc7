import copy
from functools import partial

import pytest
import torch
import torch.nn.functional as F
from helpers import TASKS, mixed_batch, small
from samples import MOTIF, read, train
from torch.testing import assert_close

from good_issd.methods import ISSD, METHODS, ISSDSettings

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.mark.parametrize("kind", TASKS)
def test_outputs_and_gradients_equal_the_cpus(kind):
    model, batch = small(ISSD, kind, readout="max"), mixed_batch(kind)
    found = []
    for device in ("cpu", "cuda"):
        placed = copy.deepcopy(model).to(device)
        outputs = placed(batch.clone().to(device))
        outputs.square().sum().backward()
        found.append([outputs, *(weight.grad for weight in placed.parameters())])
    assert_close(*found, check_device=False)


@pytest.mark.parametrize("settings", [{}, {"objective": "printed", "unselected": "randomised"}])
def test_a_step_never_waits_for_the_device(settings):
    model, batch = small(ISSD, "coded", ISSDSettings(**settings)).float().cuda(), mixed_batch("coded")
    model.prepare(batch)
    batch, (optimizer,) = batch.cuda(), model.optimizers(0.01)
    torch.cuda.set_sync_debug_mode("error")
    try:
        model.losses(batch, partial(F.cross_entropy, target=batch.y)).total.backward()
        optimizer.step()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert all(weight.grad.is_cuda for weight in model.parameters())


@pytest.mark.parametrize("name", METHODS)
def test_a_run_trains_on_the_device(storage, name):
    assert read(train(f"{MOTIF}/{name}.yaml"))["versions"]["device"] == "cuda"
