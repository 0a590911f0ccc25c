"""Only a project that may have GPU code is told that none was checked."""

import pytest
from measuring_rig import Rig

HEADING = "no GPU code was checked"


@pytest.fixture
def rig(gpugate, tmp_path):
    rig = Rig(gpugate, tmp_path)
    rig.benchmark({"add": 1e-3})
    (rig.root / "add.cpp").write_text("#include <gpugate/harness.hpp>\n")
    return rig


@pytest.mark.parametrize("in_git", [False, True])
def test_a_project_without_gpu_code_is_not_told(rig, in_git):
    if in_git:
        rig.commit()
    assert HEADING not in rig.run("check", code=0).stdout
    assert HEADING not in rig.run("merge", "build/report", "--out=build/all", code=0).stdout
    for name in ("summary.md", "junit.xml"):
        assert HEADING not in (rig.root / "build/report" / name).read_text()
    assert rig.read_json("build/report/verdict.json")["no_gpu_checked"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("src/add.cu", "int x;"),
        ("lib/CMakeLists.txt", "check_language(CUDA)"),
        ("bench.py", "import triton"),
        ("bench.json", '{"rows": {"add": 1e-3, "other": "skip"}}'),
    ],
)
def test_any_sign_of_gpu_code_keeps_the_heading(rig, name, text):
    rig.commit()
    (rig.root / name).parent.mkdir(exist_ok=True)
    (rig.root / name).write_text(text)
    assert rig.run("check", code=0).stdout.startswith(HEADING)
