# gpugate for GitHub Actions. Copy this to .github/workflows/gpugate.yml.
# The runner needs a GPU, your build's tools, and gpugate on its PATH.
# If the repository uses Git LFS, it needs git-lfs too, and each checkout must turn `lfs` on.
name: gpugate

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
  schedule:
    - cron: "17 2 * * *"

permissions: {}

concurrency:
  group: gpugate-${{ github.event_name }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  # Compares a pull request with its merge base, both on one card.
  pull-request:
    if: github.event_name != 'push' && github.event_name != 'schedule'
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    permissions:
      contents: read
      pull-requests: write
    steps:
      # It fails before the checkout, because a job that is skipped counts as passed. Only someone
      # who may write to the repository can start a second attempt, by a re-run or an approval.
      # A fork can edit this file, so also set Settings > Actions > General to require approval for
      # all external contributors.
      - name: Refuse a fork's code without approval
        if: >-
          github.event_name == 'pull_request' &&
          github.event.pull_request.head.repo.full_name != github.repository &&
          github.run_attempt == '1'
        run: echo "::error::A maintainer must read this push, and then re-run the job." && exit 1
      - id: checkout
        uses: actions/checkout@v5
        with:
          persist-credentials: false
          submodules: recursive
          lfs: false
      - run: gpugate ci check --require-gpu
        env:
          GPUGATE_TOKEN: ${{ github.token }}
      - if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
        run: gpugate ci publish
        env:
          GPUGATE_TOKEN: ${{ github.token }}
      - if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: gpugate-report
          path: build/report
          overwrite: true

  # Compares with the last good commit and the baseline, and adds the run to the branch
  # gpugate-history. At night it measures every row.
  record:
    if: github.event_name != 'pull_request' && github.event_name != 'merge_group'
    runs-on: [self-hosted, gpu]
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - id: checkout
        uses: actions/checkout@v5
        with:
          persist-credentials: false
          submodules: recursive
          lfs: false
      - run: gpugate ci check --require-gpu ${NIGHTLY:+--full}
        env:
          NIGHTLY: ${{ github.event.schedule }}
          GPUGATE_TOKEN: ${{ github.token }}
      - if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
        run: gpugate ci publish
        env:
          GPUGATE_TOKEN: ${{ github.token }}
      - if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: gpugate-report
          path: build/report
          overwrite: true
