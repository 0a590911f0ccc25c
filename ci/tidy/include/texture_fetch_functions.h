// clang's CUDA headers include this one, which CUDA 13 no longer has.
