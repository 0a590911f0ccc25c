version: 1

build:
  - cmake --preset release
  - cmake --build --preset release --target vector_add_bench vector_add_test

tests:
  - build/bin/vector_add_test --gtest_brief=1

benchmarks:
  - command: build/bin/vector_add_bench
    quick: '^kernel/.*/float/(1048576|16777216|67108864)/|^kernel/tuned/.*/67108864/|^mode/.*/4194304/|^cpu/.*/(50000|262144|1048576)/'

baselines: baselines
history: .gpugate/history
processes: 8
budget: 35

# A blind limit only decides between `same` and `inconclusive`: a row that is shown slower fails
# whatever its limit. These rows hang on the host, and vary too much to rule out the default 10%.
policy:
  limits:
    - {match: 'mode/*', blind_limit: 100%}
    - {match: 'mode/pinned/*', blind_limit: 30%}
    - {match: 'mode/mapped/*', blind_limit: 30%}
    - {match: 'mode/pipelined/*', blind_limit: 30%}
    - {match: 'mode/p*/kernel/*', blind_limit: 10%}
    - {match: 'copy/*host*', blind_limit: 100%}
    - {match: 'allocate/*', blind_limit: 100%}
    - {match: 'launch/round_trip/*', blind_limit: 100%}
    - {match: 'cpu/*', blind_limit: 100%}
