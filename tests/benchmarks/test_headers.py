"""The public headers compile as C++17, with no warning."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
HARNESS = ROOT / "benchmarks/harness"
RUNTIME = ROOT / "kernels/runtime"
USES = ROOT / "tests/adoption/consumer/cpp17_bench.cpp"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic"]
FLAGS = ["-std=c++17", f"-I{HARNESS}", f"-I{RUNTIME}"]


def headers_in(folder):
    return [str(path.relative_to(folder)) for path in sorted(folder.glob("gpugate/**/*.hpp"))]


def complaints_of(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr[-6000:]
    # -Wpedantic objects to the line markers in every file that nvcc generates.
    lines = result.stderr.splitlines()
    return [line for line in lines if "warning" in line and "style of line directive" not in line]


def source_including(header, folder, suffix):
    source = folder / f"alone{suffix}"
    source.write_text(f"#include <{header}>\n")
    return source


@pytest.fixture(scope="module")
def nvcc():
    if not (program := shutil.which("nvcc")):
        pytest.skip("nvcc is not installed")
    return Path(program).resolve()


@pytest.fixture
def compile_with_nvcc(nvcc, tmp_path):
    # Quoted lines of source may hold the word "warning".
    host = ",".join([*WARNINGS, "-fsyntax-only", "-fno-diagnostics-show-caret"])
    flags = [*FLAGS, "-DGPUGATE_HAS_CUDA", "-Xcompiler", host, "-x", "cu", "-c"]
    return lambda source: complaints_of(nvcc, *flags, source, "-o", tmp_path / "out.o")


def compile_with_gcc(source, *flags):
    return complaints_of("g++", *FLAGS, *WARNINGS, *flags, "-fsyntax-only", source)


def cuda_flags(nvcc):
    return ["-DGPUGATE_HAS_CUDA", "-isystem", nvcc.parents[1] / "include"]


@pytest.mark.parametrize("header", headers_in(HARNESS))
def test_a_harness_header_compiles_alone_without_cuda(header, tmp_path):
    assert compile_with_gcc(source_including(header, tmp_path, ".cpp")) == []


@pytest.mark.parametrize("header", headers_in(RUNTIME))
def test_a_cuda_header_compiles_alone_under_gcc(header, nvcc, tmp_path):
    assert compile_with_gcc(source_including(header, tmp_path, ".cpp"), *cuda_flags(nvcc)) == []


def test_the_templates_and_macros_compile_under_gcc(nvcc):
    assert compile_with_gcc(USES, *cuda_flags(nvcc)) == []


def test_the_templates_and_macros_compile_under_nvcc(compile_with_nvcc):
    assert compile_with_nvcc(USES) == []


@pytest.mark.nightly
@pytest.mark.parametrize("header", headers_in(HARNESS) + headers_in(RUNTIME))
def test_a_header_compiles_alone_under_nvcc(header, compile_with_nvcc, tmp_path):
    assert compile_with_nvcc(source_including(header, tmp_path, ".cu")) == []
