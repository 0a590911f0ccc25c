"""A change that edits its own gate says so."""

import pytest
from measuring_rig import Rig

ROWS = {"add": 1e-3, "copy": 1e-3, "sort": 1e-3}
WAIVER = {"match": "copy", "reason": "why", "largest_change": "300%", "expires": "2999-01-01"}


@pytest.fixture
def rig(gpugate, tmp_path):
    rig = Rig(gpugate, tmp_path)
    rig.benchmark(ROWS)
    rig.commit()
    rig.benchmark(ROWS | {"copy": 3e-3})
    return rig


@pytest.mark.parametrize(
    ("keys", "effect", "setting"),
    [
        ({"policy": {"threshold": "250%"}}, "lets through", "threshold was 0.5% and is now 250%"),
        ({"policy": {"limits": {"match": "c*", "threshold": "250%"}}}, "lets through", "limits"),
        ({"policy": {"waivers": WAIVER}}, "lets through", "waivers gains"),
    ],
)
def test_every_output_opens_with_the_change_and_the_rows_that_it_excuses(
    rig, keys, effect, setting
):
    rig.configure(**keys)
    first, second, *_ = rig.check("--against=HEAD", code=0)["config_changes"]
    assert effect in first
    assert first.endswith(": copy")
    assert second.startswith(setting)
    report = rig.root / "build/report"
    again = rig.run("compare", report / "results/base", report / "results/head", code=0).stdout
    merged = rig.run("merge", report, code=0).stdout
    for text in (again, merged, *((report / n).read_text() for n in ("summary.md", "junit.xml"))):
        assert effect in text.partition("sort")[0]


def test_a_row_that_leaves_the_quick_set_is_measured_all_the_same(rig):
    rig.configure(quick="add|sort")
    assert rig.check("--against=HEAD", code=1)["outcomes"]["copy"] == "slower"


def test_a_baseline_stands_for_the_config_of_its_commit(rig):
    rig.git("checkout", ".")
    rig.run("baseline", "record", code=0)
    rig.benchmark(ROWS | {"copy": 3e-3})
    rig.configure(policy={"threshold": "500%"})
    assert rig.check(code=0)["config_changes"][0].endswith(": copy")


def test_renaming_the_config_hides_no_change_of_policy(rig):
    rig.configure(policy={"threshold": "500%"})
    rig.git("mv", "gpugate.yaml", "perf.yaml")
    verdict = rig.check("--against=HEAD", "--config=perf.yaml", code=0)
    assert verdict["config_changes"][0].endswith(": copy")


def test_a_removal_names_the_row(rig):
    rig.benchmark({"add": 1e-3, "sort": 1e-3})
    rig.configure(policy={"removals": "copy"})
    assert rig.check("--against=HEAD", code=0)["config_changes"][0].endswith(": copy")


def test_a_config_that_only_reads_differently_is_no_change(rig):
    rig.configure(version=1, policy={"threshold": "0.5%"})
    assert rig.check("--against=HEAD", code=1)["config_changes"] == []
