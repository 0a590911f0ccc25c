"""gpugate inspect, on stored evidence and on kernels that nvcc compiles here."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = """
namespace {
__global__ void move(const ITEM* from, ITEM* to) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void steady(float* values) { values[threadIdx.x] *= 2; }
__global__ void pick(float* values) {
  float table[TABLE];
#pragma unroll 1
  for (int i = 0; i < TABLE; ++i) table[i] = values[i];
  values[threadIdx.x] = table[threadIdx.x % TABLE];
}
}
void* kernels[] = {(void*)move, (void*)steady, (void*)pick};
"""


def find_tool(name):
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/local/cuda/bin")
    if path is None:
        pytest.skip(f"no GPU code can be compiled and read without {name}")
    return path


@pytest.fixture
def inspect(gpugate):
    def run(*arguments, **variables):
        return subprocess.run(
            [gpugate, "inspect", *arguments],
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.fixture
def stored(tmp_path):
    def write(file, name="add(float*)", **changes):
        kernel = {"architecture": "sm_90", "hash": "01", "instructions": 9, "registers": 8}
        kernel |= {"loads": {"128": 2}, "stores": {"128": 1}, **changes}
        path = tmp_path / file
        path.write_text(json.dumps({"version": 1, "traces": {}, "code": {name: kernel}}))
        return path

    return write


def test_a_warning_fails_only_when_asked(inspect, stored):
    sides = stored("a.json"), stored("b.json", hash="02", loads={"32": 8})
    result = inspect(*sides)
    assert result.returncode == 0
    assert "warning: loads went from 128 to 32 bits" in result.stdout
    assert inspect(*sides, "--fail-on-warning").returncode == 1
    assert inspect(*reversed(sides), "--fail-on-warning").returncode == 0


def test_a_kernels_name_stays_text_in_markdown(inspect, stored):
    name = "</script><b>|x"
    sides = stored("a.json", name), stored("b.json", name, hash="02")
    row = inspect(*sides, "--format", "markdown").stdout.splitlines()[-1]
    assert "&lt;/script&gt;&lt;b&gt;" in row
    assert row.count("|") == 3


@pytest.mark.parametrize(
    ("file", "content"),
    [("absent.json", None), ("absent", None), ("e.json", ""), ("k.cu", "int x;"), ("p", "\x7fELF")],
)
def test_refuses_a_side_without_kernels_by_name(inspect, stored, tmp_path, file, content):
    if content is not None:
        (tmp_path / file).write_text(content)
    result = inspect(stored("a.json"), tmp_path / file)
    assert result.returncode == 2
    assert str(tmp_path / file) in result.stderr


@pytest.mark.parametrize(
    ("tool", "message"),
    [("/no/cuobjdump", "cuobjdump was not found"), ("false", "cuobjdump exited with code 1")],
)
def test_says_so_when_cuobjdump_is_missing_or_fails(inspect, tmp_path, tool, message):
    program = tmp_path / "program"
    program.write_text("\x7fELF .nv_fatbin")
    result = inspect(program, program, GPUGATE_CUOBJDUMP=tool)
    assert result.returncode == 2
    assert message in result.stderr


def build_library(folder: Path, *flags):
    folder.mkdir()
    (folder / "kernels.cu").write_text(SOURCE)
    command = [find_tool("nvcc"), "-shared", "-Xcompiler=-fPIC", "-cudart=none", "-arch=sm_80"]
    library = folder / "libkernels.so"
    subprocess.run([*command, *flags, folder / "kernels.cu", "-o", library], check=True)
    return library


def test_finds_what_changed_between_builds_in_two_folders(inspect, tmp_path):
    find_tool("cuobjdump")
    base = build_library(tmp_path / "base", "-DITEM=float4", "-DTABLE=1")
    library = build_library(tmp_path / "the head", "-DITEM=float", "-DTABLE=256")
    head = tmp_path / "program"
    link = [f"-L{library.parent}", f"-Wl,-rpath,{library.parent},--no-as-needed", "-lkernels"]
    subprocess.run(
        ["c++", "-xc++", "-", "-o", head, *link, "-Wl,--allow-shlib-undefined"],
        input=b"int main() {}",
        check=True,
    )

    report = json.loads(inspect(base, head, "--format", "json", "--arch", "sm_86").stdout)

    move, pick = sorted(report["changed"], key=lambda kernel: kernel["name"])
    assert move["warnings"] == ["loads went from 128 to 32 bits", "stores went from 128 to 32 bits"]
    assert pick["warnings"][0].startswith("new spills to local memory: ")
    assert pick["head"]["stack_bytes"] == 1024
    assert (report["same"], report["added"], report["removed"]) == (1, [], [])
    assert "no machine code for sm_90" in inspect(base, head, "--arch", "sm_90").stderr
