"""The history says what it saw, and bisect blames only what it measured."""

import json
import random

import pytest
from measuring_rig import Rig


@pytest.fixture
def rig(gpugate, tmp_path):
    return Rig(gpugate, tmp_path)


def history_of(rig, commits, step, host="runner"):
    """One file for each commit, in one folder, with 3% noise and the step halfway."""
    noise = random.Random(2)
    (rig.root / "saved").mkdir()
    for commit in range(commits):
        seconds = noise.lognormvariate(0, 0.03) * (step if 2 * commit >= commits else 1)
        row = {"name": "add", "real_time": seconds, "time_unit": "ms"}
        result = {"context": {"host_name": host.format(commit)}, "benchmarks": [row]}
        (rig.root / f"saved/{commit}.json").write_text(json.dumps(result))
    return rig.run("history", "saved", code=0).stdout


@pytest.mark.parametrize("host", ["runner", "container-{}"])
def test_a_step_shows_through_the_series_own_noise(rig, host):
    assert history_of(rig, 60, 1.2, host).startswith("step at 30")


def test_no_change_comes_with_the_step_that_would_have_shown(rig):
    text = history_of(rig, 60, 1)
    assert "1 of 1 judged. A lasting step of" in text
    assert "No change" in text


def test_too_few_commits_are_not_called_unchanged(rig):
    assert history_of(rig, 4, 10).startswith("Nothing was judged")


def test_bisect_passes_over_a_branch_from_before_the_good_commit(rig):
    rig.benchmark({"add": 2e-3})
    rig.commit()
    rig.git("checkout", "-q", "-b", "old")
    for _ in range(5):
        rig.commit()
    rig.git("checkout", "-q", "main")
    rig.benchmark({"add": 1e-3})
    good = rig.commit()
    rig.git("merge", "-q", "--no-edit", "old")
    rig.benchmark({"add": 2e-3})
    culprit = rig.commit()
    assert rig.run("bisect", good, "HEAD", "--filter=add", code=0).stdout.split()[-1] == culprit
