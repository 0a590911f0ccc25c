"""Runs the `sh` blocks of the README and of the getting-started page, as written.

Each page is one shell, started at the root of a checkout, with a new home
folder. Each command must exit with 0, or with the N of its comment `# exits N`. In a block after
the line `<!-- needs a GPU -->`, a check must end `broken` on a machine without one.
"""

import re
import subprocess

import pytest
from sandbox import copy_checkout, run

BLOCK = re.compile(r"^(<!-- needs a GPU -->\n+)?```(?:sh|bash|shell)\n(.*?)^```$", re.M | re.S)
PAGES = ["README.md", "docs/getting-started.md"]


def script_of(page, has_gpu):
    lines = ["set -ex -o pipefail"]
    for needs_gpu, commands in BLOCK.findall(page):
        assert "||" not in commands, "that would hide an exit code"
        for line in commands.splitlines():
            command, _, code = line.partition("# exits ")
            if needs_gpu and not has_gpu and "--require-gpu" in command:
                code = "4"
            lines.append(f"code=0; {command} || code=$?; test $code = {code}" if code else line)
    return "\n".join(lines)


@pytest.fixture(scope="module")
def checkout(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "gpugate"
    # ci/test is what runs the tests, so here it must only exist.
    assert (repository / "ci/test").stat().st_mode & 0o100
    copy_checkout(repository, folder, {"ci/test": "#!/bin/sh\n"})
    return folder


def run_page(text, checkout, home):
    assert BLOCK.search(text)
    has_gpu = subprocess.run("nvidia-smi -L", shell=True, capture_output=True).returncode == 0
    run("bash", "-c", script_of(text, has_gpu), cwd=checkout, env={"HOME": home}, timeout=1500)


@pytest.mark.nightly
@pytest.mark.usefixtures("real_gpu")
@pytest.mark.parametrize("page", PAGES)
def test_every_command_runs_as_written_in_a_fresh_copy(checkout, tmp_path, page):
    run_page((checkout / page).read_text(), checkout, tmp_path)


@pytest.mark.slow
def test_getting_started_runs_on_this_build_apart_from_the_gpu(repository, tmp_path):
    text = (repository / "docs/getting-started.md").read_text()
    run_page(BLOCK.sub(lambda block: "" if block[1] else block[0], text), repository, tmp_path)


def test_a_failing_command_fails_its_page(tmp_path):
    for page, code in [
        ("```sh\nfalse\ntrue\n```\n", 1),
        ("```text\nfalse\n```\n", 0),
        ("```sh\nfalse  # exits 1\n```\n", 0),
        ("```sh\ntrue  # exits 1\n```\n", 1),
        ("```sh\n(exit 3)  # exits 1\n```\n", 1),
        ("<!-- needs a GPU -->\n```sh\nsh -c 'exit 4' --require-gpu  # exits 1\n```\n", 0),
        ("<!-- needs a GPU -->\n```sh\nsh -c 'exit 2' --require-gpu\ntrue\n```\n", 1),
    ]:
        run("bash", "-c", script_of(page, has_gpu=False), cwd=tmp_path, expect=code)


def anchors_of(file):
    headings = re.findall(r"^#+ (.*)", file.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings}


def test_every_link_in_the_manual_leads_somewhere(repository):
    for page in [*repository.glob("*.md"), *repository.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            assert not anchor or anchor in anchors_of(file), f"{page.name}: {target}#{anchor}"
