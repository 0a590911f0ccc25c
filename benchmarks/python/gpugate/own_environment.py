"""Usage: python3 own_environment.py FOLDER

Makes a virtual environment that sees every package of the running Python. What is then installed
into it hides those, and leaves them as they are.
"""

import site
import sys
import venv
from pathlib import Path

# The scripts that pip wrote for these would start the other Python.
SCRIPTS = {"pip": "pip", "pip3": "pip", "pytest": "pytest", "py.test": "pytest"}

# Both a shell script and a Python one, since a #! line cannot hold a path with a space.
SCRIPT = """#!/bin/sh
'''exec' "${{0%/*}}/python3" "$0" "$@"
'''
import runpy
runpy.run_module("{module}", run_name="__main__", alter_sys=True)
"""


# setuptools puts the finder of an editable package last, where it would lose to a copy below.
# Python reads the file twice, and by the second time the finders from below are there too.
OWN_FINDERS_FIRST = (
    "import sys; from importlib.machinery import PathFinder; "
    "hasattr(sys, '_gpugate') or sys.meta_path.append(sys.meta_path.pop(sys.meta_path.index("
    "PathFinder))); sys._gpugate = True"
)


def packages_below() -> str:
    """The text of a .pth file. pip's isolated builds drop only the folders on its plain lines."""
    folders = {*site.getsitepackages(), site.getusersitepackages()}
    return "".join(
        f"{folder}\nimport site; site.addsitedir({folder!a})\n"
        for folder in sys.path
        if folder in folders
    )


def make(folder: Path) -> None:
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    # The files are read in the order of their names, and a project's own must come first.
    link = folder / "lib" / version / "site-packages" / "zzzz_packages_below.pth"
    text = f"# {sys.executable!a}\n{OWN_FINDERS_FIRST}\n{packages_below()}"
    if link.exists() and link.read_text() == text:
        return
    venv.create(folder, clear=True, symlinks=True, system_site_packages=bool(site.ENABLE_USER_SITE))
    (folder / ".gitignore").write_text("*\n")
    for name, module in SCRIPTS.items():
        (folder / "bin" / name).write_text(SCRIPT.format(module=module))
        (folder / "bin" / name).chmod(0o755)
    link.write_text(text)


if __name__ == "__main__":
    make(Path(sys.argv[1]))
