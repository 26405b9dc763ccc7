"""fit, predict, explain and load."""

import csv
import json
import re
from pathlib import Path

import pytest
import torch
from helpers import SHARED, needs_data, ordinary_graphs, run_python
from samples import HIV, MOLECULES, MOTIF, read, refusal, train
from torch.testing import assert_close
from torch_geometric.explain.metric import fidelity
from torch_geometric.nn import MessagePassing

import good_issd
from good_issd.cli.main import main
from good_issd.datasets import prepare
from good_issd.errors import InputError
from good_issd.explain.pyg import make_explainer

pytestmark = pytest.mark.usefixtures("storage")
QUICK = ["--max_epoch", "2", "--dim_hidden", "8", "--split", "random"]


def write(name, header, rows):
    with Path(name).open("w", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
    return name


def rows_of(name):
    with Path(name).open(newline="") as stream:
        return list(csv.reader(stream))


def test_fit_learns_and_predict_keeps_the_rows(capsys):
    table = write("in.csv", ["Compound", "outcome"], [(smiles, ("inactive", "active")[y]) for smiles, y in MOLECULES])
    main(
        [
            "fit",
            table,
            "--out",
            "model",
            "--max_epoch",
            "25",
            "--dim_hidden",
            "16",
            "--lr",
            "0.01",
            "--set",
            "select_on=loss",
        ]
    )
    assert "column 'outcome'" in capsys.readouterr().err
    assert read(Path("model"))["test"] > 0.9 and read(Path("model"))["domain"] == "scaffold"
    assert [row[2] for row in rows_of("model/split.csv")[1:]] == [smiles for smiles, _ in MOLECULES]
    rows = [
        ["007", "c1ccccc1CCO", "-1.50"],
        ["bad", "C1CC", ""],
        ["=1+1", "c1ccccc1CCl", "a,b"],
        ["salt", "[Na+].[Cl-]", "NA"],
    ]
    command = ["predict", "model", write("new.csv", ["id", "SMILES", "note"], rows), "-o", "out.csv"]
    assert "row 3: C1CC" in refusal(capsys, main, command) and not Path("out.csv").exists()
    main([*command, "--skip-invalid"])
    header, *written = rows_of("out.csv")
    rows[2][0] = "'=1+1"
    assert header == ["id", "SMILES", "note", "prediction"] and [row[:3] for row in written] == rows
    assert float(written[0][3]) > 0.5 > float(written[2][3]) and written[1][3] == ""
    assert "would replace the input" in refusal(capsys, main, [*command[:-1], "new.csv"])


@pytest.mark.parametrize(
    ("labels", "added"),
    [
        (
            {"kind": lambda n: ("<b>low", "mid", "high")[n % 3]},
            ["prediction", "probability_<b>low", "probability_high", "probability_mid"],
        ),
        ({"a": lambda n: n % 2, "b": lambda n: ("", 0, 1)[n % 3]}, ["prediction_a", "prediction_b"]),
        ({"mass": lambda n: 5000.5 + n % 50}, ["prediction"]),
    ],
    ids=["multi-class", "multi-task", "regression"],
)
def test_each_task_fits_predicts_and_explains(labels, added):
    rows = [(smiles, *(label(n) for label in labels.values())) for n, (smiles, _) in enumerate(MOLECULES)]
    table = write("in.csv", ["smiles", *labels], rows)
    main(["fit", table, "--out", "model", "--label-column", *labels, *QUICK])
    main(["predict", "model", table, "-o", "out.csv"])
    header, first, *_ = rows_of("out.csv")
    expected = good_issd.load("model").predict([MOLECULES[0][0]])[0]
    assert header == ["smiles", *labels, *added]
    assert [float(cell) for cell in first[-len(expected) :]] == pytest.approx(expected.tolist(), rel=1e-4)
    assert 5000 < expected < 5050 if "mass" in labels else expected.max() < 1
    for source in ([], [table]):
        main(["explain", "model", *source, "-o", "report.html"])
        page = Path("report.html").read_text()
        assert "<b>" not in page and ", true " in page and "no ground truth" in page
        assert all(address.startswith("data:") for address in re.findall(r'(?:src|href)="([^"]*)', page))


def test_fit_keeps_an_earlier_run(capsys):
    table = write("in.csv", ["smiles", "y"], MOLECULES)
    main(["fit", table, "--out", "model", "--algorithm", "VREx", *QUICK])
    before = {path: path.read_bytes() for path in Path("model").iterdir()}
    assert "other data" in refusal(
        capsys, main, ["fit", write("b.csv", ["smiles", "y"], MOLECULES[1:]), "--out", "model", *QUICK]
    )
    assert "differs in" in refusal(capsys, main, ["fit", table, "--out", "model", *QUICK])
    assert {path: path.read_bytes() for path in Path("model").iterdir()} == before
    assert "no edge scores" in refusal(capsys, main, ["explain", "model", "-o", "report.html"])
    assert good_issd.load("model").predict("CCO").shape == (1, 1)


def test_pyg_graphs_fit_from_python():
    graphs = ordinary_graphs("real", 60)
    model = good_issd.fit(graphs, "model", split="random", max_epoch=2, dim_hidden=8, edge_budget=0.5)
    assert_close(model.predict(graphs).sum(1), torch.ones(60))
    assert model.edge_scores(graphs[0]).shape == (graphs[0].num_edges,)
    assert read(Path("model"))["settings"]["edge_budget"] == 0.5
    for wrong, message in (("CCO", "not trained on molecules"), (ordinary_graphs("coded", 1), "needs 3 features")):
        with pytest.raises(InputError, match=message):
            model.predict(wrong)
    with pytest.raises(InputError, match="graph 60 has other"):
        good_issd.fit([*graphs, *ordinary_graphs("coded", 1)], "other")


@needs_data
@pytest.mark.parametrize(
    ("file", "flags", "metric"),
    [
        ("tables/tdc_herg.tab", [], "ROC-AUC"),
        ("tables/chemprop_tox21.csv", ["--label-column", "NR-AhR", "NR-ER", "SR-ARE", "SR-MMP"], "ROC-AUC"),
        ("tables/solubility.test.sdf", ["--label-column", "SOL_classification"], "Accuracy"),
        ("MUTAG", [], "ROC-AUC"),
    ],
)
def test_real_files_fit(file, flags, metric):
    main(["fit", str(SHARED / file), "--out", "model", *flags, *QUICK])
    assert read(Path("model"))["metric"] == metric


def test_a_model_loads_without_good_or_its_data(storage):
    folder = train(f"{HIV}/iSSD.yaml").rename("moved")
    (storage / "datasets").rename(storage / "gone")
    script = "import sys; sys.modules['GOOD'] = None; import good_issd; "
    script += "print(good_issd.load('moved').predict(['CCO']).item())"
    assert float(run_python("-c", script).stdout) == pytest.approx(good_issd.load(folder).predict("CCO").item())


@pytest.mark.parametrize(("name", "views"), [("iSSD", "sample-4"), ("LiSA", "generator-3")])
def test_the_report_gives_edge_figures_for_every_split(name, views):
    folder = train(f"{MOTIF}/{name}.yaml")
    main(["explain", str(folder), "-o", "report.html", "--figures", "figures", "--figure-format", "png"])
    found = json.loads(Path("figures/edges.json").read_text())["splits"]
    assert list(found) == ["train", "id_val", "id_test", "val", "test"]
    assert set(read(folder, "history.json")["epochs"][-1]["edges"]) == set(found)
    assert ("Edge ROC-AUC is below" in Path("report.html").read_text()) == any(
        split["auc"] < 0.7 for split in found.values()
    )
    assert all(
        Path(f"figures/{figure}.png").read_bytes().startswith(b"\x89PNG") for figure in (views, "edges-by-epoch")
    )


def test_the_selector_is_a_pyg_explainer(storage):
    model = good_issd.load(train(f"{MOTIF}/iSSD.yaml"))
    graph = prepare.load(storage / "datasets", "GOODMotif", "basis", "covariate").splits["test"][0]
    explainer, inputs = make_explainer(model), (graph.x, graph.edge_index)
    explanation = explainer(*inputs)
    assert_close(explanation.edge_mask, model.edge_scores(graph))
    bare, whole = (
        explainer.get_masked_prediction(*inputs, edge_mask=torch.full((graph.num_edges,), kept)) for kept in (0.0, 1.0)
    )
    assert not torch.allclose(bare, whole)
    assert MessagePassing.propagate.__module__ == MessagePassing.__module__  # left as it was for other layers
    assert all(0 <= value <= 1 for value in fidelity(explainer, explanation))
