import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import torch
from hypothesis import settings
from samples import prepare_small_data

import good_issd

# Runs are compared bit for bit across processes, and that needs equal threads.
os.environ["OMP_NUM_THREADS"] = "1"
torch.set_num_threads(1)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def data_root(tmp_path_factory):
    """A data root with small stand-ins for GOOD-Motif and BBBP."""
    root = tmp_path_factory.mktemp("datasets")
    prepare_small_data(root)
    return root


@pytest.fixture
def storage(tmp_path, monkeypatch, data_root):
    """An empty working folder, and a storage folder in it that holds only the small data."""
    folder = tmp_path / "storage"
    shutil.copytree(data_root, folder / "datasets")
    monkeypatch.setenv("GOOD_STORAGE_DIR", str(folder))
    monkeypatch.chdir(tmp_path)
    good_issd.activate()
    return folder


@pytest.fixture
def server(tmp_path):
    """A folder, and the address on this machine that serves it."""
    folder = tmp_path / "served"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as running:
        Thread(target=running.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{running.server_port}"
        running.shutdown()
