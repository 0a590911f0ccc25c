"""The recorder and the profiler against the real CUPTI."""

import json
import subprocess

import pytest

NO_GPU = 77


@pytest.fixture
def programs(gpugate, real_gpu):
    if not (gpugate.parent / "traced_work").exists():
        pytest.skip("no GPU code was built, or none with CUPTI")
    return gpugate.parent


def run_on_gpu(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == NO_GPU:
        pytest.skip("no GPU")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def fields(activities, kind, *keys):
    return [tuple(each.get(key) for key in keys) for each in activities if each["kind"] == kind]


def test_profile_counts_the_copies_of_a_plain_program(gpugate, programs, tmp_path):
    run_on_gpu(programs / "meeting_kernels")
    trace = tmp_path / "trace.json"
    program = programs / "plain_vector_add"
    output = run_on_gpu(gpugate, "profile", "--trace", trace, "--", program, "1000000")
    events = json.loads(trace.read_text())["traceEvents"]
    assert [
        (event["name"], event["args"].get("bytes"))
        for event in events
        if event.get("cat") in {"copy", "kernel"}
    ] == [
        ("[memcpy HtoD, pageable]", 4_000_000),
        ("[memcpy HtoD, pageable]", 4_000_000),
        ("add", None),
        ("[memcpy DtoH, pageable]", 4_000_000),
    ]
    assert "8000000  [memcpy HtoD, pageable]" in output
    assert "Incomplete" not in output


def test_profile_lets_kernels_on_two_streams_run_together(gpugate, programs, tmp_path):
    trace = tmp_path / "trace.json"
    run_on_gpu(gpugate, "profile", "--trace", trace, "--", programs / "meeting_kernels")
    events = json.loads(trace.read_text())["traceEvents"]
    kernels = [event["name"] for event in events if event.get("cat") == "kernel"]
    assert kernels == ["alone", "meet", "meet"]


def test_recorder_keeps_what_each_piece_of_work_did(programs, tmp_path):
    path = tmp_path / "evidence.json"
    run_on_gpu(programs / "traced_work", path)
    evidence = json.loads(path.read_text())
    traces = evidence["activities"]
    size = 4 << 22

    assert evidence["gaps"] == []
    assert traces["nothing"] == []
    assert fields(traces["fill"], "fill", "bytes") == [(size,)]
    assert fields(traces["kernel"], "kernel", "grid", "block", "occupancy_percent") == [
        ([16384, 1, 1], [256, 1, 1], 100)
    ]
    assert fields(traces["small_block"], "kernel", "occupancy_percent")[0][0] < 100
    assert fields(traces["local"], "kernel", "shared_bytes") == [(1024,)]
    route = ("name", "source", "destination", "bytes")
    assert fields(traces["pageable"], "copy", *route) == [("HtoD", "pageable", "device", size)]
    assert fields(traces["pinned"], "copy", *route) == [("DtoH", "device", "pinned", size)]
    assert len(set(fields(traces["threads"], "kernel", "stream"))) == 4
    for name, count in (("pipeline", 0), ("serial", 4)):
        calls = fields(traces[name], "call", "name")
        assert [call for (call,) in calls if "Synchronize" in call] == [
            "cudaStreamSynchronize"
        ] * count
