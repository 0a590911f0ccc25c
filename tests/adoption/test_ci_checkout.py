"""What a job has checked out, and what it takes to check the base out beside it."""

import hashlib
import json
import os

import pytest
from mock_service import TOKEN
from sandbox import commit, git, need, run
from team import config, read_verdict, rows_with, times


def check(team, clone, job, expect):
    return run(team.gpugate, "ci", "check", cwd=clone, env=job, expect=expect).stdout


def slower_rows(clone):
    return rows_with(read_verdict(clone / "build/report"), "slower")


def target_event(team):
    """The job of a `pull_request_target` event, which GitHub starts for the default branch."""
    job = team.github() | {"GITHUB_REF": "refs/heads/main"}
    event = json.loads(job["GITHUB_EVENT_PATH"].read_text())
    event["pull_request"]["head"] = {"sha": git(team.work, "rev-parse", "change")}
    job["GITHUB_EVENT_PATH"].write_text(json.dumps(event))
    return job


def has_history(team):
    return git(team.origin, "branch", "--list", "gpugate-history") != ""


@pytest.mark.parametrize(
    ("ref", "recorded"), [("main", True), ("main~2", True), ("change", False), ("main^2", False)]
)
def test_a_job_for_the_default_branch_records_only_its_commits(team, ref, recorded):
    team.propose({"notes.txt": ""})
    merged = git(team.work, "commit-tree", "-p", team.base, "-m", "merged", f"{team.base}^{{tree}}")
    git(team.work, "merge", "--quiet", "--no-edit", merged)
    git(team.work, "push", "--quiet", "origin", "main", f"{ref}:refs/heads/checked-out")
    job = team.github(False) | {"GITHUB_SHA": git(team.work, "rev-parse", "main")}
    clone = team.check_out("checked-out")
    assert ("is no commit of the branch" not in check(team, clone, job, 0)) == recorded
    assert (clone / ".gpugate/history").exists() == recorded
    run(team.gpugate, "ci", "publish", cwd=clone, env=job)
    assert has_history(team) == recorded


def test_a_run_that_a_pull_request_recorded_itself_is_not_published(team):
    team.propose(times(scan=2))
    clone, job = team.check_out("change"), team.github(False)
    run(team.gpugate, "ci", "check", "--record", cwd=clone, env=job, expect=1)
    assert "was not saved" in run(team.gpugate, "ci", "publish", cwd=clone, env=job).stdout
    assert not has_history(team)


@pytest.mark.parametrize("target", ["main", "release"])
def test_a_pull_request_is_judged_only_where_it_is_checked_out(team, target):
    team.propose(times(scan=2))
    git(team.work, "push", "--quiet", "origin", f"{team.base}:refs/heads/release")
    job = target_event(team) | {"GITHUB_BASE_REF": target}
    assert "check that commit out" in check(team, team.check_out("main"), job, 2)
    check(team, team.check_out("change"), job, 1)


def test_a_pull_request_that_is_merged_is_not_compared_with_itself(team):
    team.propose(times(scan=2))
    git(team.work, "push", "--quiet", "--force", "origin", "change:main")
    assert "does not add" in check(team, team.check_out("main"), target_event(team), 2)


@pytest.mark.parametrize("is_foreign", [True, False])
def test_a_checkout_of_another_user_is_trusted_once(team, job_of, tmp_path, is_foreign):
    if os.geteuid() != 0:
        pytest.skip("only root can give a folder to another user")
    team.propose(times(scan=2))
    clone, settings = team.check_out("change"), tmp_path / "gitconfig"
    settings.touch()
    os.chown(clone, 1001 if is_foreign else 0, -1)
    job = job_of() | {"GIT_CONFIG_GLOBAL": settings}
    job["GITHUB_WORKSPACE" if "GITHUB_ACTIONS" in job else "CI_PROJECT_DIR"] = clone
    check(team, clone, job, 1)
    run(team.gpugate, "ci", "publish", cwd=clone, env=job)
    assert settings.read_text().count(f"directory = {clone}\n") == is_foreign


def test_the_base_gets_its_lfs_files_and_its_build_no_token(team, job_of):
    need("git-lfs")
    content = times()["times.json"].encode()
    name = hashlib.sha256(content).hexdigest()
    team.service.lfs_files[name] = content
    pointer = (
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(content)}\n"
    )
    files = {".gitattributes": "times.json filter=lfs\n", "times.json": pointer}
    team.base = commit(team.work, files | config(f"build: '! env | grep {TOKEN}'\n"))
    team.propose({".gitattributes": ""} | times(scan=2))
    clone = team.check_out("change")
    git(clone, "lfs", "install", "--local")
    check(team, clone, job_of(), 1)
    assert slower_rows(clone) == ["scan"]


def test_the_base_gets_a_private_submodule_that_the_checkout_lacks(team):
    library = team.service.repositories / "team/library.git"
    commit(library, times())
    git(team.work, "-c", "protocol.file.allow=always", "submodule", "add", "../library.git", "lib")
    (team.work / "times.json").unlink()
    team.base = commit(team.work, config("build: test -f times.json || cp lib/times.json .\n"))
    git(team.work, "rm", "--quiet", "lib")
    commit(team.work, times(scan=2))
    git(team.work, "push", "--quiet", "origin", f"{team.base}:refs/heads/main", "main:change")
    clone = team.check_out("change")
    check(team, clone, team.github(), 1)
    assert slower_rows(clone) == ["scan"]
