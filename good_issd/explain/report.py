"""One self-contained page on what a run's model keeps."""

import base64
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import jinja2
import torch

from good_issd.datasets import prepare
from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.catalog import CATALOG
from good_issd.datasets.table_files import MoleculeTable
from good_issd.errors import InputError
from good_issd.explain import drawings, evidence, examples
from good_issd.files import atomic_path, write_json, write_text
from good_issd.runs.figures import figure_bytes, training_curves
from good_issd.runs.folder import RunFolder
from good_issd.runs.history import History
from good_issd.runs.result import Result
from good_issd.runs.trained import load

FORMAT_VERSION = 1
_WEAK_AUC = 0.7


class Picture(NamedTuple):
    """`render` takes "svg" or "png"."""

    name: str
    caption: str
    render: Callable[[str], bytes]

    @property
    def uri(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.render("svg")).decode()


class Report:
    def __init__(self, run_dir: Path, table: Path | None = None, smiles_column: str | None = None) -> None:
        self.folder, self.model = RunFolder(run_dir), load(run_dir)
        method = self.model.method
        if not method.scores_edges or method.task.level == "node":
            raise InputError(f"{run_dir} has no edge scores to draw: they come from iSSD and LiSA on graph-level tasks")
        self.result = Result.read(self.folder.result)
        self.table = table
        if table:
            self.evidence = {}
            candidates = examples.from_table(self.model, MoleculeTable(table, smiles_column))
        else:
            splits = self._data().splits
            self.evidence = evidence.edge_evidence(method, splits)
            candidates = examples.from_store(splits["test"])
        chosen = examples.sections(self.model, candidates)
        self.sections = {
            title: [
                self._picture(example.name, caption, example, self.model.edge_scores(example.graph))
                for example, caption in group
            ]
            for title, group in chosen.items()
        }
        shown = next(example for group in chosen.values() for example, _ in group)
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            masks = method.subgraphs(self.model.graph(shown.graph))
        self.views = [self._picture(name, f"{shown.name}: {name}", shown, mask) for name, mask in masks.items()]
        history = History.read(self.folder.history)
        figures = {"edges by epoch": evidence.edge_curves(history), "training curves": training_curves(history)}
        self.charts = {
            name: Picture(name, name, partial(figure_bytes, figure)) for name, figure in figures.items() if figure
        }

    def write_page(self, path: Path) -> None:
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"the report is a page, so its name must end in .html; use --figures for pictures, not {path}"
            )
        loader = jinja2.FileSystemLoader(Path(__file__).parent)
        template = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True).get_template("report.html")
        weak = [evidence.SPLIT_TITLES[split] for split, found in self.evidence.items() if found["auc"] < _WEAK_AUC]
        constants = {"titles": evidence.SPLIT_TITLES, "percents": evidence.PERCENTS, "weak_auc": _WEAK_AUC}
        write_text(
            path,
            template.render(report=self, weak=weak, shades=drawings.SHADES, truth=drawings.TRUTH_COLOUR, **constants),
        )

    def write_figures(self, folder: Path, form: str) -> None:
        for picture in (
            *(one for group in self.sections.values() for one in group),
            *self.views,
            *self.charts.values(),
        ):
            with atomic_path(folder / f"{picture.name.replace(' ', '-')}.{form}") as scratch:
                scratch.write_bytes(picture.render(form))
        if self.evidence:
            write_json(folder / "edges.json", {"format_version": FORMAT_VERSION, "splits": self.evidence})

    @staticmethod
    def _picture(name: str, caption: str, example: examples.Example, scores: torch.Tensor) -> Picture:
        caption += f"\n{example.graph.smiles}" if "smiles" in example.graph else ""
        return Picture(name, caption, partial(drawings.draw, example.graph, scores))

    def _data(self) -> Benchmark:
        result, root = self.result, self.folder.path / self.folder.describe()["data_root"]
        place = root, result.dataset, result.domain, result.shift
        if result.dataset != prepare.OWN_DATA and not (result.dataset in CATALOG and prepare.is_ready(*place)):
            raise InputError(
                f"the run's data, {result.dataset}, is not in {root}: put it back, or name a TABLE to draw"
            )
        benchmark = prepare.load(*place)
        if benchmark.fingerprint() != result.data_fingerprint:
            raise InputError(f"the data in {root} has changed since the run")
        return benchmark
