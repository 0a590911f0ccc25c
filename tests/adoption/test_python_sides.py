"""Each side of a Python project runs its own package, and the user's environment stays."""

import json
import shutil
import site
import sys

import pytest
from python_project import (
    BACKEND,
    BOTH_KINDS,
    NOISY_MACHINE,
    OFFLINE_PACKAGE,
    PythonProject,
    package,
)
from sandbox import commit, git, run
from team import read_verdict

IMPORT_VERSION = "from waiter import version\n"


def state_of(folder):
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not path.is_symlink() and path.suffix != ".pyc"
    }


@pytest.fixture
def environment(tmp_path):
    """A user's virtual environment, which borrows pip and pytest from ours."""
    folder = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=tmp_path)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "ours.pth").write_text("\n".join(site.getsitepackages()))
    return folder


@pytest.fixture
def project(python_project, environment):
    """It is installed there as editable."""
    python = environment / "bin/python3"
    files = {"benchmarks/test_wait.py": BOTH_KINDS, ".gitignore": "__pycache__/\n/build/\n"}
    commit(python_project.root, OFFLINE_PACKAGE | package(1) | files)
    run(python, "-m", "pip", "install", "--no-build-isolation", "-e", ".", cwd=python_project.root)
    return PythonProject(python_project.root, python_project.program, python)


def configure(project, command, build=()):
    text = f"build: {json.dumps(list(build))}\n" if build else ""
    text += f"benchmarks:\n  - command: {json.dumps(command)}\n{NOISY_MACHINE}"
    commit(project.root, {"gpugate.yaml": text})


def test_the_config_of_init_gates_an_editable_project(project, environment):
    before = state_of(environment)
    project.assert_gates_both_kinds()
    assert state_of(environment) == before


@pytest.mark.parametrize(
    ("pip", "runner"),
    [
        ("pip", "pytest"),
        ('"{bin}/python3" -m pip', "{bin}/python3 -m pytest"),
        ("~/environment/bin/python3 -m pip", "{bin}/python3 -m pytest"),
        ('"${{HOME}}/environment/bin/python3" -m pip', "pytest"),
        (". {bin}/activate && python3 -m pip", "pytest"),
    ],
)
def test_a_build_that_calls_pip_leaves_the_environment_alone(project, environment, pip, runner):
    pip, runner = (text.format(bin=environment / "bin") for text in (pip, runner))
    configure(project, f"{runner} -k existing", [f"{pip} install --no-index -e ."])
    project.env["HOME"] = str(environment.parent)
    before = state_of(environment)
    project.write(package(3.0))
    project.check(expect=1)
    assert state_of(environment) == before


def test_one_package_on_both_sides_is_broken(project):
    configure(project, "python3 -m pytest -k existing")
    project.write({"src/waiter/kernel.cu": "// the package may read this"})
    commit(project.root)
    project.write({"src/waiter/kernel.cu": "// and no module has changed"})
    (failure,) = project.check(expect=4)["failures"]
    assert f"both sides imported {project.root}/src/waiter/" in failure
    assert "pip install" in failure


def test_a_copy_that_was_installed_before_a_change_is_not_measured_for_it(project, environment):
    install = [environment / "bin/python3", "-m", "pip", "install", "--no-index", "."]
    commit(project.root, {"src/waiter/version.py": "", "src/waiter/__init__.py": IMPORT_VERSION})
    configure(project, "python3 -m pytest -k existing")
    run(*install, cwd=project.root)
    project.gpugate("baseline", "record")
    project.gpugate("check")
    project.write({"src/waiter/core.py": package(3.0)["src/waiter/core.py"]})
    project.gpugate("check", expect=4)
    (failure,) = read_verdict(project.root / "build/report")["failures"]
    assert "which was installed before src/waiter/core.py changed" in failure
    assert str(environment) in failure


def test_an_installed_copy_does_not_stand_in_for_a_deleted_package(project, environment):
    configure(project, "python3 -m pytest -k existing", ["pip install --no-index -e ."])
    run(environment / "bin/python3", "-m", "pip", "install", "--no-index", ".", cwd=project.root)
    project.write({"src/sleeper/core.py": package(3.0)["src/waiter/core.py"]})
    git(project.root, "rm", "-rq", "src/waiter")
    shutil.rmtree(project.root / "src/waiter", ignore_errors=True)  # its bytecode
    (failure,) = project.check(expect=4)["failures"]
    assert "which was installed before src/waiter/__init__.py changed" in failure
    assert str(environment) in failure


