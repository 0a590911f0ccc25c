"""Fixtures that every Python test shares."""

import os
import re
import signal
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# A job that a shell starts in the background ignores SIGINT, and so would each program under test.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests behave alike on every machine, and do not queue for its GPU, unless they take `real_gpu`.
VISIBLE_GPUS = os.environ.get("CUDA_VISIBLE_DEVICES")


@pytest.fixture(scope="session", autouse=True)
def hidden_gpu():
    os.environ["CUDA_VISIBLE_DEVICES"] = ""


@pytest.fixture
def real_gpu(monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    if VISIBLE_GPUS is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", VISIBLE_GPUS)


@pytest.fixture(scope="session")
def repository():
    """The root of this checkout."""
    return ROOT


@pytest.fixture(scope="session")
def gpugate():
    """The path of the built gpugate program."""
    if chosen := os.environ.get("GPUGATE_BIN"):
        return Path(chosen).resolve()
    for build in ("build", "build-gate"):
        if (program := ROOT / build / "bin" / "gpugate").exists():
            return program
    pytest.fail("gpugate is not built; run ci/test, or set GPUGATE_BIN")


def pytest_configure(config):
    """A choice such as -m "not slow" leaves the nightly tests out too."""
    if "nightly" not in (chosen := config.option.markexpr):
        config.option.markexpr = f"({chosen}) and not nightly" if chosen else "not nightly"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """With GPUGATE_ALL_TOOLS=1, a test may skip for want of a GPU and for nothing else."""
    report = (yield).get_result()
    if report.skipped and not hasattr(report, "wasxfail"):
        _forbid_skip(report)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    report = (yield).get_result()
    if report.skipped:
        _forbid_skip(report)


def _forbid_skip(report):
    reason = report.longrepr[2]
    if os.environ.get("GPUGATE_ALL_TOOLS") == "1" and not re.search(r"no GPU(?! code)", reason):
        report.outcome = "failed"
        report.longrepr = f"GPUGATE_ALL_TOOLS=1 forbids this skip. {reason}"
