"""Runs the job array script on a one-node cluster of the test's own."""

import os
import socket
import subprocess
import time
from contextlib import ExitStack

import pytest
from sandbox import clean_environment, commit, need, path_with, run
from team import ROWS, config, read_verdict, rows_with, times

pytestmark = pytest.mark.nightly

# Slurm listens on the address of its host's name, so each daemon gets a host name of its own.
AS_LOCALHOST = ("unshare", "--uts", "sh", "-c", 'hostname localhost && exec "$@"', "sh")


def free_ports(count):
    with ExitStack() as stack:
        listeners = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [listener.getsockname()[1] for listener in listeners]


def slurm_conf(folder):
    controller_port, node_port = free_ports(2)
    return f"""
ClusterName=test
SlurmctldHost=localhost
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=node Default=YES
"""


def wait_until(condition, folder):
    deadline = time.monotonic() + 60
    while not condition():
        logs = "\n".join(log.read_text()[-2000:] for log in folder.glob("*.log"))
        assert time.monotonic() < deadline, f"the cluster did not start\n{logs}"
        time.sleep(0.3)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The variables that lead Slurm's commands to the cluster."""
    need("sbatch", "slurmctld", "slurmd", "munged")
    folder = tmp_path_factory.mktemp("slurm")
    if run(*AS_LOCALHOST, "true", cwd=folder, expect=None).returncode != 0:
        pytest.skip("the cluster needs root, with the right to make a namespace")
    (folder / "slurm.conf").write_text(slurm_conf(folder))
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    env = {"SLURM_CONF": str(folder / "slurm.conf")}

    with ExitStack() as running:

        def start(name, *command):
            log = running.enter_context((folder / f"{name}.log").open("w"))
            daemon = subprocess.Popen(
                command, env=clean_environment() | env, stdout=log, stderr=log
            )
            running.callback(daemon.wait, 60)
            running.callback(daemon.terminate)

        def is_idle():
            return "idle\n" in run("sinfo", "-ho", "%T", cwd=folder, env=env, expect=None).stdout

        files = (f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed"))
        # --force: the test's folder is private, where munged expects one that all users can reach.
        start(
            "munged", "munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files
        )
        wait_until((folder / "munge.socket").exists, folder)
        start("slurmctld", *AS_LOCALHOST, "slurmctld", "-D")
        start("slurmd", *AS_LOCALHOST, "slurmd", "-D", "-N", "node")
        wait_until(is_idle, folder)
        yield env


def test_a_job_array_reports_every_row_once(cluster, gpugate, templates, tmp_path):
    project, builds = tmp_path / "project", tmp_path / "builds.log"
    commit(project, config(f"build: [echo $SLURM_JOB_ID >>{builds}]\n") | times())
    commit(project, times(sort=2))
    env = cluster | path_with(gpugate) | {"GPUGATE_GRES": "none", "SCRIPTED_GPU": "none"}
    run(
        templates / "slurm.sh", 3, "--against", "HEAD~", cwd=project, env=env, expect=1, timeout=300
    )

    verdict = read_verdict(project / "build/report")
    assert sorted(row["name"] for row in verdict["benchmarks"]) == list(ROWS)
    assert rows_with(verdict, "slower") == ["sort"]
    assert (project / "build/report/report.html").exists()
    assert len(list(project.glob("build/report-shards/*/shard-*/verdict.json"))) == 3
    # One job built both sides, and no shard built again.
    assert builds.read_text().split() == ["1", "1"]
