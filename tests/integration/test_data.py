"""Building, downloading and checking benchmarks."""

import gzip
import hashlib
import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import pytest
import torch
from helpers import SHARED, needs_data
from hypothesis import given
from hypothesis import strategies as st
from samples import MOLECULES, read, refusal, train

from good_issd.cli.main import main
from good_issd.datasets import prepare, splits, spurious_motif
from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.catalog import CATALOG, Publisher
from good_issd.datasets.molecule_sets import scaffolds_of
from good_issd.datasets.raw import RawFiles
from good_issd.errors import InputError
from good_issd.graphs.molecules import parse_smiles


def built(root, name, domain, raw=None):
    prepare.prepare(root, name, domain, raw)
    return prepare.load(root, name, domain, CATALOG[name].shifts[0])


def sizes(benchmark):
    return [len(benchmark.splits[name]) for name in ("train", "val", "test")]


def drugood_json(subset="lbap_core_ic50_assay", label=None):
    records = [
        {"smiles": text, "cls_label": y if label is None else label, "domain_id": 7 * (n % 4)}
        for n, (text, y) in enumerate(MOLECULES)
    ]
    parts = {
        name: records[28 * n :][:28] for n, name in enumerate(("train", "ood_val", "ood_test", "iid_val", "iid_test"))
    }
    return json.dumps(
        {"cfg": {"path": {"task": {"subset": subset}, "source_root": "chembl_30.db"}}, "split": parts}
    ).encode()


@needs_data
@pytest.mark.parametrize(
    ("name", "domain", "raw", "expected"),
    [
        ("BBBP", "size", "ogbg_molbbbp", [1633, 203, 203]),
        ("BACE", "scaffold", "ogbg_molbace", [1210, 151, 152]),
        ("EC50", "assay", "drugood_chembl29", [4540, 2572, 2490]),
        ("MUTAG", "size", "MUTAG", [60, 68, 60]),
        ("PROTEINS", "size", "PROTEINS", [556, 278, 279]),
        ("Mutagenicity", "size", "Mutagenicity", [2168, 1084, 1085]),
    ],
)
def test_a_public_set_builds_and_trains(storage, name, domain, raw, expected):
    benchmark = built(storage / "datasets", name, domain, SHARED / raw)
    assert sizes(benchmark) == expected
    environments = benchmark.splits["train"].columns["env_id"].unique().tolist()
    assert environments == list(range(len(environments))) and len(environments) > 1
    if domain == "size":
        train_sizes, test_sizes = (benchmark.splits[split].sizes() for split in ("train", "test"))
        assert train_sizes.min() >= test_sizes.max() if name == "BBBP" else train_sizes.max() < test_sizes.min()
    if name == "Mutagenicity":
        assert sum(store.columns["edge_gt"].sum() for store in benchmark.splits.values()) == 7352
    for algorithm in ("iSSD", "VREx"):
        result = read(train(f"GOOD_configs/{name}/{domain}/covariate/{algorithm}.yaml", "--max_epoch", 1))
        assert result["data_fingerprint"] == benchmark.fingerprint()
        assert ("ChEMBL 29" in result["data_source"]) == (name == "EC50")


@needs_data
def test_bbbp_has_ogbs_indices_and_our_scaffold_rule_gives_them_too(tmp_path):
    raw = RawFiles(SHARED / "ogbg_molbbbp")
    benchmark = built(tmp_path, "BBBP", "scaffold", raw.path)
    by_rule = splits.scaffold_split(scaffolds_of(raw.table("mol.csv")["smiles"], chirality=True))
    for name, file in (("train", "train"), ("val", "valid"), ("test", "test")):
        official = raw.table(f"{file}.csv", header=None)[0].tolist()
        assert benchmark.splits[name].columns["idx"].tolist() == official
        assert sorted(by_rule[name]) == sorted(official)


@needs_data
def test_hiv_keeps_every_molecule(tmp_path):
    benchmark = built(tmp_path, "GOODHIV", "size", SHARED / "moleculenet" / "HIV.csv.gz")
    assert sizes(benchmark) == [26_169, 2_773, 3_961]
    assert sum(map(len, benchmark.splits.values())) == 41_127


