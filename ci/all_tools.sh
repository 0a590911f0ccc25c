# shellcheck shell=bash
# The set-up of .ci/run and ci/nightly: every optional tool, so that no test skips for want of one.
# shellcheck source=ci/setup.sh
. "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/setup.sh" || exit 2

# Debian has neither of these.
need_conda_programs() {
  local entry missing=()
  export PATH="$PATH:$PWD/build/tools/bin"
  for entry; do
    has "${entry%%:*}" || missing+=("${entry##*:}")
  done
  ((${#missing[@]})) || return 0
  has micromamba || give_up "micromamba is missing; it is needed to install: ${missing[*]}"
  say "installing into build/tools with micromamba: ${missing[*]}"
  micromamba create --quiet --yes --prefix "$PWD/build/tools" --channel conda-forge "${@##*:}" ||
    give_up "micromamba could not install: ${missing[*]}"
}

need_programs ninja:ninja-build mold curl chromium chromedriver:chromium-driver \
  dpkg-shlibdeps:dpkg-dev file git-lfs clang-format-14 clang-tidy-19 shellcheck
need_conda_programs actionlint cuobjdump:cuda-cuobjdump
set_up pytest pytest_benchmark:pytest-benchmark xdist:pytest-xdist selenium yaml:pyyaml ruff mypy

export LDFLAGS=-fuse-ld=mold
# Nothing here runs GPU code, so one architecture proves that it compiles.
export CUDAARCHS=90
export GPUGATE_NO_MANAGED=1 GPUGATE_ALL_TOOLS=1

failed=()
# Runs a command and says how long it took. A failure does not stop the stages after it.
stage() {
  local started=$SECONDS
  "$@" || failed+=("$*")
  say "$*: $((SECONDS - started)) s"
}

end_stages() {
  ((${#failed[@]})) || exit 0
  printf 'gpugate: failed: %s\n' "${failed[@]}" >&2
  exit 1
}
