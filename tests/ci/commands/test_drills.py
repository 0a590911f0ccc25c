"""gpugate drills, on a scripted program."""

import json

import pytest
from measuring_rig import HARNESS, Rig

PROGRAM = "scripted bench.json"


def evidence(block):
    kernel = {"name": "add", "count": 1, "grid": "1x1x1", "block": f"{block}x1x1", "registers": 8}
    return {"version": 1, "code": {}, "gaps": [], "traces": {"add": {"kernels": [kernel]}}}


def drill(verdict, rows, cause="", **more):
    return {"line": [verdict, "^add", cause, "a fault"], "rows": rows} | more


@pytest.fixture
def rig(gpugate, tmp_path):
    rig = Rig(gpugate, tmp_path)
    drills = {
        "block": drill("regression", {"add": 2e-3}, "block", evidence=evidence(32)),
        "tail": drill("broken", {"add": "error"}),
        "harmless": drill("regression", {}),
        "nameless": drill("regression", {"add": 2e-3}, "spills"),
    }
    rig.benchmark({"add": 1e-3, "copy": 1e-3}, drills=drills, evidence=evidence(256), **HARNESS)
    return rig


def test_faults_are_caught_with_their_cause_and_unchanged_runs_are_quiet(rig):
    rig.env["GPUGATE_DRILL"] = "block"  # must not reach the healthy side
    options = ["--only=block:32", "--only=tail", "--unchanged=1", "--out=kept"]
    printed = rig.run("drills", PROGRAM, *options, code=0).stdout
    assert "caught  block:32: regression" in printed
    assert 'the expected cause, "block", was named' in printed
    assert "caught  tail: broken" in printed
    assert "quiet   unchanged-1: pass" in printed
    assert "warning" not in printed
    assert {tuple(run["names"]) for run in rig.runs()} == {("add",)}
    assert json.loads((rig.root / "kept/tail/verdict.json").read_text())["verdict"] == "broken"


@pytest.mark.parametrize(("name", "words"), [("harmless", "MISSED"), ("nameless", "NOT named")])
def test_a_miss_or_an_unnamed_cause_fails(rig, name, words):
    assert words in rig.run("drills", PROGRAM, "--only", name, code=1).stdout


def test_a_drill_that_cannot_run_is_skipped_not_caught(rig):
    rig.benchmark({"add": "skip"}, drills={"tail": drill("broken", {})})
    assert "skipped tail" in rig.run("drills", PROGRAM, code=3).stdout


def test_an_unknown_drill_lists_the_known_ones(rig):
    assert "harmless" in rig.run("drills", PROGRAM, "--only=other", code=2).stderr


def test_a_drill_is_not_caught_where_the_healthy_side_is_broken_too(rig):
    rig.benchmark({"add": "error"}, drills={"tail": drill("broken", {})})
    assert "MISSED" in rig.run("drills", PROGRAM, code=1).stdout