@needs_data
def test_twitch_has_a_network_for_each_split(tmp_path):
    benchmark = built(tmp_path, "TwitchExplicit", "language", SHARED / "twitch")
    assert [store[0].num_nodes for store in benchmark.splits.values()] == [9498, 7126, 4648, 6549, 1912, 4385, 2772]
    assert benchmark.splits["train"][0].is_undirected()


def test_a_molecule_that_fails_the_valence_check_still_has_a_scaffold():
    smiles = "C[B-2]1(c2ccccc2)=NCCO1"
    assert parse_smiles(smiles) is None
    assert "c1ccc" in scaffolds_of([smiles], chirality=False)[0]


@pytest.mark.parametrize(("domain", "bias", "copies"), [("bias90", 0.9, 1), ("bias55.5x2", 0.555, 2)])
def test_spurious_motif_follows_its_rules(storage, monkeypatch, domain, bias, copies):
    monkeypatch.setattr(spurious_motif, "GRAPHS_PER_CLASS", {"train": 200, "val": 100, "test": 10})
    benchmark = built(storage / "datasets", "SpuriousMotif", domain)
    for split, share in (("train", bias), ("val", 1 / 3)):
        columns = benchmark.splits[split].columns
        assert (columns["env_id"] == columns["y"]).float().mean() == pytest.approx(share, abs=0.07)
    for graph in benchmark.splits["test"]:
        motifs = nx.Graph(graph.edge_index[:, graph.edge_gt].T.tolist())
        assert graph.is_undirected()
        assert nx.is_isomorphic(motifs, nx.disjoint_union_all([nx.Graph(spurious_motif.MOTIFS[graph.y])] * copies))
    assert built(storage / "again", "SpuriousMotif", domain).fingerprint() == benchmark.fingerprint()
    assert read(train("GOOD_configs/SpuriousMotif/bias90/concept/iSSD.yaml", "--domain", domain))["domain"] == domain


@given(st.lists(st.integers(0, 30), min_size=1, max_size=80))
def test_a_scaffold_split_keeps_each_scaffold_in_one_split(groups):
    split = splits.scaffold_split(groups)
    assert sorted(n for members in split.values() for n in members) == list(range(len(groups)))
    assert sum(len({groups[n] for n in members}) for members in split.values()) == len(set(groups))


def test_the_fingerprint_sees_labels_and_environments(data_root):
    benchmark = prepare.load(data_root, "GOODMotif", "basis", "covariate")
    store = benchmark.splits["train"]
    changed = (store.with_column(key, store.columns[key].roll(1)) for key in ("y", "env_id"))
    assert (
        len({Benchmark(benchmark.splits | {"train": one}, benchmark.card).fingerprint() for one in (store, *changed)})
        == 3
    )


def test_prepare_reports_and_list_then_shows_ready(storage, tmp_path, capsys):
    (tmp_path / "any name.json.gz").write_bytes(gzip.compress(b"\xef\xbb\xbf" + drugood_json()))
    main(["data", "prepare", "DrugOOD", "--domain", "core_ic50_assay", "--raw", "any name.json.gz"])
    main(["data", "list"])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "ChEMBL 30" in lines[0] and "train 28 graphs class 0: 13, class 1: 15" in lines
    assert {"DrugOOD core_ic50_assay covariate ready", "BBBP size covariate not prepared"} <= set(lines)


