# How `gpugate check` builds, tests and measures this project.
version: 1

build:
  - python3 -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation -e .

benchmarks:
  - command: [python3, -m, pytest, benchmarks]
