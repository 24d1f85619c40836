// What several kernels share. Each kernel takes one struct, which arguments.rs repeats.
#pragma once

constexpr int PAGE = 64;
constexpr int BATCH = 512;
constexpr float LOWEST = -3e38F;

// What changes from one batch to the next. It is in memory, so that one graph serves every step.
struct Batch {
    int start;
    int tokens[BATCH];
    int pages[512];
};

INLINE int thread() { return static_cast<int>(threadIdx.x); }
INLINE int lane() { return thread() % 32; }
INLINE int warp() { return thread() / 32; }
INLINE int block() { return static_cast<int>(blockIdx.x); }
INLINE int block_y() { return static_cast<int>(blockIdx.y); }

INLINE float across(float value, int distance) { return __shfl_xor_sync(~0U, value, distance); }

// Over each run of LANES lanes.
template <int LANES>
INLINE float sum_of(float value) {
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) value += across(value, distance);
    return value;
}

template <int LANES>
INLINE float greatest_of(float value) {
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) {
        value = fmaxf(value, across(value, distance));
    }
    return value;
}

// Two `mma`s over 32 columns. Their order is free as long as both sides share it, so a lane takes
// eight neighbours, which it can load at once: of row g, of row g + 8, and of b's column g.
INLINE void mma_32(float (&sums)[4], uint4 upper, uint4 lower, uint4 b) {
    mma(sums, uint4{upper.x, lower.x, upper.y, lower.y}, b.x, b.y);
    mma(sums, uint4{upper.z, lower.z, upper.w, lower.w}, b.z, b.w);
}
