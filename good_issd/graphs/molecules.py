"""Molecules as graphs, in GOOD's integer coding or DrugOOD's real-valued one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem, rdBase

Molecule = Any
"""An `rdkit.Chem.Mol`."""

_CHIRALITY = ("CHI_UNSPECIFIED", "CHI_TETRAHEDRAL_CW", "CHI_TETRAHEDRAL_CCW")
_HYBRIDISATION = ("UNSPECIFIED", "S", "SP", "SP2", "SP3", "SP3D", "SP3D2")
_BOND_TYPES = ("SINGLE", "DOUBLE", "TRIPLE", "AROMATIC")
_STEREO = ("STEREONONE", "STEREOZ", "STEREOE", "STEREOCIS", "STEREOTRANS")
_DRUGOOD_ELEMENTS = ("B", "C", "N", "O", "F", "Si", "P", "S", "Cl", "As", "Se", "Br", "Te", "I", "At")
_WITHOUT_NAME = Chem.SmilesParserParams()
_WITHOUT_NAME.parseName = False  # or "CC O" would be ethane, named O


def parse_smiles(smiles: str, check_valence: bool = True) -> Molecule | None:
    """The molecule, or None if RDKit cannot read it or it has no atoms."""
    if not smiles.isascii():  # RDKit would stop at the first such character, and keep what came before
        return None
    with rdBase.BlockLogs():
        molecule: Molecule = Chem.MolFromSmiles(smiles.strip(), _WITHOUT_NAME)
        if molecule is None and not check_valence and (unchecked := Chem.MolFromSmiles(smiles, sanitize=False)):
            unchecked.UpdatePropertyCache(strict=False)
            failed = Chem.SanitizeMol(unchecked, Chem.SANITIZE_ALL ^ Chem.SANITIZE_PROPERTIES, catchErrors=True)
            molecule = None if failed else unchecked
    return molecule if molecule is not None and molecule.GetNumAtoms() else None


def _code(value: Any, known: Sequence[str]) -> int:
    """The value's place among the known ones, or the place after them."""
    return known.index(value.name) if value.name in known else len(known)


def _good_atom(atom: Any) -> list[float]:
    return [
        atom.GetAtomicNum(),
        _code(atom.GetChiralTag(), _CHIRALITY),
        min(atom.GetTotalDegree(), 10),
        min(max(atom.GetFormalCharge(), -5), 6) + 5,
        min(atom.GetTotalNumHs(), 8),
        min(atom.GetNumRadicalElectrons(), 4),
        _code(atom.GetHybridization(), _HYBRIDISATION),
        atom.GetIsAromatic(),
        atom.IsInRing(),
    ]


def _good_bond(bond: Any) -> list[float]:
    kind = (_code(bond.GetBondType(), _BOND_TYPES) + 1) % 5  # dative and other rare bonds get 0
    return [kind, _code(bond.GetStereo(), _STEREO), bond.GetIsConjugated()]


def _one_hot(value: Any, known: Sequence[Any], other: bool = False) -> list[float]:
    return [*(value == choice for choice in known), *([value not in known] if other else [])]


def _drugood_atom(atom: Any) -> list[float]:
    return [
        *_one_hot(atom.GetSymbol(), _DRUGOOD_ELEMENTS, other=True),
        *_one_hot(atom.GetDegree(), range(6)),
        atom.GetFormalCharge(),
        atom.GetNumRadicalElectrons(),
        *_one_hot(atom.GetHybridization().name, _HYBRIDISATION[2:], other=True),
        atom.GetIsAromatic(),
        *_one_hot(atom.GetNumImplicitHs(), range(5)),
        atom.HasProp("_ChiralityPossible"),
        *_one_hot(atom.GetProp("_CIPCode") if atom.HasProp("_CIPCode") else "", "RS"),
    ]


def _drugood_bond(bond: Any) -> list[float]:
    return [
        *_one_hot(bond.GetBondType().name, _BOND_TYPES),
        bond.GetIsConjugated(),
        bond.IsInRing(),
        *_one_hot(bond.GetStereo().name, ("STEREONONE", "STEREOANY", "STEREOZ", "STEREOE")),
    ]


@dataclass(frozen=True)
class Featuriser:
    """Makes x [atoms, ·], edge_index [2, 2·bonds], sorted by source and then target, and edge_attr [2·bonds, ·]."""

    atom: Callable[[Any], list[float]]
    bond: Callable[[Any], list[float]]
    bond_features: int
    node_categories: tuple[int, ...] | None = None
    edge_categories: tuple[int, ...] | None = None

    def __call__(self, molecule: Molecule) -> dict[str, NDArray[Any]]:
        dtype = np.int64 if self.node_categories else np.float32
        # Indexing is several times faster than RDKit's iterators.
        atoms = [self.atom(molecule.GetAtomWithIdx(n)) for n in range(molecule.GetNumAtoms())]
        edges = []
        for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
            u, v, features = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), self.bond(bond)
            edges += [(u, v, *features), (v, u, *features)]
        table = np.array(sorted(edges), dtype=np.int64).reshape(-1, 2 + self.bond_features)
        edge_index = np.ascontiguousarray(table[:, :2].T)
        return {"x": np.array(atoms, dtype=dtype), "edge_index": edge_index, "edge_attr": table[:, 2:].astype(dtype)}


FEATURISERS = {
    "good": Featuriser(_good_atom, _good_bond, 3, (119, 4, 11, 12, 9, 5, 8, 2, 2), (5, 6, 2)),
    "drugood": Featuriser(_drugood_atom, _drugood_bond, 10),
}
"""By the names that checkpoints store. A released featuriser must never change: add a new name instead."""
