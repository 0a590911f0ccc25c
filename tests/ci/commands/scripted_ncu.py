"""A stand-in for Nsight Compute, around scripted_benchmark.py.

The benchmark's spec, or its drill, gives `launches`: for each row, a list of kernels' names with
their executed instructions. `ncu` in the spec is a line to log in their place, or "hang".
"""

import csv
import json
import os
import re
import sys
import time
from pathlib import Path

words = sys.argv[1:]
if words == ["--help"]:
    print("  --pipeline-boost-state arg (=stable)")
    sys.exit()
options = {}
while words[0].startswith("--"):
    name = words.pop(0)
    options[name] = "" if name == "--csv" else words.pop(0)
spec = json.loads(Path(words[1]).read_text())
spec |= spec.get("drills", {}).get(os.environ.get("GPUGATE_DRILL", ""), {})
flags = dict(word.partition("=")[::2] for word in words[2:])
rows = [row for row in spec["launches"] if re.search(flags.get("--benchmark_filter", ""), row)]
with Path(os.environ["RUN_LOG"]).with_name("ncu.log").open("a") as calls:
    marks = os.environ.get("GPUGATE_MARK_WORK")
    print(json.dumps({"options": options, "rows": rows, "marks": marks}), file=calls)

with Path(options["--log-file"]).open("w") as log:
    print("==PROF== Connected to process 7 (bench)", file=log, flush=True)
    if spec.get("ncu") == "hang":
        time.sleep(600)
    if "ncu" in spec:
        print(spec["ncu"], file=log)
        sys.exit(int("ERROR" in spec["ncu"]))
    table = csv.writer(log, quoting=csv.QUOTE_ALL, lineterminator="\n")
    table.writerows([["ID", "Kernel Name", "smsp__inst_executed.sum"], ["", "", "inst"]])
    launches = [launch for row in rows for launch in spec["launches"][row]]
    for index, (kernel, instructions) in enumerate(launches[: int(options["--launch-count"])]):
        table.writerow([index, kernel, f"{instructions:,}"])