@pytest.mark.parametrize(
    ("name", "file", "content", "message"),
    [
        ("DrugOOD", "a.json", b"", "is empty"),
        ("DrugOOD", "a.json", drugood_json()[:-99], "cut short"),
        ("DrugOOD", "a.json.gz", gzip.compress(drugood_json(), mtime=0)[:-99], "cut short"),
        ("DrugOOD", "a.json", b"{}", "no field 'split'"),
        ("DrugOOD", "a.json", drugood_json("lbap_core_ki_size"), "holds lbap_core_ki_size"),
        ("DrugOOD", "a.json", drugood_json(label=1), "only one class"),
        ("GOODHIV", "a.csv", b"smiles,p_np\nC,1\n", "no column HIV_active"),
        ("GOODHIV", "a.csv", b"smiles,HIV_active\nC,1\n", "41,127"),
        ("GOODHIV", "a.csv", b"smiles,HIV_active\n" + b"C,1\n" * 41_127, "hash check"),
        ("BBBP", "a.csv", b"smiles,p_np\nC,1\n", "whole folder or zip"),
        ("DD", "a.zip", b"<html>", "not a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_nothing_looks_finished(storage, tmp_path, capsys, name, file, content, message):
    (tmp_path / file).write_bytes(content)
    domain = CATALOG[name].domains[-1]
    assert message in refusal(capsys, main, ["data", "prepare", name, "--domain", domain, "--raw", file])
    assert not prepare.is_ready(storage / "datasets", name, domain, "covariate")


def test_an_interrupted_build_leaves_nothing(tmp_path, monkeypatch):
    def interrupted(content, stream):
        stream.write(b"half")
        raise KeyboardInterrupt

    (tmp_path / "a.json").write_bytes(drugood_json())
    monkeypatch.setattr(torch, "save", interrupted)
    with pytest.raises(KeyboardInterrupt):
        prepare.prepare(tmp_path, "DrugOOD", "core_ic50_assay", tmp_path / "a.json")
    assert not list((tmp_path / "prepared").rglob("*covariate*"))


def publish(monkeypatch, name, *publisher):
    monkeypatch.setitem(CATALOG, name, replace(CATALOG[name], publisher=Publisher(*publisher)))


def test_runs_that_start_together_download_and_build_once(server, tmp_path, monkeypatch, caplog):
    (server[0] / "file").write_bytes(drugood_json())
    publish(monkeypatch, "DrugOOD", "a.json", f"{server[1]}/file", hashlib.sha256(drugood_json()).hexdigest())
    with caplog.at_level("INFO", "good_issd"), ThreadPoolExecutor(3) as pool:
        loaded = list(pool.map(lambda _: prepare.load(tmp_path, "DrugOOD", "core_ic50_assay", "covariate"), range(3)))
    assert [sizes(benchmark) for benchmark in loaded] == [[28, 28, 28]] * 3
    assert caplog.text.count("Preparing") == caplog.text.count("Downloading") == 1


@pytest.mark.parametrize(("file", "message"), [("file", "fails the hash check"), ("absent", "could not be downloaded")])
def test_a_failed_download_says_what_to_get_and_where_to_put_it(server, tmp_path, monkeypatch, file, message):
    (server[0] / "file").write_text("something else")
    publish(monkeypatch, "DrugOOD", "a.json", f"{server[1]}/{file}", "0" * 64)
    with pytest.raises(InputError, match=f"{message}.*{server[1]}/{file}.*{tmp_path / 'raw' / 'a.json'}"):
        prepare.prepare(tmp_path, "DrugOOD", "core_ic50_assay")
    assert not list((tmp_path / "raw").iterdir())


@needs_data
def test_a_downloaded_zip_gives_what_the_folder_gives(server, tmp_path, monkeypatch):
    shutil.make_archive(server[0] / "MUTAG", "zip", SHARED, "MUTAG")
    publish(monkeypatch, "MUTAG", "MUTAG.zip", f"{server[1]}/MUTAG.zip")
    assert (
        built(tmp_path, "MUTAG", "size").fingerprint()
        == built(tmp_path, "MUTAG", "size", SHARED / "MUTAG").fingerprint()
    )


def test_dd_is_cut_at_lisas_sizes(tmp_path):
    counts = [(200, 201, 300, 301)[n % 4] for n in range(1178)]
    files = {
        "graph_indicator": (graph for graph, count in enumerate(counts, start=1) for _ in range(count)),
        "graph_labels": (1 + n // 4 % 2 for n in range(1178)),
        "A": ("1, 2", "2, 1"),
    }
    with zipfile.ZipFile(tmp_path / "DD.zip", "w") as archive:
        for part, lines in files.items():
            archive.writestr(f"DD/DD_{part}.txt", "\r\n".join(map(str, lines)))
    assert sizes(built(tmp_path, "DD", "size", tmp_path / "DD.zip")) == [295, 589, 294]


class Trap:
    def __reduce__(self):
        return open, ("sprung", "w")


def test_prepared_data_runs_no_code(storage, tmp_path):
    torch.save(
        {"format_version": 1, "card": Trap()},
        prepare.prepared_path(storage / "datasets", "GOODMotif", "basis", "concept"),
    )
    with pytest.raises(InputError, match="not safe"):
        prepare.load(storage / "datasets", "GOODMotif", "basis", "concept")
    assert not (tmp_path / "sprung").exists()
