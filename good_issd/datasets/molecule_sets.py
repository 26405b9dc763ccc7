"""Turn a list of molecules with labels into a graph store."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from rdkit import Chem
from tqdm import tqdm

from good_issd.errors import InputError
from good_issd.graphs.molecules import FEATURISERS, Molecule, parse_smiles
from good_issd.graphs.store import GraphStore


def molecule_store(smiles: Sequence[str], labels: NDArray[np.generic], featuriser: str = "good") -> GraphStore:
    """Featurise every molecule. Valences are not checked, since RDKit has grown stricter than the benchmarks."""
    graphs = []
    for row, text in enumerate(tqdm(smiles, desc="Reading molecules", disable=None, leave=False), start=1):
        molecule = parse_smiles(text, check_valence=False)
        if molecule is None:
            raise InputError(f"record {row} has an unreadable SMILES: {text!r}")
        graphs.append({**FEATURISERS[featuriser](molecule), "smiles": text})
    return GraphStore.from_graphs(graphs).with_column("y", torch.tensor(labels))


def scaffolds_of(smiles: Sequence[str], chirality: bool) -> list[str]:
    """Bemis-Murcko scaffolds as SMILES."""
    texts = tqdm(smiles, desc="Finding scaffolds", disable=None, leave=False)
    return [_scaffold(parse_smiles(text, check_valence=False), chirality) for text in texts]


def _scaffold(molecule: Molecule, chirality: bool) -> str:
    # The steps of RDKit's MurckoScaffoldSmiles, less its valence check.
    scaffold = Chem.MurckoDecompose(molecule)
    scaffold.ClearComputedProps()
    scaffold.UpdatePropertyCache(strict=False)
    Chem.GetSymmSSSR(scaffold)
    return Chem.MolToSmiles(scaffold, isomericSmiles=chirality)
