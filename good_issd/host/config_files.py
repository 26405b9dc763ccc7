"""Find and read YAML configs, in GOOD's layout: Dataset/domain/shift/Algorithm.yaml with `includes`."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from good_issd.errors import InputError
from good_issd.files import write_text
from good_issd.host.locate import good_root

Tree = dict[str, Any]
CONFIG_FOLDER = "GOOD_configs"
_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, and beside it in a clone.
PACKAGED = (_PACKAGE if (_PACKAGE / CONFIG_FOLDER).is_dir() else _PACKAGE.parent) / CONFIG_FOLDER
_MAX_BYTES = 2**20


def search_path(path: str | Path) -> list[Path]:
    """Where a path is looked for: the working folder, GOOD's configs, then the packaged ones."""
    path = Path(path).expanduser()
    packaged = [PACKAGED.parent / path] if path.parts[:1] == (CONFIG_FOLDER,) else []
    return list(dict.fromkeys([path.absolute(), good_root() / "configs" / path, *packaged]))


def resolve_config(path: str | Path) -> Path:
    """The first such file, else the first place where `read_config` can compose one."""
    candidates = search_path(path)
    for usable in (Path.is_file, _composable):
        for candidate in candidates:
            if usable(candidate):
                return candidate
    beside = sorted({name for candidate in candidates for name in algorithms_in(candidate.parent)})
    hint = f" That folder offers {', '.join(beside)}." if beside else ""
    raise InputError(f"there is no config {path}; looked for {', '.join(map(str, candidates))}.{hint}")


def algorithms_in(folder: Path) -> list[str]:
    """The names of a Dataset/domain/shift folder's configs, written out or composed."""
    written = {leaf.stem for leaf in folder.glob("*.yaml") if "base" not in leaf.name}
    shared = (folder / template.name for template in (PACKAGED / "algorithms").glob("*.yaml"))
    return sorted(written | {leaf.stem for leaf in shared if _composable(leaf)})


def read_config(path: Path) -> Tree:
    """A config with its includes merged, over the packaged defaults."""
    content = _compose(path) if _composable(path) and not path.is_file() else read_yaml(path)
    defaults = read_yaml(PACKAGED / "base.yaml")
    for section, value in content.items():
        if isinstance(defaults.get(section), dict) and not isinstance(value, dict | None):
            raise InputError(f"in {path}, '{section}' must be a mapping of names to values")
    filled = {section: value for section, value in content.items() if value is not None or section not in defaults}
    return merge(defaults, filled)


def read_yaml(path: Path, including: tuple[Path, ...] = ()) -> Tree:
    if path.resolve() in including:
        raise InputError(f"{path} includes itself")
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 MiB for a config")
        content = YAML(typ="safe").load(path.read_bytes())
    except (OSError, YAMLError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    if not isinstance(content, dict) or not isinstance(includes := content.pop("includes", []), list):
        raise InputError(f"{path} must be a YAML mapping, and its 'includes' a list")
    tree: Tree = {}
    for include in includes:
        tree = merge(tree, read_yaml(path.parent / str(include), (*including, path.resolve())))
    return merge(tree, content)


def write_yaml(path: Path, tree: Tree, comment: str = "") -> None:
    text, writer = io.StringIO(), YAML()
    writer.dump(tree, text)
    write_text(path, "".join(f"# {line}\n" for line in comment.splitlines()) + text.getvalue())


def parse_value(text: str) -> Any:
    """A value from the command line, read as YAML and never as Python."""
    try:
        return YAML(typ="safe").load(text)
    except YAMLError as error:
        raise InputError(f"cannot read the value {text!r}") from error


def merge(base: Tree, changes: Tree) -> Tree:
    nested = {key for key, value in changes.items() if isinstance(value, dict) and isinstance(base.get(key), dict)}
    return base | {key: merge(base[key], value) if key in nested else value for key, value in changes.items()}


def _composable(path: Path) -> bool:
    if len(path.parents) < 4 or not path.parent.is_dir():
        return False
    return (path.parents[2] / "base.yaml").is_file() and (path.parents[3] / "algorithms" / path.name).is_file()


def _compose(path: Path) -> Tree:
    """Join the data set's base.yaml to algorithms/NAME.yaml, so that no leaf has to be written for the pair.

    The algorithm's `needs` names further files of the data set to include, and "{model}" stands for its model.
    """
    shift, domain, dataset, root = path.parents[:4]
    tree, algorithm = read_yaml(dataset / "base.yaml"), read_yaml(root / "algorithms" / path.name)
    for name in algorithm.pop("needs", []):
        tree = merge(tree, read_yaml(dataset / name))
    if "model_name" in algorithm.get("model", {}):
        algorithm["model"]["model_name"] = algorithm["model"]["model_name"].format(model=tree["model"]["model_name"])
    tree = merge(merge(tree, algorithm), {"dataset": {"domain": domain.name, "shift_type": shift.name}})
    table = read_yaml(dataset / "ood_param.yaml") if (dataset / "ood_param.yaml").is_file() else {}
    if (value := table.get(f"{domain.name}/{shift.name}", {}).get(path.stem)) is not None:
        tree["ood"]["ood_param"] = value
    return tree
