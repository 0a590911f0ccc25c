"""Runs the `sh` blocks of the README and of the getting-started page, as written.

Each page is one shell, started at the root of a fresh copy of this checkout, with a new home
folder. A block after the line `<!-- needs a GPU -->` may end `broken` on a machine without one.
"""

import re
import shutil

import pytest
from sandbox import copy_checkout, run

BLOCK = re.compile(r"^(<!-- needs a GPU -->\n+)?```(?:sh|bash|shell)\n(.*?)^```$", re.M | re.S)
PAGES = ["README.md", "docs/getting-started.md"]


def script_of(page):
    lines = ["set -ex"]
    for needs_gpu, commands in BLOCK.findall(page):
        if needs_gpu:
            commands = f"set +e\n(set -e\n{commands})\ncode=$?\nset -e\n[[ $code == [034] ]]\n"
        lines.append(commands)
    return "\n".join(lines)


@pytest.fixture(scope="module")
def checkout(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "gpugate"
    # ci/test is what runs the tests, so here it must only exist.
    assert (repository / "ci/test").stat().st_mode & 0o100
    copy_checkout(repository, folder, {"ci/test": "#!/bin/sh\n"})
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_every_command_runs_as_written(checkout, tmp_path, page):
    text = (checkout / page).read_text()
    assert BLOCK.search(text)
    env = {"HOME": tmp_path}
    if shutil.which("ccache"):
        # The copy's build then comes from the cache that this checkout's build filled.
        cache = run("ccache", "--get-config", "cache_dir", cwd=checkout).stdout.strip()
        env |= {"CCACHE_DIR": cache, "CCACHE_BASEDIR": checkout}
    run("bash", "-c", script_of(text), cwd=checkout, env=env, timeout=1500)


def test_a_failing_command_fails_its_page(tmp_path):
    for page, code in [
        ("```sh\nfalse\ntrue\n```\n", 1),
        ("```text\nfalse\n```\n", 0),
        ("<!-- needs a GPU -->\n```sh\n(exit 4)\n```\n", 0),
        ("<!-- needs a GPU -->\n```sh\n(exit 2)\ntrue\n```\n", 1),
    ]:
        run("bash", "-c", script_of(page), cwd=tmp_path, expect=code)


def test_every_link_in_the_manual_leads_somewhere(repository):
    broken = [
        f"{page.name}: {target}"
        for page in [*repository.glob("*.md"), *repository.glob("docs/*.md")]
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text())
        if not (page.parent / target).exists()
    ]
    assert broken == []