def test_a_deleted_module_that_the_build_now_generates_is_the_heads_own(project):
    commit(project.root, {"src/waiter/version.py": "", "src/waiter/__init__.py": IMPORT_VERSION})
    configure(project, "python3 -m pytest -k existing", ["pip install --no-index ."])
    git(project.root, "rm", "-q", "src/waiter/version.py")
    assert project.check()["verdict"] == "pass"


def test_a_sides_import_hook_wins_over_the_users_copy(project, environment):
    hook = (
        "import sys, importlib.machinery as m; sys.meta_path.append(type('Hook', (), {'find_spec':"
        " lambda name, *_, find=m.PathFinder.find_spec: find(name, [%r]) if name == 'waiter' else"
        " None}))"
    )
    source = 'os.path.abspath("src")'
    project.write({"backend.py": BACKEND.replace(source, f"{hook!r} % {source}")})
    configure(project, "python3 -m pytest -k existing", ["pip install --no-index -e ."])
    project.write(package(3.0))
    project.check(expect=1)


def test_init_sees_through_a_fixture_and_keeps_the_projects_own_options(python_project):
    conftest = "import pytest\n@pytest.fixture\ndef timed(gpugate): return gpugate.measure_cpu\n"
    tests = """import pytest, time
def test_sleep(timed): timed(lambda: time.sleep(0.001))
@pytest.mark.network
def test_download(): assert False
"""
    options = "[pytest]\naddopts = -m 'not network' --benchmark-only\nmarkers = network\n"
    files = {"conftest.py": conftest, "test_it.py": tests, "pytest.ini": options}
    commit(python_project.root, files)
    assert "and other tests" in python_project.init()
    (row,) = python_project.check()["benchmarks"]
    assert (row["name"], row["verdict"]) == ("test_it::test_sleep", "same")


def test_a_changed_module_that_is_named_like_a_librarys_is_not_taken_for_it(project):
    project.write({"src/waiter/_hooks.py": "", "src/waiter/py.py": ""})
    configure(project, "python3 -m pytest -k existing", ["pip install --no-index -e ."])
    project.write({"src/waiter/_hooks.py": "# as in pluggy", "src/waiter/py.py": "# as in pytest"})
    project.check()


def test_the_base_has_jit_caches_of_its_own(python_project, tmp_path):
    seen = tmp_path / "seen"
    tests = f"""import os, time
def test_cache(gpugate):
    with open({str(seen)!r}, "a") as file:
        print(os.environ["TRITON_CACHE_DIR"], file=file)
    gpugate.measure_cpu(lambda: time.sleep(0.001))
"""
    commit(python_project.root, {"test_cache.py": tests})
    python_project.env["TRITON_CACHE_DIR"] = "/users/cache"
    assert "Found no CUDA code" in python_project.init()
    python_project.check()
    (other,) = set(seen.read_text().splitlines()) - {"/users/cache"}
    assert other.startswith(f"{python_project.root}/.git/gpugate/")


@pytest.mark.parametrize("forbidden", ["1", ""])
def test_a_library_is_compiled_once_and_only_where_python_may_write(project, tmp_path, forbidden):
    library, log = tmp_path / "library", tmp_path / "compiled"
    library.mkdir()
    (library / "heavy.py").write_text("")
    conftest = f"""import sys
sys.path.append({str(library)!r})
def note(event, arguments):
    if event == "compile" and str(arguments[1]).endswith("heavy.py"):
        with open({str(log)!r}, "a") as file:
            print("compiled", file=file)
sys.addaudithook(note)
import heavy
"""
    project.write({"conftest.py": conftest})
    configure(project, "python3 -m pytest -k existing", ["pip install --no-index -e ."])
    project.env |= {"PYTHONDONTWRITEBYTECODE": forbidden, "PYTHONPYCACHEPREFIX": ""}
    project.check()
    # The two sides list their rows at the same time.
    assert len(log.read_text().splitlines()) in (1, 2)
    assert (library / "__pycache__").exists() == (not forbidden)
    assert git(project.root, "status", "--porcelain") == ""


def test_init_names_files_that_pytest_would_not_find_and_sees_gpu_code(python_project):
    source = "import triton\n\ndef test_add(\n    size,\n    gpugate,\n):\n    pass\n"
    commit(python_project.root, {"perf/bench_add.py": source, "env/pyvenv.cfg": ""})
    python_project.write({"env/test_library.py": "def test_it(benchmark): pass"})
    python_project.gpugate("init")
    root = python_project.root
    assert "[python3, -m, pytest, perf/bench_add.py]" in (root / "gpugate.yaml").read_text()
    assert "--require-gpu" in (root / ".github/workflows/gpugate.yml").read_text()
