// Every kernel. `inference/cuda/compile.py` makes kernels.ptx from this file.

#ifdef __CUDACC__
#include "instructions.cuh"
#endif

#include "common.cuh"
#include "formats.cuh"
#include "product.cuh"
#include "matvec.cuh"
#include "matmul.cuh"
#include "attention.cuh"
#include "sample.cuh"

struct Sweep {
    const uint4* memory;
    unsigned* out;
    long long count;
};

// Only reads, to measure the memory's bandwidth.
KERNEL(256) sweep(const Sweep p) {
    unsigned seen = 0;
#pragma unroll 8
    for (long long at = 256 * block() + thread(); at < p.count; at += 256LL * gridDim.x) {
        const uint4 words = __ldg(p.memory + at);
        seen ^= words.x ^ words.y ^ words.z ^ words.w;
    }
    if (seen == 1) *p.out = seen;
}
