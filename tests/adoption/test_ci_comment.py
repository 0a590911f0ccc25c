import shutil

import pytest
from mock_service import STRANGER, TOKEN
from sandbox import path_with, run


@pytest.fixture
def publish(gpugate, tmp_path, job_of):
    def publish_summary(text, *options, env=None, expect=0):
        report = tmp_path / "report"
        report.mkdir(exist_ok=True)
        (report / "summary.md").unlink(missing_ok=True)
        if text is not None:
            (report / "summary.md").write_text(text)
        job = job_of() | (env or {})
        command = (gpugate, "ci", "publish", report, *options)
        return run(*command, cwd=tmp_path, env=job, expect=expect).stdout

    return publish_summary


def test_a_later_run_updates_the_one_comment(publish, service):
    publish("first")
    publish('second "$(x)" µs')
    (comment,) = service.comments
    assert 'second "$(x)" µs' in comment["body"]
    assert "first" not in comment["body"]
    assert "/99)" in comment["body"]


def test_each_name_has_a_comment_of_its_own(publish, service):
    for name in ("h100", "h100-mig", "h100"):
        publish(name, "--name", name)
    assert len(service.comments) == 2


def test_the_comment_is_found_on_a_later_page(publish, service):
    for _ in range(230):
        service.add_comment("talk", STRANGER)
    publish("first")
    publish("second")
    assert len(service.comments) == 231


def test_a_copy_of_the_comment_by_someone_else_is_left_alone(publish, service):
    publish("first")
    copied = service.comments.pop()["body"]
    service.add_comment(copied, STRANGER)
    publish("second")
    assert service.comments[0]["body"] == copied
    assert "second" in service.comments[1]["body"]


def test_a_summary_at_the_limit_still_fits(publish, service):
    publish("| 1 µs |\n" * (65536 // 9))
    assert 65000 < len(service.comments[0]["body"]) <= 65536


def test_no_line_can_be_a_gitlab_quick_action(publish, service):
    publish("/merge\n")
    assert "\n /merge\n" in service.comments[0]["body"]


def test_a_check_without_a_verdict_replaces_the_earlier_verdict(publish, service):
    publish("pass")
    publish(None)
    assert "no verdict" in service.comments[0]["body"]


def test_a_token_that_may_not_write_is_a_warning(publish, service):
    service.may_write = False
    output = publish("text")
    assert "warning" in output
    assert "403" in output
    assert TOKEN not in output


def test_a_missing_token_is_a_warning(publish):
    assert "GPUGATE_TOKEN is not set" in publish("text", env={"GPUGATE_TOKEN": ""})


def test_no_address_is_assumed(publish):
    assert "no API address" in publish("text", env={"GITHUB_API_URL": "", "CI_API_V4_URL": ""})


def test_a_name_cannot_end_the_marker(publish):
    assert "--name" in publish("text", "--name", "a --> b", expect=2)


def test_the_token_is_on_no_command_line(publish, service, tmp_path):
    spy = tmp_path / "bin/curl"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$@" >>"$0.log"\nexec {shutil.which("curl")} "$@"\n')
    spy.chmod(0o755)
    publish("text", env=path_with(spy))
    assert service.comments
    assert TOKEN not in spy.with_suffix(".log").read_text()


@pytest.mark.parametrize("step", ["check", "publish"])
def test_outside_a_job_the_steps_say_so(gpugate, tmp_path, step):
    assert "no job of GitHub" in run(gpugate, "ci", step, cwd=tmp_path, expect=2).stdout
