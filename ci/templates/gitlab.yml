# gpugate for GitLab CI. Copy this to .gitlab-ci.yml, or include it from there.
# The runner needs a GPU, your build's tools, and gpugate on its PATH. For the comment and the
# history, set the masked variable GPUGATE_TOKEN to a project access token with the scope `api`:
# a Reporter's can comment, a Developer's can also push the branch gpugate-history.
gpugate:
  tags: [gpu]
  timeout: 1h
  rules:
    # A fork's code runs only when a member starts the job.
    - if: $CI_MERGE_REQUEST_IID && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: manual
    - if: $CI_MERGE_REQUEST_IID
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    # Without it, some runners report every failure as exit code 1.
    FF_USE_NEW_BASH_EVAL_STRATEGY: "true"
  script:
    - gpugate ci check --require-gpu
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
