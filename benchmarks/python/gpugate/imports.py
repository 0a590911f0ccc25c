"""Tells the gate from where this process imported, so that it can check whose code ran."""

import importlib.metadata
import inspect
import json
import sys
import sysconfig
from pathlib import Path
from urllib.parse import unquote, urlsplit


def _copies_of_the_project() -> set[Path]:
    """The files that an installer copied from this project, by its own record (PEP 610)."""
    here = Path.cwd()
    copies: set[Path] = set()
    for package in importlib.metadata.distributions():
        source = json.loads(package.read_text("direct_url.json") or "{}")
        if "dir_info" in source:
            folder = Path(unquote(urlsplit(source["url"]).path)).resolve()
            if here.is_relative_to(folder) or folder.is_relative_to(here):
                copies.update(Path(file.locate()) for file in package.files or ())
    return copies


def write_imports(path: Path) -> None:
    """Each module's file, the part of that path which its name accounts for, and its kind."""
    standard = sysconfig.get_path("stdlib")
    copies = _copies_of_the_project()
    with path.open("w", errors="surrogateescape") as listing:
        for name, module in list(sys.modules.items()):
            # A lazy module would load itself if it were asked for an attribute.
            file = inspect.getattr_static(module, "__file__", None)
            if isinstance(file, str) and (not file.startswith(standard) or "-packages" in file):
                depth = name.count(".") + (2 if Path(file).stem == "__init__" else 1)
                kind = "copy" if Path(file) in copies else "other"
                listing.write(f"{file}\0{Path(*Path(file).parts[-depth:])}\0{kind}\0")
