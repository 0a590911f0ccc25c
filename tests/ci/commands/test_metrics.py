"""Counters that are judged beside the time."""

import json
from xml.etree import ElementTree

import pytest
from measuring_rig import Rig

ROWS = {"sort/1": 1e-3}
MIB = 2**20
PEAK = "sort/1 [peak_device_bytes]"
HIT_RATE = {"counter": "hit_rate", "unit": "%", "better": "higher", "exact": True}


@pytest.fixture
def rig(gpugate, tmp_path):
    return Rig(gpugate, tmp_path)


def change(rig, base, head, **policy):
    rig.configure(policy=policy)
    rig.benchmark(ROWS, counters=base)
    rig.commit()
    rig.benchmark(ROWS, counters=head)


def test_doubled_scratch_memory_fails_with_no_config_and_every_output_says_so(rig):
    change(rig, {"peak_device_bytes": 16 * MIB}, {"peak_device_bytes": 32 * MIB})
    text = " ".join(rig.run("check", "--against", "HEAD", code=1).stdout.split())
    assert f"worse: {PEAK} 16 MiB -> 32 MiB, +100% (threshold 10%)" in text
    assert "--filter '^sort/1$'" in text
    assert f"One metric got worse: {PEAK} went from 16 MiB to 32 MiB (1 same, 1 metric" in text
    report = rig.root / "build/report"
    assert "| **worse** | 16 MiB | 32 MiB |" in (report / "summary.md").read_text()
    assert ElementTree.parse(report / "junit.xml").find(f".//*[@name='{PEAK}']/failure") is not None
    verdict = rig.read_json("build/report/verdict.json")
    assert [row["name"] for row in verdict["benchmarks"]] == ["sort/1"]
    (row,) = verdict["metrics"]
    assert (row["verdict"], row["change"], row["metric"]["head"]) == ("slower", 1, 32 * MIB)
    merged = rig.run("merge", report, "--out=build/merged", code=1)
    assert "16 MiB -> 32 MiB" in merged.stdout


def test_an_unchanged_metric_is_counted_but_fills_no_table(rig):
    change(rig, {"peak_device_bytes": MIB, "other": 1}, {"peak_device_bytes": MIB, "other": 9})
    text = " ".join(rig.run("check", "--against", "HEAD", code=0).stdout.split())
    assert "1 of 1 benchmark judged (1 same, 1 metric same)" in text
    assert PEAK not in text


def test_a_metric_where_higher_is_better_shows_its_own_change(rig):
    change(rig, {"hit_rate": 80}, {"hit_rate": 40}, metrics=[HIT_RATE])
    text = " ".join(rig.run("check", "--against", "HEAD", code=1).stdout.split())
    assert "80 % -> 40 %, -50%" in text
    assert "worse by at least 50%" in text
    rig.benchmark(ROWS, counters={"hit_rate": 88})
    assert "1 metric better" in rig.check("--against", "HEAD", code=0)["headline"]


def test_a_listed_metric_that_is_lost_breaks_the_run_and_a_mistyped_one_is_named(rig):
    change(rig, {"hit_rate": 80}, {}, metrics=[HIT_RATE, HIT_RATE | {"counter": "hitrate"}])
    verdict = rig.check("--against", "HEAD", code=4)
    assert [row["verdict"] for row in verdict["metrics"]] == ["missing"]
    assert 'reports the metric "hitrate"' in " ".join(verdict["notes"])


def test_a_waiver_of_the_time_leaves_the_metric_alone(rig):
    waiver = {"reason": "why", "largest_change": "200%", "expires": "2999-01-01"}
    sides = {"peak_device_bytes": MIB}, {"peak_device_bytes": 2 * MIB}
    change(rig, *sides, waivers=[waiver | {"match": "sort/*"}])
    rig.check("--against", "HEAD", code=1)
    rig.configure(policy={"waivers": [waiver | {"match": "sort/* [peak_device_bytes]"}]})
    verdict = rig.check("--against", "HEAD", code=0)
    assert "matches no benchmark" not in " ".join(verdict["notes"])
    rig.configure(policy={"metrics": [{"counter": "peak_device_bytes", "judged": False}]})
    verdict = rig.check("--against", "HEAD", code=0)
    assert PEAK in verdict["config_changes"][0]


