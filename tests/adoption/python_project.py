"""A small Python project, whose work takes as many milliseconds as its package says."""

import json
import sys
import textwrap

from sandbox import commit, git, path_with, run
from team import NO_PAGE, read_verdict

# Wide enough for a busy test machine. The planted slowdowns are far wider.
NOISY_MACHINE = "processes: 4\npolicy:\n  threshold: 50%\n  blind_limit: 10000%\n"

# So that installing the project needs neither setuptools nor a network.
BACKEND = """
import os, pathlib, zipfile

def write_wheel(folder, files):
    info = "waiter-1.dist-info/"
    files[info + "METADATA"] = "Metadata-Version: 2.1\\nName: waiter\\nVersion: 1\\n"
    files[info + "WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n"
    files[info + "RECORD"] = "".join(f"{name},,\\n" for name in files)
    with zipfile.ZipFile(f"{folder}/waiter-1-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return "waiter-1-py3-none-any.whl"

def build_editable(folder, config_settings=None, metadata_directory=None):
    return write_wheel(folder, {"waiter.pth": os.path.abspath("src")})

def build_wheel(folder, config_settings=None, metadata_directory=None):
    sources = pathlib.Path("src/waiter").glob("*.py")
    files = {f"waiter/{path.name}": path.read_text() for path in sources}
    return write_wheel(folder, files | {"waiter/version.py": "REWRITTEN_BY_THE_BUILD = 1"})
"""
OFFLINE_PACKAGE = {
    "backend.py": BACKEND,
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\n'
    'backend-path = ["."]\n',
}

BOTH_KINDS = """
import pytest
from waiter.core import wait

@pytest.mark.parametrize("times", [1, 2])
def test_fixture(gpugate, times):
    assert gpugate.measure_cpu(lambda: wait(times), items=times) == times

def test_existing(benchmark):
    assert benchmark(wait, 1) == 1

def test_untimed():
    assert wait(0) == 0
"""
BOTH_KINDS_ROWS = {
    "benchmarks.test_wait::test_fixture/times:1",
    "benchmarks.test_wait::test_fixture/times:2",
    "benchmarks.test_wait::test_existing",
}


def package(milliseconds):
    return {
        "src/waiter/__init__.py": "",
        "src/waiter/core.py": "import time\n\ndef wait(times):\n"
        f"    time.sleep({milliseconds} * times / 1000)\n    return times\n",
    }


class PythonProject:
    def __init__(self, root, gpugate, python=sys.executable):
        self.root = root
        self.program = gpugate
        self.env = path_with(python) | NO_PAGE

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(textwrap.dedent(text))

    def gpugate(self, *arguments, expect=0):
        return run(self.program, *arguments, cwd=self.root, env=self.env, expect=expect).stdout

    def init(self):
        output = self.gpugate("init", "--ci", "none")
        commit(
            self.root, {"gpugate.yaml": (self.root / "gpugate.yaml").read_text() + NOISY_MACHINE}
        )
        return output

    def check(self, *options, expect=0):
        self.gpugate("check", "--against", "HEAD", *options, expect=expect)
        return read_verdict(self.root / "build/report")

    def rows_of_one_run(self, tests, *options, expect=0):
        """Runs one process, and returns the entries of its result by name."""
        self.write({"test_rows.py": tests})
        command = " ".join(["python3 -m pytest", *options])
        self.output = self.gpugate(
            "run", command, "--processes", "1", "--out", "out", expect=expect
        )
        files = sorted((self.root / "out").glob("process-*.json"))
        entries = [row for file in files for row in json.loads(file.read_text())["benchmarks"]]
        return {row["name"].removeprefix("test_rows::"): row for row in entries}

    def plain_pytest(self, tests, *options, expect=0):
        self.write({"test_rows.py": tests})
        plugin = self.program.parent.parent / "lib/gpugate/python"
        env = {"PYTHONPATH": plugin, "PYTEST_PLUGINS": "gpugate.plugin"}
        command = [sys.executable, "-m", "pytest", *options]
        return run(*command, cwd=self.root, env=env, expect=expect).stdout

    def assert_gates_both_kinds(self):
        """From `init` on, for a project that holds BOTH_KINDS and `package(1)`."""
        assert "1 file with benchmarks for pytest and other tests" in self.init()
        verdict = self.check()
        assert {row["name"] for row in verdict["benchmarks"]} == BOTH_KINDS_ROWS
        assert git(self.root, "status", "--porcelain") == ""
        self.write(package(3.0))
        verdict = self.check(expect=1)
        assert {row["verdict"] for row in verdict["benchmarks"]} == {"slower"}
