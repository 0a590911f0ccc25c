"""Runs commands as a user would, cut off from the settings and the CI job around the tests."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

OUTER_VARIABLES = ("CI_", "GIT_", "GITHUB_", "GITLAB_", "PYTEST_", "RUNNER_", "SBATCH_", "SLURM_")


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def clean_environment():
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(OUTER_VARIABLES) and not name.endswith("_TOKEN")
    }
    identity = {
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (("NAME", "test"), ("EMAIL", "test@example.invalid"))
    }
    git = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return kept | identity | git | {"no_proxy": "127.0.0.1"}


def run(*command, cwd, env=None, expect=0, timeout=900):
    """Returns the result, with both streams in `stdout`. `expect=None` takes any exit code."""
    result = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=clean_environment() | {name: str(value) for name, value in (env or {}).items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=timeout,
    )
    assert expect in (None, result.returncode), f"exit {result.returncode}\n{result.stdout[-6000:]}"
    return result


def git(folder, *arguments):
    return run("git", *arguments, cwd=folder).stdout.strip()


def commit(folder, files=None):
    """Writes the files, commits everything, and returns the commit."""
    if not (folder / ".git").exists():
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "--quiet", "--initial-branch=main")
    for name, text in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=change")
    return git(folder, "rev-parse", "HEAD")


def path_with(program):
    return {"PATH": f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"}


def copy_checkout(repository, folder, changes=None):
    """Makes a new repository of the checkout's files, uncommitted work included."""
    names = git(repository, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in filter(None, names.split("\0")):
        if (repository / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(repository / name, folder / name)
    return commit(folder, changes)
