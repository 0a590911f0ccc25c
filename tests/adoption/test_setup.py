"""Runs the set-up of ci/check and ci/test with stand-ins for the installers."""

import shutil
import sys

import pytest
from sandbox import run


@pytest.fixture
def checkout(tmp_path, repository):
    root = tmp_path / "check out"
    (root / "ci").mkdir(parents=True)
    for name in ("check", "setup.sh"):
        shutil.copy(repository / "ci" / name, root / "ci")
    return root


@pytest.fixture
def tools(tmp_path):
    """A PATH with a shell's basic tools, and a stand-in for each that the set-up looks for."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("awk", "bash", "cat", "dirname", "env", "mkdir", "nproc", "readlink", "rm"):
        (folder / name).symlink_to(shutil.which(name))
    for name in ("c++", "git", "make"):
        stand_in(folder / name, "")
    stand_in(folder / "python3", f'exec "{sys.executable}" "$@"')
    stand_in(folder / "sudo", 'case $1 in -*) ;; *) exec "$@" ;; esac')
    stand_in(folder / "apt-get", 'echo "apt-get $*"')
    cmake = """case $1 in
        --version) echo cmake version 3.25.1 ;;
        -S) mkdir -p "$4" && printf "$MISSING" >"$4/missing.txt" ;;
        --build) exit "${BUILD_EXIT:-0}" ;;
    esac"""
    stand_in(folder / "cmake", cmake)
    return folder


def stand_in(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.fixture
def check(checkout, tools, tmp_path):
    stand_in(checkout / "build/bin/gpugate", 'printf "[%s]" "$@"; exit 3')

    def run_check(expect, **env):
        command = (checkout / "ci/check", "--filter", "a b")
        return run(*command, cwd=tmp_path, env={"PATH": tools} | env, expect=expect).stdout

    return run_check


def test_installs_nothing_where_all_is_there_and_hands_over(check, checkout):
    assert check(3) == "[check][--filter][a b]"
    assert not (checkout / ".venv").exists()


def test_announces_and_installs_only_what_is_missing(check):
    output = check(3, MISSING="libfmt-dev\\n")
    assert "installing with apt-get: libfmt-dev\n" in output
    assert "--no-install-recommends libfmt-dev\n" in output


def test_names_what_is_needed_where_there_is_no_apt(check, tools):
    (tools / "apt-get").unlink()
    (tools / "git").unlink()
    assert "by their Debian names: git." in check(2)


def test_a_failed_install_is_no_verdict(check, tools):
    stand_in(tools / "apt-get", "exit 1")
    assert "could not install: libfmt-dev" in check(2, MISSING="libfmt-dev\\n")


def test_a_failed_build_is_broken(check):
    assert "the build failed" in check(4, BUILD_EXIT=1)


def test_an_old_cmake_is_replaced_inside_the_virtual_environment(check, checkout, tools):
    (tools / "cmake").rename(checkout / "newer-cmake")
    stand_in(tools / "cmake", "echo cmake version 3.22.1")
    pip = 'if [ "$3" = install ]; then cat newer-cmake >.venv/bin/cmake; fi'
    stand_in(checkout / ".venv/bin/python3", pip)
    shutil.copy(tools / "cmake", checkout / ".venv/bin/cmake")
    assert "installing into .venv with pip: cmake>=3.25" in check(3)
