"""Runs the commands of the CI files as their services would, against the mock service."""

import json
import re
import shutil

import pytest
from sandbox import commit, git, need, path_with, run
from team import ROWS, config, read_verdict, rows_with, times

yaml = pytest.importorskip("yaml")


def load(file):
    return yaml.safe_load(file.read_text())


def run_github_steps(steps, clone, job, values=None):
    """Returns the job's exit code, its log, and the paths that it uploads."""
    job = dict(job)
    values = {"github.token": job.pop("GPUGATE_TOKEN"), "runner.temp": job["RUNNER_TEMP"]} | (
        values or {}
    )

    def expand(text):
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: str(values[match[1]]), text)

    code, log, uploads = 0, "", []
    for step in steps:
        if step.get("if") != "${{ !cancelled() }}" and (code or "if" in step):
            continue
        if "upload-artifact" in step.get("uses", ""):
            uploads.append(clone / expand(step["with"]["path"]))
        if "run" in step:
            env = job | {name: expand(value) for name, value in step.get("env", {}).items()}
            result = run("bash", "-ec", step["run"], cwd=clone, env=env, expect=None)
            log += result.stdout
            if not step.get("continue-on-error"):
                code = code or result.returncode
    return code, log, uploads


def run_gitlab_job(definition, clone, job):
    result = run("bash", "-ec", "\n".join(definition["script"]), cwd=clone, env=job, expect=None)
    for line in definition.get("after_script", []):
        run("bash", "-ec", line, cwd=clone, env=job)
    return result.returncode, result.stdout


@pytest.fixture
def github_jobs(templates):
    return load(templates / "github.yml")["jobs"]


@pytest.fixture
def workflows(repository, templates):
    return [*templates.glob("github*.yml"), *(repository / ".github/workflows").iterdir()]


def test_actionlint_accepts_the_workflows(repository, workflows):
    need("actionlint")
    run("actionlint", "-config-file", ".github/actionlint.yaml", *workflows, cwd=repository)


def test_no_expression_is_pasted_into_a_shell(repository, workflows):
    steps = load(repository / "action.yml")["runs"]["steps"]
    steps += [s for file in workflows for job in load(file)["jobs"].values() for s in job["steps"]]
    assert [step for step in steps if "${{" in step.get("run", "")] == []


def test_a_self_hosted_job_is_closed_to_forks_and_to_needless_rights(workflows):
    for workflow in map(load, workflows):
        assert workflow["permissions"] == {}
        assert "pull_request_target" not in workflow[True]  # YAML reads `on` as true
        for job in workflow["jobs"].values():
            if job.get("if") == "github.event_name == 'push'":
                continue
            assert job["permissions"].get("contents") != "write"
            if "self-hosted" in job["runs-on"] and "needs" not in job:
                assert "head.repo.full_name == github.repository" in job["if"]


def test_every_template_requires_a_gpu(repository, templates):
    for file in [*templates.iterdir(), repository / "action.yml"]:
        code = [line for line in file.read_text().splitlines() if not line.strip().startswith("#")]
        assert any("--require-gpu" in line for line in code), file


@pytest.mark.parametrize(("slowdown", "expected"), [(1, 0), (2, 1)])
def test_github_judges_a_pull_request_against_its_merge_base(team, github_jobs, slowdown, expected):
    team.propose(times(scan=slowdown))
    job = team.github()
    steps = github_jobs["pull-request"]["steps"]
    code, log, (report,) = run_github_steps(steps, team.check_out("change"), job)
    assert code == expected, log
    verdict = read_verdict(report)
    assert team.base[:7] in verdict["reference"]
    assert rows_with(verdict, "slower") == ["scan"] * expected
    summary = (report / "summary.md").read_text()
    assert summary in job["GITHUB_STEP_SUMMARY"].read_text()
    assert summary in team.service.comments[0]["body"]


@pytest.mark.parametrize("in_queue", [False, True])
def test_a_merge_commit_is_compared_with_the_tip_that_it_merges_into(team, in_queue):
    team.propose({"notes.txt": ""})
    tip = git(team.work, "rev-parse", "main")
    git(team.work, "merge", "--quiet", "--no-edit", "change")
    git(team.work, "push", "--quiet", "origin", "HEAD:refs/heads/merged")
    clone, job = team.check_out("merged"), team.github()
    if in_queue:
        job["GITHUB_BASE_REF"] = ""
        job["GITHUB_EVENT_PATH"].write_text(json.dumps({"merge_group": {"base_sha": tip}}))
    run(team.gpugate, "ci", "check", cwd=clone, env=job)
    assert tip[:7] in read_verdict(clone / "build/report")["reference"]


