"""Tables as people save them."""

import gzip
import io

import numpy as np
import pytest
from rdkit import Chem
from samples import MOLECULES

from good_issd.datasets.labels import make_labels, read_column
from good_issd.datasets.own import from_table
from good_issd.errors import InputError

ROWS = [(f"mol {n}", smiles, f"{n * 0.37 - 9:.2f}") for n, (smiles, _) in enumerate(MOLECULES[::3])]


def text(delimiter=",", header=("name", "smiles", "logS"), rows=ROWS):
    return "".join(delimiter.join(row) + "\n" for row in [header, *rows])


def sdf():
    stream = io.StringIO()
    with Chem.SDWriter(stream) as writer:
        for _, smiles, value in ROWS:
            molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
            molecule.SetProp("logS", value)
            writer.write(molecule)
    return stream.getvalue()


def load(folder, name, content, smiles=None, labels=(), split="random", skip=False):
    data = content if isinstance(content, bytes) else content.encode()
    (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return from_table(folder / name, smiles, labels, split, skip, None)


SAME = {
    "bom-crlf.csv": "\ufeff" + text().replace("\n", "\r\n"),
    "old-mac.csv": text().replace("\n", "\r"),
    "packed.csv.gz": text(),
    "tabs.txt": text("\t"),
    "decimal-commas.csv": text(";").replace(".", ","),
    "comma-in-names.csv": text(";").replace("mol ", "1,2-mol "),
    "quoted.csv": text(rows=[[f'"{cell}"' for cell in row] for row in ROWS]).replace("mol ", "a,\n"),
    "quoted-semicolons.csv": text(rows=[(f'"{row[0]}; synonym"', *row[1:]) for row in ROWS]),
    "spaces.csv": text(", "),
    "blank-lines.csv": text().replace("\n", "\n\n,,\n"),
    "title.csv": "Solubility, March\n\n" + text(),
    "padded-title.csv": "Solubility;;\n" + text(";", ("Name", "Structure", "LOGS")),
    "upper-case.csv": text(header=("NAME", " SMILES", "LOGS")),
    "trailing-commas.csv": text().replace("\n", ",\n"),
    "bare.smi": "".join(f"{smiles} {value}\n" for _, smiles, value in ROWS),
    "headed.smi": text(" ", ("SMILES", "logS", "name"), [(smiles, value, name) for name, smiles, value in ROWS]),
    "bare-tabs.smi": "".join(f"{smiles}\t{name}\t{value}\n" for name, smiles, value in ROWS),
}


@pytest.mark.parametrize("name", SAME)
def test_a_saved_form_gives_the_clean_files_data(tmp_path, name):
    assert (
        load(tmp_path, name, SAME[name]).benchmark.fingerprint()
        == load(tmp_path, "clean.csv", text()).benchmark.fingerprint()
    )


@pytest.mark.parametrize("name", ["a.sdf", "a.SDF.gz"])
def test_an_sdf_gives_the_same_molecules_and_labels(tmp_path, name):
    ours, clean = (
        load(tmp_path, *file).benchmark.splits["train"]
        for file in ((name, sdf().replace("\n", "\r\n")), ("a.csv", text()))
    )
    assert ours.columns["smiles"] == [Chem.CanonSmiles(smiles) for smiles in clean.columns["smiles"]]
    assert ours.columns["y"].tolist() == clean.columns["y"].tolist()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("smiles,y\n", "no rows"),
        (text().encode("utf-16"), "not UTF-8"),
        (text().partition("\n")[2], "starts with a molecule"),
        (text().replace("mol 3,", "mol, 3,"), "row 5 .* has 4 fields"),
        (text().replace("mol 3,", '"mol 3,'), "row 5 .* check its quotes"),
        (text().replace("-9.00", ">10"), "row 2: '>10'"),
        (text(rows=[(*row[:2], f"({row[2]})") for row in ROWS]), "not plain numbers"),
        (text(";").replace("-9.00", "1,234"), "decimals or thousands"),
        (text(rows=[(value, smiles, value) for _, smiles, value in ROWS]), "--label-column name logS"),
        (
            text(header=("a", "b", "y"), rows=[(smiles, smiles, value) for _, smiles, value in ROWS]),
            r"--smiles-column \(a b\)",
        ),
        (text() + "x,C1CC,1\n\ny,,2\n", r"row 49: C1CC \(not valid SMILES\)\n  row 51: no readable"),
        (text() + "x,F\\C(C)(C)(C)C,1\n", r"row 49: F\\C.*valence"),
        (text() + f"x,{'C' * 2001},1\n", "limit of 2,000 atoms"),
        (
            text(rows=[(name, smiles, str(int(name == "mol 0"))) for name, smiles, _ in ROWS]),
            "only one class.*--split shuffled-scaffold",
        ),
    ],
    ids=lambda value: "" if len(value) > 45 else value,
)
def test_a_bad_table_gets_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, "bad.csv", content)


def test_skipped_and_unlabelled_rows_keep_the_others_numbers(tmp_path):
    rows = [("bad", "C1CC", "1"), ("blank", "CC", "NA"), *ROWS]
    splits = load(tmp_path, "a.csv", text(rows=rows), skip=True).benchmark.splits
    assert sorted(row for store in splits.values() for row in store.columns["row"].tolist()) == list(
        range(4, 4 + len(ROWS))
    )


def test_shuffled_scaffolds_rescue_a_file_sorted_by_label(tmp_path):
    content = text(rows=[("", f"C1{'C' * (n + 2)}1", str(n // 50)) for n in range(100)])
    with pytest.raises(InputError, match="only one class"):
        load(tmp_path, "a.csv", content, split="scaffold")
    assert len(load(tmp_path, "a.csv", content, split="shuffled-scaffold").benchmark.splits["test"]) == 10


def test_a_column_can_assign_the_splits(tmp_path):
    rows = [(("Train", "valid", "TEST")[n % 3], *row[1:]) for n, row in enumerate(ROWS)]
    data = load(tmp_path, "a.csv", text(header=("Set", "smiles", "y"), rows=rows), split="column:set")
    assert data.benchmark.splits["val"].columns["idx"].tolist() == list(range(1, len(ROWS), 3))


@pytest.mark.parametrize(
    ("cells", "label_type", "task", "classes", "values"),
    [
        (["1", "0.0", "1"], None, "binary", ("0", "1"), [1, 0, 1]),
        (["Active", "inactive", "active "], None, "binary", ("inactive", "Active"), [1, 0, 1]),
        (["BBB+", "BBB-", "BBB+"], None, "binary", ("BBB-", "BBB+"), [1, 0, 1]),
        (["mutagen", "nonmutagen", "mutagen"], None, "binary", ("nonmutagen", "mutagen"), [1, 0, 1]),
        (["-1", "1", "1"], None, "binary", ("-1", "1"), [0, 1, 1]),
        (["low", "high", "mid"], None, "multiclass", ("high", "low", "mid"), [1, 0, 2]),
        (["10", "2", "3"], None, "multiclass", ("2", "3", "10"), [2, 0, 1]),
        (["10", "2", "3"], "number", "regression", (), [10, 2, 3]),
        (["1,5", "−2", "1E2"], None, "regression", (), [1.5, -2, 100]),
    ],
)
def test_the_task_follows_from_the_labels(cells, label_type, task, classes, values):
    labels, card = make_labels({"y": read_column("y", cells, [1, 2, 3])}, label_type)
    assert (card.task, card.class_names, np.ravel(labels).tolist()) == (task, classes, values)
