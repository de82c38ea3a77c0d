"""Files for an instructor to start from."""

from collections.abc import Sequence
from pathlib import Path

import poolquiz_templates
from poolquiz_solutions.errors import InputError, unknown

_BUILT_IN = Path(poolquiz_templates.__file__).parent


def _create(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise InputError(f"{path} already exists") from None
    return path


def init(path: str | Path = "quiz.toml") -> Path:
    """Writes a quiz file to edit."""
    return _create(Path(path), (_BUILT_IN / "quiz.toml").read_bytes())


def copy_templates(folder: str | Path, names: Sequence[str] = ()) -> list[Path]:
    """Copies built-in templates to edit: the named files and folders, or all of them."""
    from poolquiz.render.engine import built_in_names

    known, chosen = built_in_names(), set()
    for name in names:
        found = [path for path in known if Path(path).is_relative_to(name)]
        if not found:
            raise unknown("template", name, known)
        chosen.update(found)
    wanted = sorted(chosen) or known
    for name in wanted:
        if Path(folder, name).exists():
            raise InputError(f"{Path(folder, name)} already exists")
    return [_create(Path(folder, name), (_BUILT_IN / name).read_bytes()) for name in wanted]
