# shellcheck shell=bash
# The set-up that the scripts share. Sourcing it moves to the root of the checkout. It installs only
# what is missing, and touches no network when nothing is.

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." || exit 2

say() { printf 'gpugate: %s\n' "$*" >&2; }

# Exit codes 1 and 3 are verdicts on performance, so no failure here may use them.
give_up() {
  say "$*"
  exit 2
}

has() { command -v "$1" >/dev/null; }

install_packages() {
  (($#)) || return 0
  has apt-get || give_up "missing here, by their Debian names: $*. Install them and run this again."
  say "installing with apt-get: $*"
  local as_root=()
  if ((EUID != 0)); then
    # Without a terminal, sudo must not wait for a password.
    if ! has sudo || ! { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; then
      give_up "this user cannot install packages. As root, run: apt-get install $*"
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; using the lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >&2 ||
    give_up "apt-get could not install: $*"
}

# Each argument is PROGRAM, or PROGRAM:PACKAGE where the names differ.
need_programs() {
  local entry missing=()
  for entry; do
    has "${entry%%:*}" || missing+=("${entry##*:}")
  done
  install_packages "${missing[@]}"
}

# Prints the package of each MODULE or MODULE:PACKAGE that python3 lacks.
missing_modules() {
  python3 -c '
import importlib.util, sys
for entry in sys.argv[1:]:
    if not importlib.util.find_spec(entry.split(":")[0]):
        print(entry.split(":")[-1])' "$@"
}

enter_venv() {
  if ! .venv/bin/python3 -m pip --version >/dev/null 2>&1; then
    [[ -z $(missing_modules ensurepip) ]] || install_packages python3-venv
    say "creating the virtual environment .venv"
    python3 -m venv --system-site-packages .venv >&2 || give_up "python3 could not create .venv"
  fi
  export PATH="$PWD/.venv/bin:$PATH"
}

pip_install() {
  (($#)) || return 0
  say "installing into .venv with pip: $*"
  python3 -m pip install --quiet --disable-pip-version-check "$@" >&2 ||
    give_up "pip could not install: $*"
}

need_modules() {
  local missing
  if [[ -n $(missing_modules "$@") ]]; then
    enter_venv
    mapfile -t missing < <(missing_modules "$@")
    pip_install "${missing[@]}"
  fi
  GPUGATE_PYTHON=$(command -v python3)
  export GPUGATE_PYTHON
}

cmake_is_recent() {
  [[ $(cmake --version 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] >= 3025))
}

# Ubuntu 22.04 has CMake 3.22. CMake's wheel leaves the system's copy alone.
need_recent_cmake() {
  cmake_is_recent && return
  enter_venv
  cmake_is_recent || pip_install 'cmake>=3.25'
  hash -r
}

need_libraries() {
  local log missing
  log=$(cmake -S cmake/probe -B build/probe 2>&1) || {
    rm -rf build/probe
    give_up "CMake cannot configure a C++ project here:"$'\n'"$log"
  }
  mapfile -t missing <build/probe/missing.txt
  install_packages "${missing[@]}"
}

# One job for each core, as far as memory gives each 1.5 GiB.
parallel_jobs() {
  local cores kib limit jobs
  cores=$(nproc)
  kib=$(awk '/^MemAvailable:/ {print $2}' /proc/meminfo)
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null) || true
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < kib)); then
    kib=$((limit / 1024))
  fi
  jobs=$((kib / (1536 * 1024)))
  echo $((jobs < 1 ? 1 : jobs < cores ? jobs : cores))
}

# The arguments are Python modules that the caller needs beside the report's.
set_up() {
  local programs=(cmake git python3)
  [[ -n ${CXX:-} ]] || programs+=(c++:g++)
  has make || programs+=(ninja:ninja-build)
  need_programs "${programs[@]}"
  if [[ -z ${CMAKE_GENERATOR:-} ]] && has ninja; then
    export CMAKE_GENERATOR=Ninja
  fi
  export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(parallel_jobs)}
  need_modules matplotlib jinja2 "$@"
  need_recent_cmake
  need_libraries
}

# The arguments go to `cmake --build`. Code that does not build is `broken`.
build() {
  if ! { cmake --preset release && cmake --build --preset release "$@"; } >&2; then
    say "the build failed; its messages are above"
    exit 4
  fi
}
