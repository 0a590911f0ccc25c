"""A base and a head process of the real harness take turns."""

import json
from collections import Counter
from itertools import pairwise

import pytest
from measuring_rig import Rig, is_running

PAIRS = 4


@pytest.fixture
def rig(gpugate, tmp_path):
    if not (gpugate.parent / "turns_bench").exists():
        pytest.skip("the harness is not built")
    rig = Rig(gpugate, tmp_path)
    rig.env |= {"TURN_LOG": str(tmp_path / "turns.log"), "CUDA_VISIBLE_DEVICES": ""}
    # The harness rows sleep, so their times are noise.
    lax = [{"match": match, "threshold": "5000%"} for match in ("first*", "second*", "third*")]
    rig.configure(processes=PAIRS, budget=1, policy={"limits": lax, "removals": ["first*"]})
    return rig


def run(rig, base="", head="", *options, program="turns_bench", code=0):
    path = rig.gpugate.parent / program
    sides = [f"SIDE=base {base} {path}", f"SIDE=head {head} {path}"]
    done = rig.run("run", *sides, "--format=json", "--out=out", *options, code=code)
    verdict = json.loads(done.stdout)
    verdict["rows"] = {row["name"].split("/")[0]: row for row in verdict["benchmarks"]}
    return verdict


def events(rig):
    """(process, side, begin or end, row, step), less the run that only asks for the machine."""
    lines = (rig.root.parent / "turns.log").read_text().splitlines()
    first = lines[0].split()[0]
    return [tuple(line.split()) for line in lines if not line.startswith(first + " ")]


def pairs_in(rig, side):
    files = sorted(rig.root.glob(f"out/results/{side}/process-*.json"))
    return [json.loads(file.read_text())["context"].get("gpugate_pair") for file in files]


def test_only_one_process_works_at_a_time_and_each_function_runs_once_in_each(rig):
    run(rig)
    log = events(rig)
    for begin, end in zip(log[::2], log[1::2], strict=True):
        assert (begin[2], end[2], begin[0]) == ("begin", "end", end[0])
    once = Counter(
        event for event in log if event[2] == "begin" and event[4] in ("set-up", "check")
    )
    assert len(once) == 2 * PAIRS * 3 * 2
    assert set(once.values()) == {1}
    assert pairs_in(rig, "base") == pairs_in(rig, "head")
    assert len(set(pairs_in(rig, "head"))) == PAIRS


def test_a_first_round_that_is_late_halfway_goes_on_only_for_rows_that_are_not_sharp(rig):
    rig.configure(processes=10, budget="1ms")
    verdict = run(rig, "LONG_PLAIN=1", "LONG_PLAIN=1", "--filter=plain")
    assert len(verdict["rows"]["plain"]["head_process_seconds"]) == 5
    assert pairs_in(rig, "base") == pairs_in(rig, "head")


def test_a_late_first_round_keeps_pairs_that_were_slow_to_start(rig):
    rig.configure(processes=6, budget="1ms")
    verdict = run(rig, "LONG_START=1", "", "--filter=plain")
    assert len(verdict["rows"]["plain"]["head_process_seconds"]) == 6


def test_sides_alternate_by_sample_in_a_random_order_and_warm_their_caches_each_time(rig):
    run(rig, "", "", "--processes=8")
    log = [event for event in events(rig) if event[2] == "begin"]
    set_ups = [side for _, side, _, _, step in log if step == "set-up"]
    assert set(set_ups[::2]) == {"base", "head"}
    openers = set()
    for row in ("first", "second", "third"):
        own = [(side, step) for _, side, _, name, step in log if name == row]
        work = [side for side, step in own[: own.index(("head", "check"))] if step == "work"][-20:]
        # Each turn is an untimed run and a sample, and each side has one in every two.
        assert work[::2] == work[1::2]
        assert all(one != other for one, other in zip(work[::4], work[2::4], strict=True))
        openers |= set(work[::4])
    assert openers == {"base", "head"}


@pytest.mark.parametrize("program", ["turns_bench", "turns_plain_bench"])
def test_plain_rows_take_turns_whichever_main_the_program_has(rig, program):
    verdict = run(rig, "", "SLOW=1", "--filter=plain", program=program, code=1)
    assert verdict["rows"]["plain"]["change"] == pytest.approx(0.03)
    sides = [side for _, side, word, *_ in events(rig) if word == "begin"]
    assert sum(one != other for one, other in pairwise(sides)) > 10 * PAIRS
    assert None not in pairs_in(rig, "head")


