"""The commands as a newcomer gets them: from a wheel, without GOOD, and from a patched checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import ROOT, run_python
from samples import MOTIF, TINY, refusal

from good_issd.cli.main import main
from good_issd.host import locate

GOODTG = "from good_issd.cli.good_commands import goodtg; goodtg()"
FIND_GOOD = "from good_issd.host.locate import good_root; print(good_root())"
good_is_ours = pytest.mark.skipif(locate.good_root() != locate.cached_good(), reason="another GOOD is importable")


def test_help_needs_no_torch():
    outcome = run_python(
        "-c", "import sys; sys.modules['torch'] = None; from good_issd.cli.main import main; main(['--help'])"
    )
    assert outcome.returncode == 0 and "leaderboard" in outcome.stdout


@good_is_ours
def test_two_first_runs_install_good_once(tmp_path):
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(lambda _: run_python("-c", FIND_GOOD, GOOD_ISSD_CACHE_DIR=str(tmp_path)), range(2)))
    assert [outcome.stdout.strip() for outcome in outcomes] == [str(tmp_path / "graph-ood-0.1.0")] * 2
    assert len("".join(outcome.stderr for outcome in outcomes).splitlines()) == 1


@good_is_ours
def test_a_forbidden_install_gives_the_command(tmp_path):
    outcome = run_python("-c", GOODTG, GOOD_ISSD_CACHE_DIR=str(tmp_path), GOOD_ISSD_NO_INSTALL="1")
    assert outcome.returncode == 1 and "pip install --no-deps graph-ood==0.1.0" in outcome.stderr
    assert not list(tmp_path.iterdir())


def test_storage_is_a_checkouts_own_and_never_in_site_packages(tmp_path, monkeypatch):
    monkeypatch.delenv("GOOD_STORAGE_DIR", raising=False)
    monkeypatch.chdir(tmp_path)
    for root, expected in (("checkout", "checkout/storage"), ("site-packages", "storage")):
        (tmp_path / root / "configs").mkdir(parents=True)
        monkeypatch.setattr(locate, "good_root", lambda root=root: tmp_path / root)
        assert locate.storage_dir() == tmp_path / expected


def test_the_wheel_trains_from_any_folder(storage, tmp_path):
    for part in ("good_issd", "GOOD_configs"):
        shutil.copytree(ROOT / part, tmp_path / "source" / part, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, tmp_path / "source")
    built = run_python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, tmp_path / "source")
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        sources = {
            path.relative_to(tmp_path / "source").as_posix()
            for path in (tmp_path / "source" / "good_issd").rglob("*.*")
        }
        assert sources <= set(wheel.namelist())
    script = f"from good_issd.host.config_files import PACKAGED; print(PACKAGED); {GOODTG}"
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    outcome = run_python("-c", script, "--config_path", f"{MOTIF}/iSSD.yaml", *TINY, PYTHONPATH=path)
    assert outcome.stdout.startswith(str(tmp_path / "site")) and "ChartInfo" in outcome.stdout, outcome.stderr


def test_a_patched_checkouts_own_commands_find_issd(storage, tmp_path):
    checkout, newer = tmp_path / "checkout", locate.good_version() != "0.1.0"
    shutil.copytree(locate.good_root() / "GOOD", checkout / "GOOD")
    patch = (ROOT / "patches" / "activate-good-issd.patch").read_text()
    assert all(line.startswith("+") for line in patch.partition(" @@\n")[2].splitlines())
    subprocess.run(["git", "apply", "--unidiff-zero"], input=patch, text=True, cwd=checkout, check=True)
    script = (
        "from GOOD.kernel.main import goodtg; goodtg()" if newer else "from GOOD.kernel.pipeline import main; main()"
    )
    outcome = run_python("-c", script, "--config_path", f"{MOTIF}/iSSD.yaml", *TINY, PYTHONPATH=str(checkout))
    assert "ChartInfo" in outcome.stdout, outcome.stderr
    if newer:
        flags = ["--launcher", "Launcher", "--allow_datasets", "BBBP", "--allow_algs", "iSSD", "--allow_rounds", "1"]
        outcome = run_python("-c", "from GOOD.kernel.launch import launch; launch()", *flags, PYTHONPATH=str(checkout))
        assert "BBBP/size/covariate/iSSD.yaml" in outcome.stdout, outcome.stderr


def test_doctor_reports_and_notices_another_goodtg(storage, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    main(["doctor"])
    printed = capsys.readouterr().out
    assert all(fact in printed for fact in (str(storage), locate.good_version(), "drop_outdated_propagate", "Device"))
    (tmp_path / "goodtg").write_text(f"#!{sys.executable}\nfrom GOOD.kernel.main import goodtg\n")
    (tmp_path / "goodtg").chmod(0o755)
    assert "is not good-issd's" in refusal(capsys, main, ["doctor"])