def test_a_baseline_stores_only_the_judged_counters_and_fails_a_larger_one(rig):
    change(rig, {"peak_device_bytes": 123_456_789, "other": 1}, {})
    rig.git("checkout", ".")
    rig.run("baseline", "record", code=0)
    (file,) = (rig.root / "baselines").iterdir()
    (row,) = json.loads(file.read_text())["runs"][0]["rows"]
    assert row["counters"] == {"peak_device_bytes": [123_456_789] * 5}
    rig.check(code=0)
    rig.benchmark(ROWS, counters={"peak_device_bytes": 200_000_000})
    assert rig.check(code=1)["metrics"][0]["verdict"] == "slower"


def test_history_and_bisect_find_the_commit_where_a_metric_moved(rig):
    rig.configure(policy={"metrics": [HIT_RATE]})
    commits = []
    for rate in (80, 80, 60, 60):
        rig.benchmark(ROWS, counters={"hit_rate": rate})
        commits.append(rig.commit())
        rig.check("--record", code=1 if rate == 60 else 0)
    history = json.loads(rig.run("history", ".gpugate/history", "--format=json", code=0).stdout)
    assert [(one["name"], one["at"]) for one in history["changes"]] == [
        ("sort/1 [hit_rate]", commits[2])
    ]
    assert [trend["name"] for trend in history["trends"]] == ["sort/1"]
    assert history["metrics"][0]["values"] == [80, 80, 60, 60]
    assert "worse -25%" in " ".join(rig.run("history", ".gpugate/history", code=0).stdout.split())
    bisected = rig.run("bisect", commits[0], commits[3], "--filter=sort/1", code=0)
    assert bisected.stdout.split()[-1] == commits[2]


@pytest.mark.parametrize(
    ("counters", "rate"),
    [
        ({"flops": 6e11, "flops_per_second": 6e14}, "600 TFLOP/s"),
        ({"items": 2000, "items_per_second": 2e6}, "2 M items/s"),
        ({"flops": 6e14}, None),
    ],
)
def test_a_count_with_its_rate_shows_in_the_tables(rig, counters, rate):
    rig.benchmark(ROWS, counters=counters, noise=0)
    rig.commit()
    text = rig.run("check", "--against", "HEAD", code=0).stdout
    summary = (rig.root / "build/report/summary.md").read_text()
    assert (rate or "") in text
    assert (f"| {rate} |" in summary) == ("| Rate |" in summary) == bool(rate)


def test_bytes_show_their_rate_where_another_benchmark_brings_the_column(rig):
    counters = {"copy": {"bytes": 2.5e9}, "gemm": {"flops": 6e11, "flops_per_second": 6e14}}
    for name, own in counters.items():
        result = {"name": name, "real_time": 1, "time_unit": "ms", "iterations": 1, **own}
        (rig.root / "results").mkdir(exist_ok=True)
        (rig.root / f"results/{name}.json").write_text(json.dumps({"benchmarks": [result]}))
    assert "2,500 GB/s" in rig.run("compare", "results", "results", code=3).stdout
    assert "GB/s" not in rig.run("compare", *["results/copy.json"] * 2, code=3).stdout


@pytest.mark.parametrize(
    ("gpu", "elapsed", "findings"),
    [
        (100e-6, 125e-6, []),
        (100e-6, 140e-6, ["a [elapsed_seconds]"]),
        (200e-6, 220e-6, ["a"]),
        (200e-6, 300e-6, ["a", "a [elapsed_seconds]"]),
        (700e-6, 770e-6, ["a"]),
        (700e-6, 830e-6, ["a", "a [elapsed_seconds]"]),
    ],
)
def test_the_elapsed_time_answers_for_what_the_gpu_time_does_not(rig, gpu, elapsed, findings):
    rig.benchmark({"a": 100e-6}, counters={"elapsed_seconds": 120e-6})
    rig.commit()
    rig.benchmark({"a": gpu}, counters={"elapsed_seconds": elapsed})
    verdict = rig.check("--against=HEAD", code=1 if findings else 0)
    rows = verdict["benchmarks"] + verdict["metrics"]
    assert [row["name"] for row in rows if row["verdict"] != "same"] == findings