def test_work_too_short_for_the_clock_compares_run_for_run(rig):
    """The slower side fits fewer runs into a sample, so its samples are no longer."""
    verdict = run(rig, "SHORT_WORK=1000", "SHORT_WORK=16000", "--filter=short", code=1)
    assert verdict["rows"]["short"]["change"] > 4


def test_a_row_that_one_side_lacks_costs_the_others_nothing(rig):
    rows = run(rig, "WITHOUT=second", "WITHOUT=first")["rows"]
    assert [rows[name]["verdict"] for name in ("first", "second")] == ["skipped", "new"]
    sides = [side for _, side, _, *what in events(rig) if what == ["third", "work"]]
    assert sum(one != other for one, other in pairwise(sides)) > 5 * PAIRS


def test_the_time_out_starts_again_with_each_row(rig):
    verdict = run(rig, "", "LONG_SET_UP=1", "--timeout=2")
    assert len(verdict["rows"]["third"]["head_process_seconds"]) == PAIRS
    assert None not in pairs_in(rig, "head")


@pytest.mark.parametrize(("fault", "words"), [("crash", "crashed"), ("hang", "timed out")])
@pytest.mark.parametrize("side", ["base", "head"])
def test_a_side_that_crashes_or_hangs_frees_its_partner_and_is_named(rig, side, fault, words):
    verdict = run(
        rig, *[f"FAULT={fault}" * (side == one) for one in ("base", "head")], "--timeout=3", code=4
    )
    [failure] = verdict["failures"]
    assert f"in second/manual_time, turns_bench {words}" in failure
    assert failure.startswith("the base failed") == (side == "base")
    assert len(verdict["rows"]["third"]["head_process_seconds"]) == PAIRS
    assert not any(is_running(process) for process, *_ in events(rig))


def test_a_wrong_result_is_an_error(rig):
    assert run(rig, "", "FAULT=wrong", code=4)["rows"]["second"]["verdict"] == "error"


def test_a_row_with_no_room_for_two_set_ups_alternates_and_says_so(rig):
    verdict = run(rig, "FAULT=large", "FAULT=large")
    assert any(
        note.startswith("second/manual_time ran in alternating") for note in verdict["notes"]
    )
    for row in verdict["rows"].values():
        assert (row["verdict"], len(row["head_process_seconds"])) == ("same", PAIRS)


def test_processes_that_cannot_live_side_by_side_alternate_and_say_so(rig):
    verdict = run(rig, "ONLY_ONE=card", "ONLY_ONE=card")
    assert any("could not start side by side" in note for note in verdict["notes"])
    assert pairs_in(rig, "head") == [None] * PAIRS


def test_a_base_that_does_not_speak_the_protocol_alternates(rig):
    run(rig, "env -u GPUGATE_TURNS")
    assert pairs_in(rig, "head") == [None] * PAIRS


def test_the_config_can_turn_them_off(rig):
    rig.configure(turns=False, processes=PAIRS)
    run(rig, "", "", "--filter=plain")
    assert pairs_in(rig, "head") == [None] * PAIRS


def test_compare_finds_the_pairs_in_the_results(rig):
    verdict = run(rig)
    sides = ["out/results/base", "out/results/head", "--format=json"]
    (rig.root / "out/results/gpugate-experiment.json").unlink()
    again = json.loads(rig.run("compare", *sides, "--config=gpugate.yaml", code=0).stdout)
    assert [row["low"] for row in again["benchmarks"]] == [
        row["low"] for row in verdict["benchmarks"]
    ]


@pytest.mark.parametrize("forced", [False, True])
def test_rows_that_the_library_shuffles_keep_their_own_samples(rig, forced):
    flag = "--benchmark_enable_random_interleaving=true"
    words = f'"$@" {flag}' if forced else f'{flag} "$@"'
    rig.tool("shuffled", f"exec {rig.gpugate.parent}/turns_bench {words}")
    options = ["--filter=first|short|plain", "--out=out", "--format=json"]
    rig.configure(processes=PAIRS, budget=1, policy={"threshold": "5000%"})
    rig.run("run", *["SIDE=any SHORT_WORK=100 shuffled"] * 2, *options, code=0)
    for file in rig.root.glob("out/results/*/process-*.json"):
        rows = json.loads(file.read_text())["benchmarks"]
        samples = {
            row["name"][:5]: row["gpugate_samples"] for row in rows if "gpugate_samples" in row
        }
        assert set(samples) == {"first", "short"}
        assert min(samples["first"]) >= 200e-6  # it sleeps
