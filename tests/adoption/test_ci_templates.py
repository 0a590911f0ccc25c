"""Runs the commands of the CI files as their services would, against the mock service."""

import json
import re
import shutil

import pytest
from ci_jobs import OWN_BRANCH, holds, run_github_steps, run_gitlab_job
from sandbox import commit, git, need, path_with, run
from team import ROWS, config, read_verdict, rows_with, times

yaml = pytest.importorskip("yaml")


def load(file):
    return yaml.safe_load(file.read_text())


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


def test_no_job_has_needless_rights(workflows):
    for workflow in map(load, workflows):
        assert workflow["permissions"] == {}
        assert "pull_request_target" not in workflow[True]  # YAML reads `on` as true
        for job in workflow["jobs"].values():
            if job["permissions"].get("contents") == "write":
                for event in ("pull_request", "merge_group"):
                    assert not holds(job["if"], {"github.event_name": event}, failed=False)


def test_no_label_starts_a_job_and_every_template_serves_the_merge_queue(workflows, templates):
    for file in workflows:
        events = load(file)[True]
        assert events["pull_request"] is None  # the default types: opened, synchronize, reopened
        assert "merge_group" in events or file.parent != templates


def test_no_action_is_a_version_for_node_20(repository, workflows):
    first_for_node_24 = {"checkout": 5, "upload-artifact": 6, "download-artifact": 7}
    text = "".join(file.read_text() for file in [*workflows, repository / "action.yml"])
    used = set(re.findall(r"uses: actions/(\S+)@v(\d+)", text))
    assert {name for name, _ in used} == set(first_for_node_24)
    assert [name for name, version in used if int(version) < first_for_node_24[name]] == []


def test_every_job_that_measures_checks_submodules_out(templates):
    for file in templates.glob("git*.yml"):
        text = file.read_text()
        asked = re.findall(r"(?:submodules|GIT_SUBMODULE_STRATEGY): recursive", text)
        checkouts = text.count("actions/checkout") or text.count("gpugate ci check")
        assert len(asked) == checkouts, file


@pytest.mark.parametrize("attempt", ["1", "2"])
def test_a_fork_without_approval_fails_before_its_code_is_there(team, workflows, attempt):
    fork = {
        "github.event.pull_request.head.repo.full_name": "other/project",
        "github.run_attempt": attempt,
    }
    jobs = [
        job
        for workflow in map(load, workflows)
        for job in workflow["jobs"].values()
        if "self-hosted" in job["runs-on"]
        and "gpugate ci merge" not in str(job)
        and holds(job.get("if", ""), OWN_BRANCH | fork, failed=False)
    ]
    assert len(jobs) == len(workflows)  # none is skipped, which would count as passed
    for job in jobs:
        if attempt == "2":
            assert not holds(job["steps"][0]["if"], OWN_BRANCH | fork, failed=False)
            continue
        code, log, uploads = run_github_steps(job["steps"], team.work, team.github(), fork)
        assert (code, uploads) == (1, [])
        assert log == "::error::A maintainer must read this push, and then re-run the job.\n"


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


def test_github_records_main_and_measures_every_row_at_night(team, github_jobs):
    for recorded, schedule in ((1, ""), (2, "17 2 * * *")):
        commit(team.work)
        git(team.work, "push", "--quiet", "origin", "main")
        steps = github_jobs["record"]["steps"]
        code, log, (report,) = run_github_steps(
            steps, team.check_out("main"), team.github(False), {"github.event.schedule": schedule}
        )
        assert read_verdict(report)["verdict"] == "pass"  # against the commit before
        assert code == 0, log
        experiment = json.loads((report / "results/gpugate-experiment.json").read_text())
        assert ("--full" in experiment["command"]) == bool(schedule)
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


@pytest.mark.parametrize(("fail", "expected"), [(None, 0), ("true", 5), ("ture", 2)])
def test_the_action_fails_an_inconclusive_job_on_request(team, repository, fail, expected):
    action, job = load(repository / "action.yml"), team.github(False)
    values = {f"inputs.{name}": entry["default"] for name, entry in action["inputs"].items()}
    values |= {"inputs.token": job["GPUGATE_TOKEN"]}
    values |= {"inputs.fail-inconclusive": fail} if fail else {}
    code, log, _ = run_github_steps(action["runs"]["steps"], team.check_out("main"), job, values)
    assert code == expected, log


