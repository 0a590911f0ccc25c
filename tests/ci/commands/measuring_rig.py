"""A project with scripted benchmarks and a scripted nvidia-smi, for the commands that measure."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

SCRIPTED = Path(__file__).with_name("scripted_benchmark.py")
KEPT_VARIABLES = ["LD_LIBRARY_PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS"]
CARD = "Test Card 9000"
HARNESS = {
    "context": {"gpugate_harness": "1", "gpu": CARD, "power_limit": "300 W", "optimized": "true"},
    "counters": {"host_bound": 0},
}
TWO_CARDS = f"""case "$1" in
--query-gpu=*) for n in 0 1; do
  echo "$n, GPU-${{n}}abc, {CARD}, 1000, [N/A], Enabled, 300.00, 580.1, 4, 16"; done ;;
--query-compute-apps=*) cat "$(dirname "$0")/apps" 2>/dev/null ;;
esac"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Rig:
    """The build copies NAME.json to build/, and the benchmark reports what that copy says."""

    def __init__(self, gpugate, folder):
        self.gpugate = gpugate
        self.top = self.root = folder / "project"
        self.tools = folder / "tools"
        self.scratch = folder / "scratch"
        self.log = folder / "runs.log"
        for path in (self.root, self.tools, self.scratch):
            path.mkdir()
        self.env = {
            "PATH": f"{self.tools}:{os.environ['PATH']}",
            "HOME": str(folder),
            "TMPDIR": str(self.scratch),
            "RUN_LOG": str(self.log),
            "GPUGATE_LOCK_DIR": str(self.tools),
            "GPUGATE_PYTHON": "/bin/false",  # drawing the page would take most of the time
            "GIT_CEILING_DIRECTORIES": str(folder),
        } | {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        self.tool("nvidia-smi", "echo 'No devices were found'; exit 6")
        self.tool("scripted", f'exec {sys.executable} -IS {SCRIPTED} "$@"')
        self.configure()

    def tool(self, name, script):
        (self.tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.tools / name).chmod(0o755)

    def add_cards(self):
        self.tool("nvidia-smi", f'echo "$1" >> {self.tools}/asked\n{TWO_CARDS}')

    def configure(self, quick=None, **keys):
        program = {"command": ["scripted", "build/bench.json"]} | (
            {"quick": quick} if quick else {}
        )
        config = {
            "build": ["mkdir -p build && cp *.json build/"],
            "benchmarks": [program],
            "processes": 5,
        }
        (self.root / "gpugate.yaml").write_text(json.dumps(config | keys))

    def benchmark(self, rows, name="bench", **spec):
        (self.root / f"{name}.json").write_text(json.dumps({"rows": rows} | spec))

    def git(self, *arguments, cwd=None):
        settings = ["user.name=t", "user.email=t@example.org", "protocol.file.allow=always"]
        command = ["git", *(word for one in settings for word in ("-c", one)), *arguments]
        done = subprocess.run(
            command, cwd=cwd or self.top, env=self.env, check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def commit(self, subject="change"):
        if not (self.top / ".git").exists():
            self.git("init", "-q", "-b", "main")
            (self.top / ".gitignore").write_text("build/\n.gpugate/\n")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject)
        return self.git("rev-parse", "HEAD")

    def start(self, *arguments, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [self.gpugate, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.root, env=self.env, text=True, **streams)

    def run(self, *arguments, code):
        self.log.write_text("")
        with self.start(*arguments) as process:
            out, err = process.communicate(timeout=300)
        assert process.returncode == code, out + err
        return subprocess.CompletedProcess(arguments, code, out, err)

    def check(self, *arguments, code):
        """Returns the verdict, with `rows` by name and `outcomes` as a summary of them."""
        verdict = json.loads(self.run("check", "--format=json", *arguments, code=code).stdout)
        verdict["rows"] = {row["name"]: row for row in verdict["benchmarks"]}
        verdict["outcomes"] = {name: row["verdict"] for name, row in verdict["rows"].items()}
        return verdict

    def read_json(self, path):
        return json.loads((self.root / path).read_text())

    def runs(self, with_probes=False):
        """The timed processes of the last command, less those that only asked for the machine."""
        lines = self.log.read_text().split("\n")[:-1] if self.log.exists() else []
        return [json.loads(line) for line in lines if with_probes or "/probe/" not in line]
