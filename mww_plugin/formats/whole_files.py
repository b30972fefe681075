"""Replacing files so that each is whole, and so that all of them change or none does."""

import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

from mww_plugin.common.errors import InputError


def write_together(contents: Mapping[Path, bytes | Path]) -> None:
    """Each content is bytes, or a file to copy. A link keeps pointing at its file, and a file keeps its permissions."""
    mark = f".mww-{secrets.token_hex(6)}"
    targets = {path.resolve(): content for path, content in contents.items()}
    staged = {path: path.with_name(f"{mark}-{number}.new") for number, path in enumerate(targets)}
    earlier = {path: each.with_suffix(".old") for path, each in staged.items() if path.is_file()}
    replaced: list[Path] = []
    new_folders = {folder for path in targets for folder in path.parents if not folder.exists()}
    leftovers = [*staged.values(), *earlier.values()]
    try:
        for path, content in targets.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, staged[path])
            else:
                staged[path].write_bytes(content)
            if path in earlier:
                path.open("ab").close()  # a rename would go past a file that is read-only, or locked by a spreadsheet
                shutil.copy2(path, earlier[path])
                shutil.copymode(path, staged[path])
        for path in targets:
            staged[path].replace(path)
            replaced.append(path)
    except BaseException as error:
        # Should putting a file back fail too, its earlier copy must stay.
        leftovers = [each for each in leftovers if each not in {earlier.get(done) for done in replaced}]
        for done in replaced:
            if done in earlier:
                earlier[done].replace(done)
            else:
                done.unlink()
        if isinstance(error, OSError):
            raise InputError(
                f"Cannot write {path}: {error.strerror or error}. Close it in other programs, or choose another place."
            ) from error
        raise
    finally:
        for each in leftovers:
            if each.is_file():
                each.unlink()
        for folder in sorted(new_folders, reverse=True):
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