def test_github_records_main_and_warns_where_it_is_inconclusive(team, github_jobs):
    for recorded in (1, 2):
        commit(team.work)
        git(team.work, "push", "--quiet", "origin", "main")
        steps = github_jobs["record"]["steps"]
        code, log, (report,) = run_github_steps(steps, team.check_out("main"), team.github(False))
        assert read_verdict(report)["verdict"] == "inconclusive"  # no baseline is stored
        assert code == 0, log
        assert "::warning title=gpugate::Inconclusive" in log
        assert len(team.history_files()) == recorded
    assert team.service.comments == []


def test_a_runner_that_lost_its_card_fails(team, github_jobs):
    team.propose(times())
    job = team.github() | {"SCRIPTED_GPU": "none"}
    steps = github_jobs["pull-request"]["steps"]
    assert run_github_steps(steps, team.check_out("change"), job)[0] == 4


def test_the_action_gates_a_pull_request_and_reads_its_options_as_text(team, repository):
    team.propose(times(scan=2))
    action = load(repository / "action.yml")
    job = team.github()
    values = {f"inputs.{name}": entry["default"] for name, entry in action["inputs"].items()}
    values |= {"inputs.token": job["GPUGATE_TOKEN"], "inputs.options": "--machine\n$(>ran)"}
    clone = team.check_out("change")
    code, log, (report,) = run_github_steps(action["runs"]["steps"], clone, job, values)
    assert code == 1, log
    assert rows_with(read_verdict(report), "slower") == ["scan"]
    assert len(team.service.comments) == 1
    assert not (clone / "ran").exists()


def test_a_github_matrix_merges_into_one_verdict(team, templates):
    team.propose(times(scan=2))
    jobs = load(templates / "github-shards.yml")["jobs"]
    merging = team.github()
    for shard in jobs["shard"]["strategy"]["matrix"]["shard"]:
        clone, values = team.check_out("change"), {"matrix.shard": shard}
        code, log, (part,) = run_github_steps(jobs["shard"]["steps"], clone, team.github(), values)
        assert code == 0, log
        shutil.copytree(part, merging["RUNNER_TEMP"] / f"shards/gpugate-shard-{shard}")
    code, log, (report,) = run_github_steps(jobs["merge"]["steps"], merging["RUNNER_TEMP"], merging)
    assert code == 1, log
    assert sorted(row["name"] for row in read_verdict(report)["benchmarks"]) == list(ROWS)
    assert len(team.service.comments) == 1


def test_gitlab_judges_a_merge_request_against_its_merge_base(team, templates):
    team.propose(times(scan=2))
    definition, clone = load(templates / "gitlab.yml")["gpugate"], team.check_out("change")
    code, log = run_gitlab_job(definition, clone, team.gitlab())
    assert code == 1, log
    assert rows_with(read_verdict(clone / definition["artifacts"]["paths"][0]), "slower") == [
        "scan"
    ]
    assert (clone / definition["artifacts"]["reports"]["junit"]).exists()
    assert "scan" in team.service.comments[0]["body"]


def test_gitlab_records_main_and_allows_an_inconclusive_job(team, templates):
    definition = load(templates / "gitlab.yml")["gpugate"]
    code, log = run_gitlab_job(definition, team.check_out("main"), team.gitlab(False))
    assert [code] == definition["allow_failure"]["exit_codes"], log
    assert len(team.history_files()) == 1


def test_a_lost_gitlab_shard_is_broken(team, templates):
    team.propose(times())
    jobs, clone = load(templates / "gitlab-shards.yml"), team.check_out("change")
    for index, merged in ((1, 4), (2, 0)):
        shard = team.gitlab() | {"CI_NODE_INDEX": index, "CI_NODE_TOTAL": 2}
        run_gitlab_job(jobs["gpugate-shard"], clone, shard)
        code, log = run_gitlab_job(jobs["gpugate-merge"], clone, team.gitlab())
        assert code == merged, log


def test_the_hook_stops_a_slower_push_and_no_other(team, templates):
    shutil.copy(templates / "pre-push", team.work / ".git/hooks")

    def push(*refs, expect):
        env = path_with(team.gpugate)
        return run("git", "push", "origin", *refs, cwd=team.work, env=env, expect=expect).stdout

    git(team.work, "checkout", "--quiet", "-b", "change")
    commit(team.work, config("# a harmless change\n"))
    push("change", expect=0)
    commit(team.work, times(sort=2))
    assert "The push is stopped" in push("change", expect=1)
    assert "not checked" in push("--delete", "change", expect=0)
