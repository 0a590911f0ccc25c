"""Made-up verdicts and histories for the report's tests. No figure here was measured."""

import random

HOSTILE_NAMES = [
    "</script><b>|x",
    r"$\frac$",
    '"><img src=x onerror=alert(1)>',
    "<!-- 日本語 \x1b[31m",
]
CARD = {
    "gpu": "Example GPU 80GB",
    "driver": "580.1",
    "cuda": "13.0",
    "cpu": "Example CPU",
    "compiler": "nvcc 13.0",
    "optimized": True,
    "peak_bytes_per_second": 3.35e12,
    "commit": "1a2b3c4d" * 5,
}


def row(name, verdict="same", seconds=1e-4, change=0.0, spread=0.001, processes=10, **fields):
    noise = random.Random(name)
    change += noise.gauss(0, spread / 2)
    head = seconds * (1 + change)
    return {
        "name": name,
        "verdict": verdict,
        "base_seconds": seconds,
        "head_seconds": head,
        "change": change,
        "low": change - 2 * spread,
        "high": change + 2 * spread,
        "detectable": 0.005 + 3 * spread,
        "threshold": 0.005,
        "base_process_seconds": [seconds * noise.gauss(1, spread) for _ in range(processes)],
        "head_process_seconds": [head * noise.gauss(1, spread) for _ in range(processes)],
        "reproduce": f"gpugate check --against main --filter '{name}'",
        **fields,
    }


def unmeasured(name, verdict, reason):
    return {"name": name, "verdict": verdict, "reason": reason, "change": None}


def kernel_rows(types=("float",), sizes=(50_000, 2**20, 2**26)):
    for kind in types:
        for kernel, rate in {"naive": 2.8, "grid_stride": 2.5, "tuned": 3.1, "cub": 3.08}.items():
            for size in sizes:
                tags = {"series": f"{kernel}/{kind}", "size": str(size)}
                yield row(
                    f"kernel/{kernel}/{kind}/{size}/manual_time",
                    seconds=4e-6 + 12 * size / rate / 1e12,
                    spread=0.0004 if size > 2**22 else 0.006,
                    bytes=12 * size,
                    tags={**tags, "peer": "yes"} if kernel == "cub" else tags,
                )


def timeline(seconds, chunks):
    step = seconds / (chunks + 0.55)
    return [
        {
            "kind": kind,
            "stream": chunk % 3,
            "start_seconds": (chunk + start) * step,
            "end_seconds": (chunk + end) * step,
        }
        for chunk in range(chunks)
        for kind, start, end in (("copy_in", 0, 0.95), ("kernel", 1, 1.04), ("copy_out", 1.05, 1.5))
    ]


def mode_rows():
    modes = {
        "pageable": {"copy_in": 3e-3, "kernel": 2e-5, "copy_out": 1.9e-3, "job": 5e-3},
        "pinned": {"copy_in": 8e-4, "kernel": 2e-5, "copy_out": 4e-4, "job": 1.25e-3},
        "mapped": {"kernel": 9.5e-4, "job": 9.7e-4},
        "pipelined": {"job": 9.6e-4},
    }
    for mode, phases in modes.items():
        for phase, seconds in phases.items():
            yield row(
                f"mode/{mode}/{phase}/4194304/manual_time",
                seconds=seconds,
                spread=0.03,
                tags={"mode": mode, "phase": phase, "size": "4194304"},
                timeline=timeline(seconds, 8 if mode == "pipelined" else 1),
            )


def verdict(overall, rows, **fields):
    return {
        "version": 1,
        "verdict": overall,
        "headline": f"The headline of a verdict of {overall}.",
        "reference": "commit 9f8e7d6 (main)",
        "reference_kind": "commit",
        "interleaved": True,
        "false_alarm_budget": 0.001,
        "machines": [
            {
                "name": "example-gpu",
                "base": {**CARD, "driver": "575.5", "commit": "9f8e7d6c" * 5},
                "head": CARD,
                "control_change": 0.0002,
            }
        ],
        "benchmarks": list(rows),
        **fields,
    }


def suite():
    skipped = [
        unmeasured(f"mode/{mode}/job/4194304", "skipped", "switched off by GPUGATE_NO_MANAGED=1")
        for mode in ("managed", "managed_prefetch")
    ]
    return [*kernel_rows(), *mode_rows(), *skipped]


def regression():
    causes = ["loads went from 128 to 32 bits", "registers went from 16 to 24"]
    slower = [
        row("copy/to_device/4194304/manual_time", "slower", 6e-4, 0.012),
        row("transpose/4096/manual_time", "slower", 2.6e-4, 0.108, causes=causes),
    ]
    return verdict("regression", [*suite(), *slower, row("reduce/1024", "faster", change=-0.04)])


def on_the_cpu():
    cpu = {"gpu": "none", "cpu": "Example CPU"}
    rows = [
        row(
            f"cpu/float/{size}",
            seconds=size * 1e-9,
            spread=0.03,
            bytes=12 * size,
            tags={"series": "cpu/float", "size": str(size)},
        )
        for size in (50_000, 2**20, 2**22)
    ]
    return verdict(
        "pass",
        rows + [unmeasured(each["name"], "skipped", "no GPU") for each in kernel_rows()],
        no_gpu_checked=True,
        machines=[{"name": "cpu-example", "base": cpu, "head": cpu}],
    )


def hostile():
    rows = [
        row(name, "slower", change=0.1, causes=[name], reason=name, bytes=1e6)
        | {"tags": {"mode": name, "phase": "job", "series": f"{name}/{name}", "size": "1024"}}
        | {"timeline": timeline(1e-3, 1)}
        for name in HOSTILE_NAMES
    ]
    text = " ".join(HOSTILE_NAMES)
    machine = {"name": text, "base": {"gpu": "other"}, "head": {"gpu": text}}
    return verdict(
        "regression", rows, headline=text, reference=text, notes=[text], machines=[machine]
    )


def history(names=("kernel/stepped", "kernel/drifting", "kernel/steady")):
    noise = random.Random(1)
    commits = [f"{noise.getrandbits(160):040x}" for _ in range(45)]
    levels = (lambda at: 0.012 * (at >= 30), lambda at: 0.001 * max(at - 10, 0), lambda at: 0)
    trends = [
        {
            "name": name,
            "machine": "example-gpu",
            "commits": commits,
            "seconds": [2.6e-4 * noise.gauss(1 + level(at), 0.0006) for at in range(45)],
        }
        for name, level in zip(names, levels, strict=False)
    ]
    step = {"name": names[0], "at": commits[30], "change": 0.012, "low": 0.011, "high": 0.013}
    drift = {"name": names[1], "kind": "drift", "at": commits[10], "until": commits[44]}
    changes = [{**step, "note": "the driver changed too"}, {**drift, "change": 0.034}]
    return {
        "version": 1,
        "changes": [{**change, "machine": "example-gpu"} for change in changes],
        "trends": trends,
    }
