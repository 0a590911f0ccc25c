# gpugate for GitLab CI. Copy this to .gitlab-ci.yml, or include it from there.
# The runner needs a GPU, your build's tools, and gpugate on its PATH.
# Set two masked variables to project access tokens: GPUGATE_TOKEN, for the comment (Reporter,
# scope api), and the protected GPUGATE_HISTORY_TOKEN (Developer, scope write_repository).
# The job is in the stage `test`, and needs merge request pipelines. GitLab then judges a merge
# request by that pipeline alone, so turn it on for your other jobs too, with `workflow: rules` in
# .gitlab-ci.yml itself.
gpugate:
  tags: [gpu]
  timeout: 1h
  rules:
    # A fork's code runs only when a member starts the job.
    - if: $CI_MERGE_REQUEST_IID && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: manual
    - if: $CI_MERGE_REQUEST_IID
    # Add a nightly pipeline schedule, which then measures every row.
    - if: $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables:
        NIGHTLY: "1"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_SUBMODULE_STRATEGY: recursive
    # Without it, some runners report every failure as exit code 1.
    FF_USE_NEW_BASH_EVAL_STRATEGY: "true"
  script:
    - gpugate ci check --require-gpu ${NIGHTLY:+--full}
  after_script:
    - gpugate ci publish
  allow_failure:
    exit_codes: [3] # inconclusive
  artifacts:
    when: always
    expose_as: gpugate report
    paths: [build/report/]
    reports:
      junit: build/report/junit.xml