def test_an_inconclusive_check_or_merge_fails_on_request(team, job_of, templates):
    clone, job = team.check_out("main"), job_of(False)  # no baseline is stored
    for words in (["check"], ["merge", "build/report", "--out", "merged"]):
        run(team.gpugate, "ci", *words, "--fail-inconclusive", cwd=clone, env=job, expect=5)
    assert read_verdict(clone / "merged")["verdict"] == "inconclusive"
    for file, name in (("gitlab.yml", "gpugate"), ("gitlab-shards.yml", "gpugate-merge")):
        assert 5 not in load(templates / file)[name]["allow_failure"]["exit_codes"]


@pytest.mark.parametrize(("slowdown", "expected"), [(1, 0), (2, 1)])
def test_failing_on_inconclusive_changes_no_other_verdict(team, slowdown, expected):
    team.propose(times(scan=slowdown))
    command = (team.gpugate, "ci", "check", "--fail-inconclusive")
    run(*command, cwd=team.check_out("change"), env=team.github(), expect=expected)


def test_a_github_matrix_merges_into_one_verdict(team, templates):
    team.propose(times(scan=2))
    jobs = load(templates / "github-shards.yml")["jobs"]
    merging = team.github()
    for shard in jobs["shard"]["strategy"]["matrix"]["shard"]:
        clone, values = team.check_out("change"), {"matrix.shard": shard}
        code, log, (part,) = run_github_steps(jobs["shard"]["steps"], clone, team.github(), values)
        assert code == 0, log
        folder = merging["RUNNER_TEMP"] / f"shards/gpugate-shard-{shard}"
        folder.mkdir(parents=True)
        shutil.copy(part, folder)
    code, log, (report,) = run_github_steps(jobs["merge"]["steps"], merging["RUNNER_TEMP"], merging)
    assert code == 1, log
    assert sorted(row["name"] for row in read_verdict(report)["benchmarks"]) == list(ROWS)
    assert len(team.service.comments) == 1


def propose_with_a_build(team, slowdown):
    """Its build works only where CUDAARCHS is set, as it is for the job without a GPU."""
    files = config('build: test -n "$CUDAARCHS" && mkdir -p build && cp times.json build/\n')
    files["gpugate.yaml"] = files["gpugate.yaml"].replace("[", '["env", "-C", "build", ', 1)
    team.base = commit(team.work, files)
    team.propose(times(scan=slowdown))
    return {"CUDAARCHS": ""}


@pytest.mark.parametrize(("slowdown", "expected"), [(1, 0), (2, 1)])
def test_github_measures_what_another_runner_built(team, templates, slowdown, expected):
    no_compiler = propose_with_a_build(team, slowdown)
    jobs, builder = load(templates / "github-split.yml")["jobs"], team.check_out("change")
    code, log, (archive,) = run_github_steps(jobs["build"]["steps"], builder, team.github())
    assert code == 0, log
    shutil.rmtree(builder)
    workspace = team.folder / "elsewhere"
    (workspace / "left-by-another-job").mkdir(parents=True)
    job = team.github() | no_compiler | {"GITHUB_WORKSPACE": workspace}
    shutil.copy(archive, job["RUNNER_TEMP"])
    code, log, (report,) = run_github_steps(jobs["measure"]["steps"], workspace, job)
    assert code == expected, log
    assert "building" not in log
    assert len(rows_with(read_verdict(report), "same")) == len(ROWS) - expected
    assert not (workspace / "left-by-another-job").exists()


def test_a_failed_build_fails_the_job_that_measures(team, templates):
    measure = load(templates / "github-split.yml")["jobs"]["measure"]
    assert measure["if"] == "always()"
    values = {"needs.build.result": "failure"}
    assert run_github_steps(measure["steps"], team.work, team.github(), values)[0] == 4


def test_gitlab_measures_what_another_runner_built(team, templates):
    no_compiler = propose_with_a_build(team, 2)
    jobs, builder = load(templates / "gitlab-split.yml"), team.check_out("change")
    build = jobs["gpugate-build"]
    code, log = run_gitlab_job(build, builder, team.gitlab() | build["variables"])
    assert code == 0, log
    clone = team.check_out("change")
    shutil.move(builder / build["artifacts"]["paths"][0], clone)
    shutil.rmtree(builder)
    code, log = run_gitlab_job(jobs["gpugate-measure"], clone, team.gitlab() | no_compiler)
    assert code == 1, log
    assert rows_with(read_verdict(clone / "build/report"), "slower") == ["scan"]


