// The GPU's instructions that plain C++ cannot say. All are in sm_80, and so in the Orin's sm_87.
// The simulator has a version of its own of this file, and of no other.
#pragma once

#define KERNEL(threads) extern "C" __global__ __launch_bounds__(threads) void
#define INLINE __device__ __forceinline__

// As much as the launch asked for.
INLINE uint4* sized_shared() {
    extern __shared__ uint4 memory[];
    return memory;
}

// Two halves, the first in the low bits.
INLINE unsigned halves(float first, float second) {
    unsigned out;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(out) : "f"(second), "f"(first));
    return out;
}

INLINE float low_half(unsigned bits) {
    float out;
    asm("cvt.f32.f16 %0, %1;" : "=f"(out) : "h"(static_cast<unsigned short>(bits)));
    return out;
}

INLINE unsigned fma_halves(unsigned a, unsigned b, unsigned c) {
    unsigned out;
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(out) : "r"(a), "r"(b), "r"(c));
    return out;
}

// Adds the products of four signed bytes.
INLINE int dot4(unsigned a, unsigned b, int sum) {
    asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

// The warp adds 16 by 16 halves times 16 by 8. With g as lane / 4 and t as lane % 4, a lane holds:
//   a: rows g, g + 8, g, g + 8, at columns 2t and 2t + 1, the last two eight columns further on;
//   b: column g, at rows 2t and 2t + 1, then eight rows further on;
//   sums: row g, then row g + 8, each at columns 2t and 2t + 1.
INLINE void mma(float (&sums)[4], uint4 a, unsigned b0, unsigned b1) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
}
