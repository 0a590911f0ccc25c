from concurrent.futures import ThreadPoolExecutor

from sandbox import git, run


def push_run(team, job, name, *options, expect=0):
    clone = team.check_out("main")
    store = clone / ".gpugate/history/card"
    store.mkdir(parents=True)
    (store / f"{name}.json").write_text(name)
    (store / ".unfinished").write_text("")
    command = (team.gpugate, "ci", "push-history", *options)
    return clone, run(*command, cwd=clone, env=job, expect=expect).stdout


def test_jobs_that_push_at_once_lose_no_run(team):
    names = [f"run-{number}" for number in range(5)]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: push_run(team, team.github(False), name), names))
    assert team.history_files() == [f"card/{name}.json" for name in names]


def test_another_clone_pulls_what_was_pushed(team, job_of):
    push_run(team, job_of(False), "first")
    clone = team.check_out("main")
    run(team.gpugate, "ci", "pull-history", cwd=clone, env=job_of(False))
    assert [file.name for file in (clone / ".gpugate/history/card").iterdir()] == ["first.json"]
    assert git(clone, "status", "--porcelain") == ""


def test_pushing_again_adds_no_commit_and_leaves_the_checkout_alone(team):
    job = team.github(False)
    clone, _ = push_run(team, job, "first")
    run(team.gpugate, "ci", "push-history", cwd=clone, env=job)
    assert git(team.origin, "rev-list", "--count", "gpugate-history") == "1"
    assert git(clone, "status", "--porcelain") == ""
    assert git(clone, "rev-parse", "HEAD") == team.base


def test_a_branch_of_code_is_never_written(team):
    _, output = push_run(team, team.github(False), "first", "--history-branch", "main", expect=2)
    assert "something else than a history" in output
    assert git(team.origin, "rev-parse", "main") == team.base


def test_a_refused_push_names_the_token(team, service):
    service.may_write = False
    _, output = push_run(team, team.github(False), "first", expect=2)
    assert "GPUGATE_TOKEN" in output


def test_the_token_is_offered_to_the_jobs_own_server_alone(team):
    job = team.github(False) | {"GITHUB_SERVER_URL": "http://elsewhere.invalid"}
    _, output = push_run(team, job, "first", expect=2)
    assert "could not read Username" in output


def test_the_default_branch_pushes_with_its_own_token(team):
    job = team.gitlab(False)
    push_run(team, job | {"GPUGATE_HISTORY_TOKEN": job["GPUGATE_TOKEN"], "GPUGATE_TOKEN": "x"}, "a")
    assert team.history_files() == ["card/a.json"]