def test_a_github_shard_that_dies_without_a_verdict_fails(team, templates):
    team.propose({"gpugate.yaml": "no_such_key: 1\n"})
    clone = team.check_out("change")
    (clone / "build/report/results").mkdir(parents=True)
    steps = load(templates / "github-shards.yml")["jobs"]["shard"]["steps"]
    values = {"matrix.shard": 1}
    assert run_github_steps(steps, clone, team.github(), values)[0] == 1


@pytest.mark.parametrize("result", ["failure", "cancelled", "skipped"])
def test_a_gpu_model_that_lost_every_shard_fails_the_merge(team, templates, result):
    merge, values = (
        load(templates / "github-shards.yml")["jobs"]["merge"],
        {"needs.shard.result": result},
    )
    assert merge["if"] == "always()"
    assert run_github_steps(merge["steps"][-1:], team.work, team.github(), values)[0] == 4


def test_a_job_that_ends_before_its_check_publishes_no_earlier_report(team, job_of):
    clone, job = team.check_out("main"), job_of()
    job |= {"GITHUB_BASE_REF": "gone", "CI_MERGE_REQUEST_DIFF_BASE_SHA": "0" * 40}
    for folder, out in (("build/report", []), ("a", ["--out", "a"]), ("b", ["--out=b"])):
        (clone / folder).mkdir(parents=True)
        (clone / folder / "summary.md").write_text("an earlier pass")
        run(team.gpugate, "ci", "check", *out, cwd=clone, env=job, expect=2)
        run(team.gpugate, "ci", "publish", folder, cwd=clone, env=job)
        assert "no verdict" in team.service.comments[0]["body"]


def test_a_benchmark_name_is_no_workflow_command(team):
    commit(team.work, {"times.json": json.dumps({"::error::name": 100.0})})
    git(team.work, "push", "--quiet", "origin", "main")
    job = team.github(False)
    log = run(team.gpugate, "ci", "check", cwd=team.check_out("main"), env=job, expect=4).stdout
    inert = re.search(r"^::stop-commands::(\S+)$.*^::\1::$", log, re.M | re.S)[0]
    assert ":error::name" in inert
    obeyed = re.findall(r"^\s*::(\w+)", log.replace(inert, ""), re.M)
    assert obeyed == []


def test_no_gitlab_pipeline_passes_while_a_fork_waits_for_approval(templates):
    for file in templates.glob("gitlab*.yml"):
        for job in load(file).values():
            assert job["rules"][0]["when"] == "manual"
            assert job.get("allow_failure") is not True  # that makes a manual job optional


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


def test_a_refused_slurm_job_is_broken_and_leaves_no_earlier_report(templates, tmp_path):
    commit(tmp_path, {"build/report/verdict.json": "{}", "bin/sbatch": "#!/bin/sh\nexit 1\n"})
    (tmp_path / "bin/sbatch").chmod(0o755)
    run(templates / "slurm.sh", 2, cwd=tmp_path, env=path_with(tmp_path / "bin/sbatch"), expect=4)
    assert not (tmp_path / "build/report/verdict.json").exists()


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


@pytest.mark.parametrize(("options", "expected"), [("", 0), ("--fail-inconclusive", 1)])
def test_the_hook_stops_an_inconclusive_push_on_request(team, templates, options, expected):
    hook = team.work / ".git/hooks/pre-push"
    hook.write_text(f"{(templates / 'pre-push').read_text().rstrip()} {options}\n")
    hook.chmod(0o755)
    commit(team.work, {"times.json": json.dumps({"old": 100.0})})
    git(team.work, "push", "--quiet", "--no-verify", "origin", "main")
    commit(team.work, times() | config("policy: {removals: [old]}\n"))  # nothing is compared
    env = path_with(team.gpugate)
    run("git", "push", "origin", "main", cwd=team.work, env=env, expect=expected)
    assert read_verdict(team.work / "build/report")["verdict"] == "inconclusive"
