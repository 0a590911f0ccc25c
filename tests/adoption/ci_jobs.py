"""Runs a job of a CI file as GitHub or GitLab would."""

import re

from sandbox import run

OWN_BRANCH = {
    "github.event_name": "pull_request",
    "github.repository": "team/project",
    "github.event.pull_request.head.repo.full_name": "team/project",
    "github.run_attempt": "1",
    "github.event.schedule": "",
    "needs.shard.result": "success",
    "needs.build.result": "success",
}


def holds(condition, values, failed):
    """Reads the forms of `if` that the templates use: terms joined by &&."""
    terms = [term.split() for term in condition.strip("${} ").split("&&")]
    always = [term for term in terms if term in (["!cancelled()"], ["always()"])]
    return (bool(always) or not failed) and all(
        (values[left] == values.get(right, right.strip("'"))) == (sign == "==")
        for left, sign, right in (term for term in terms if term and term not in always)
    )


def run_github_steps(steps, clone, job, values=None):
    """Returns the job's exit code, its log, and the paths that it uploads."""
    job = dict(job)
    own = {"github.token": job.pop("GPUGATE_TOKEN"), "runner.temp": job["RUNNER_TEMP"]}
    values = OWN_BRANCH | own | (values or {})

    def expand(text):
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: str(values[match[1]]), text)

    code, log, uploads = 0, "", []
    for step in steps:
        runs = holds(step.get("if", ""), values, failed=code != 0)
        values[f"steps.{step.get('id')}.outcome"] = "success" if runs else "skipped"
        if not runs:
            continue
        log += step.get("uses", "")
        if "upload-artifact" in step.get("uses", ""):
            uploads.append(clone / expand(step["with"]["path"]))
            if step["with"].get("if-no-files-found") == "error" and not uploads[-1].exists():
                code = 1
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
