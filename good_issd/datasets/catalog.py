"""Every benchmark that the plugin registers: its domains, shifts, builder and publisher."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from good_issd.datasets import drugood, good_files, hiv, motif, ogb, spurious_motif, tu, twitch
from good_issd.datasets.benchmark import DATA_SEED, Benchmark
from good_issd.errors import InputError, unknown_name
from good_issd.nn.card import DataCard

GOOD_SHIFTS = ("covariate", "concept", "no_shift")


@dataclass(frozen=True)
class Publisher:
    """`file` may hold {domain}. `direct` says that `address` is the file itself rather than a page about it."""

    file: str
    address: str
    sha256: str | None = None
    direct: bool = True


@dataclass(frozen=True)
class Source:
    """`build` takes the domain and, if there is a publisher, its `RawFiles`; it yields each shift.

    `good_card` is set where GOOD has files of its own for the data set. With `any_domain`, `domains` are examples.
    """

    domains: tuple[str, ...]
    shifts: tuple[str, ...]
    build: Callable[..., Iterator[tuple[str, Benchmark]]]
    publisher: Publisher | None = None
    good_card: DataCard | None = None
    any_domain: bool = False


_MOTIF_CARD = DataCard(
    task="multiclass", metric="Accuracy", source="generated", class_names=("house", "cycle", "crane")
)


def _build_motif(domain: str) -> Iterator[tuple[str, Benchmark]]:
    return ((shift, Benchmark(splits, _MOTIF_CARD)) for shift, splits in motif.generate(domain, DATA_SEED))


def _ogb(molecules: ogb.OgbMolecules) -> Source:
    file = molecules.name.removeprefix("ogbg-mol") + ".zip"
    address = f"https://snap.stanford.edu/ogb/data/graphproppred/csv_mol_download/{file}"
    return Source(("scaffold", "size"), ("covariate",), molecules.build, Publisher(file, address))


def _tu(graphs: tu.TuGraphs) -> Source:
    file = f"{graphs.name}.zip"
    return Source(
        ("size",), ("covariate",), graphs.build, Publisher(file, f"https://www.chrsmrrs.com/graphkerneldatasets/{file}")
    )


def _drugood(file: str) -> Publisher:
    return Publisher(file, "https://drugood.github.io", direct=False)


def _goods(
    name: str, domains: tuple[str, ...], drive_id: str, shifts: tuple[str, ...] = GOOD_SHIFTS, **card: Any
) -> Source:
    good_card = DataCard(**card)
    publisher = Publisher(f"{name}.zip", f"https://drive.google.com/uc?id={drive_id}")
    return Source(domains, shifts, partial(good_files.build, good_card, shifts), publisher, good_card)


_HIV_FILE = Publisher(
    "HIV.csv",
    "https://deepchemdata.s3-us-west-1.amazonaws.com/datasets/HIV.csv",
    "9ffa7fe57dc86c342627ee1d5255e937e2ab812393c73c4d16c697022f6e1d22",
)
_TWITCH_FILE = Publisher("twitch.zip", "https://github.com/CUAI/Non-Homophily-Benchmarks/archive/HEAD.zip")
_BIASES = tuple(f"bias{percent}{motifs}" for motifs in ("", "x2") for percent in (40, 60, 90))
_MOLECULE_DOMAINS = ("scaffold", "size")
_DRUGOOD_DOMAINS = ("assay", "scaffold", "size")

CATALOG = {
    "GOODMotif": Source(("basis", "size"), GOOD_SHIFTS, _build_motif, good_card=_MOTIF_CARD),
    "GOODHIV": Source(_MOLECULE_DOMAINS, GOOD_SHIFTS, hiv.build, _HIV_FILE, hiv.CARD),
    "BBBP": _ogb(ogb.BBBP),
    "BACE": _ogb(ogb.BACE),
    "EC50": Source(_DRUGOOD_DOMAINS, ("covariate",), drugood.build_ec50, _drugood("lbap_core_ec50_{domain}.json")),
    "DrugOOD": Source(
        ("core_ic50_assay",), ("covariate",), drugood.build, _drugood("lbap_{domain}.json"), any_domain=True
    ),
    "SpuriousMotif": Source(_BIASES, ("concept",), spurious_motif.build, any_domain=True),
    "MUTAG": _tu(tu.MUTAG),
    "PROTEINS": _tu(tu.PROTEINS),
    "Mutagenicity": _tu(tu.MUTAGENICITY),
    "DD": _tu(tu.DD),
    "TwitchExplicit": Source(("language",), ("covariate",), twitch.build, _TWITCH_FILE),
    "GOODCMNIST": _goods(
        "GOODCMNIST", ("color", "background"), "1F2r2kVmA0X07AXyap9Y_rOM6LipDzwhq", task="multiclass", metric="Accuracy"
    ),
    "GOODSST2": _goods("GOODSST2", ("length",), "1lGNMbQebKIbS-NnbPxmY4_uDGI7EWXBP", task="binary", metric="Accuracy"),
    "GOODTwitter": _goods(
        "GOODTwitter", ("length",), "1um-ruqg58ULRkMZLOekF5FmLv4ZhGDnS", task="multiclass", metric="Accuracy"
    ),
    "GOODZINC": _goods(
        "GOODZINC",
        _MOLECULE_DOMAINS,
        "1CHR0I1JcNoBqrqFicAZVKU3213hbsEPZ",
        task="regression",
        metric="MAE",
        featuriser="good",
    ),
    "GOODPCBA": _goods(
        "GOODPCBA",
        _MOLECULE_DOMAINS,
        "1WGieOjtgNXtGoO6o1EGhKrZj0zWU7AJl",
        task="binary",
        metric="Average Precision",
        featuriser="good",
    ),
    "LBAPcore": _goods(
        "LBAPcore",
        _DRUGOOD_DOMAINS,
        "106u6ryPikpy_M-Ub8BFM2Lzd09i1FCln",
        ("covariate",),
        task="binary",
        metric="ROC-AUC",
    ),
}


def find_source(name: str, domain: str, shift: str | None = None) -> Source:
    if name not in CATALOG:
        raise unknown_name("data set", name, CATALOG)
    source = CATALOG[name]
    if not source.any_domain and domain not in source.domains:
        raise unknown_name(f"{name} domain", domain, source.domains)
    if not domain.replace("_", "").replace(".", "").isalnum():
        raise InputError(f"a domain's name is made of letters, digits, dots and underscores, unlike '{domain}'")
    if shift is not None and shift not in source.shifts:
        raise unknown_name(f"{name} shift", shift, source.shifts)
    return source
