"""The author's loop: each edit against the best one so far."""

import json
import signal
import time

import pytest
from measuring_rig import Rig, wait_until


@pytest.fixture
def rig(gpugate, tmp_path):
    rig = Rig(gpugate, tmp_path)
    rig.configure(tests="false")
    rig.benchmark({"a": 3e-3, "b": 1e-3})
    rig.commit()
    return rig


def attempt(rig, seconds, *options, code=0):
    rig.benchmark({"a": seconds, "b": 1e-3})
    return rig.run("try", "--filter=a", *options, code=code).stdout


def test_a_try_starts_at_most_seven_processes_unless_it_is_told(rig):
    for configured, options, started in [(5, [], 5), (10, [], 7), (10, ["--processes=8"], 8)]:
        rig.configure(processes=configured)
        row = json.loads(attempt(rig, 3e-3, "--format=json", *options))["benchmarks"][0]
        assert len(row["head_process_seconds"]) == started


def test_five_edits_are_each_held_against_the_best_before(rig):
    assert "a: correct, level with HEAD" in attempt(rig, 3e-3)
    assert "a: correct, 10% faster than HEAD" in attempt(rig, 2.7e-3)
    output = attempt(rig, 2.9e-3, code=1)
    assert "% slower than your best (try 2)" in output
    assert output.endswith("try 3: try 2 is still the best\n")
    assert "a: wrong: wrong sum" in attempt(rig, "error", code=4)
    answer = json.loads(attempt(rig, 2.5e-3, "--format=json"))["try"]
    assert (answer["number"], answer["compared_with"], answer["best"]) == (5, 2, 5)
    lines = rig.run("try", "--list", code=0).stdout.splitlines()
    assert [line.startswith("best") for line in lines] == [False] * 4 + [True]
    assert '+{"rows": {"a": 0.0029' in rig.run("try", "--diff=3", code=0).stdout
    assert rig.git("status", "--porcelain") == "M bench.json"
    assert rig.git("for-each-ref", "--format=%(refname)", "refs/heads") == "refs/heads/main"


def test_the_best_comes_back_and_so_can_what_it_replaced(rig):
    assert "no try has beaten" in rig.run("try", "--restore", code=2).stderr
    attempt(rig, 2e-3)
    rig.benchmark({"a": 9e-3})
    (rig.root / "new idea.cu").write_text("mine")
    (rig.root / "program").write_bytes(b"\0")
    output = rig.run("try", "--restore", code=0).stdout
    assert output.startswith("restored bench.json\nremoved new idea.cu\n")
    assert "kept as try 2" in output
    assert rig.read_json("bench.json")["rows"]["a"] == 2e-3
    assert not (rig.root / "new idea.cu").exists()
    assert (rig.root / "program").exists()
    rig.run("try", "--restore", "2", code=0)
    assert (rig.root / "new idea.cu").read_text() == "mine"
    rig.run("try", "--clear", code=0)
    assert rig.run("try", "--list", code=0).stdout == ""


def test_a_commit_starts_afresh(rig):
    attempt(rig, 2e-3)
    rig.benchmark({"a": 4e-3, "b": 1e-3})
    rig.commit()
    assert "faster than HEAD" in attempt(rig, 3e-3)


def test_watching_tries_each_save(rig):
    log = rig.scratch / "out"
    with log.open("w") as out, rig.start("try", "--watch", stdout=out, stderr=None) as process:
        wait_until(lambda: "try 1:" in log.read_text())
        rig.benchmark({"a": 1e-3, "b": 1e-3})
        wait_until(lambda: "try 2: your best" in log.read_text())
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT


def test_a_file_that_no_try_can_keep_is_never_overwritten(rig):
    (rig.root / "local.env").write_text("old")
    attempt(rig, 2e-3)
    (rig.root / ".git/info/exclude").write_text("local.env")
    (rig.root / "local.env").write_text("new")
    assert "local.env would be overwritten" in rig.run("try", "--restore", code=2).stderr
    assert (rig.root / "local.env").read_text() == "new"


def test_a_try_of_another_commit_is_not_restored(rig):
    attempt(rig, 2e-3)
    rig.benchmark({"a": 4e-3})
    rig.commit()
    assert "another commit" in rig.run("try", "--restore=1", code=2).stderr


def test_tries_outlast_another_worktrees_garbage_collection(rig):
    attempt(rig, 2e-3)
    rig.git("worktree", "add", "--detach", str(rig.scratch / "other"))
    rig.git("-C", str(rig.scratch / "other"), "gc", "--prune=now")
    assert "0.002" in rig.run("try", "--diff", code=0).stdout


def test_a_best_try_that_does_not_build_is_not_replaced_by_head(rig):
    copy = "mkdir -p build && cp bench.json build"
    rig.configure(build=["! test -e needs_data || test -e data", copy])
    rig.commit()
    (rig.root / "needs_data").write_text("")
    (rig.root / "data").write_bytes(b"\0")
    attempt(rig, 1e-3)
    assert "does not build alone" in attempt(rig, 2e-3, code=4)


def test_a_file_that_git_overlooks_is_part_of_a_try(rig):
    rig.git("update-index", "--assume-unchanged", "bench.json")
    rig.benchmark({"a": 1e-6, "b": 1e-6})
    rig.run("try", code=0)
    rig.benchmark({"a": 2e-6, "b": 2e-6})
    rig.run("try", code=1)


def test_watching_comes_to_rest_although_the_program_rewrites_a_tracked_file(rig):
    rig.tool("noting", 'date +%N > notes.txt; exec scripted "$@"')
    rig.configure(benchmarks="noting bench.json", processes=1)
    (rig.root / "notes.txt").touch()
    rig.commit()
    log = rig.scratch / "out"
    with log.open("w") as out, rig.start("try", "--watch", stdout=out, stderr=out) as process:
        wait_until(lambda: log.read_text().count("waiting for a file") == 4)
        size = log.stat().st_size
        time.sleep(1.5)
        has_rested = log.stat().st_size == size
        process.send_signal(signal.SIGINT)
    assert has_rested
