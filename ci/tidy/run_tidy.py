"""Runs clang-tidy on each translation unit of a build that holds one of the given files.

Usage: run_tidy.py BUILD_FOLDER FILE...

The units are the build's unity files, so the large headers are parsed once for each folder. CUDA
files are parsed as for the host, which covers their kernels too.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE_SUFFIXES = (".cpp", ".cu")


@dataclass
class Unit:
    file: Path
    flags: list[str]
    sources: set[Path]


def preprocessor_flags(command: str, folder: Path) -> list[str]:
    """The flags that g++, nvcc and clang all understand."""
    flags = []
    words = iter(shlex.split(command.replace("-isystem=", "-isystem ")))
    for word in words:
        if word == "--options-file":
            flags += preprocessor_flags((folder / next(words)).read_text(), folder)
        elif word == "-isystem":
            flags += [word, next(words)]
        elif word.startswith(("-D", "-I")):
            flags.append(word)
    return flags


def read_units(build: Path) -> list[Unit]:
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        sources = {file}
        if file.parent.name == "Unity":
            sources = set(map(Path, re.findall(r'#include "(.*)"', file.read_text())))
        flags = preprocessor_flags(entry["command"], Path(entry["directory"]))
        if nvcc := re.search(r"(\S+)/bin/nvcc ", entry["command"]):
            flags += [f"--cuda-path={nvcc[1]}", "-isystem", f"{nvcc[1]}/include/cccl"]
        units[file] = Unit(file, flags, sources)
    return list(units.values())


def choose_units(units: list[Unit], files: set[Path]) -> list[Unit]:
    """A header is checked with the sources beside it."""
    folders = {file.parent for file in files if file.suffix not in SOURCE_SUFFIXES}
    chosen = [u for u in units if any(s in files or s.parent in folders for s in u.sources)]
    # Other projects' sources, such as the examples, see what the suites see.
    built = {source for unit in units for source in unit.sources}
    model = next(
        (u for u in units if u.file.suffix == ".cu" and "benchmarks" in u.file.parts), None
    )
    for file in sorted(files - built):
        if file.suffix in SOURCE_SUFFIXES and model:
            chosen.append(Unit(file, model.flags, {file}))
    return chosen


def tidy(unit: Unit) -> bool:
    language = ["-xc++"]
    if unit.file.suffix == ".cu":
        language = ["-xcuda", "--cuda-host-only", "-nocudalib", "-idirafter", str(HERE / "include")]
    config = f"--config-file={HERE.parent.parent / '.clang-tidy'}"
    command = ["clang-tidy-19", "--quiet", config, str(unit.file), "--"]
    command += [*language, "-std=c++20", "-w", *unit.flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    files = {Path(name).resolve() for name in sys.argv[2:]}
    units = choose_units(read_units(Path(sys.argv[1])), files)
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))) as pool:
        clean = list(pool.map(tidy, units))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} translation units are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
