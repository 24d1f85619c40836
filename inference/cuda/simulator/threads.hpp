// CUDA's threads and instructions on a processor, for machines without a GPU. A block's threads
// take turns, each running until it must wait for others. Instructions follow the PTX manual.
//
// This shows that the kernels' arithmetic and indices are right. It shows nothing about speed, the
// compiler, or what a real driver does.
#pragma once

#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

#define KERNEL(threads) static void
#define INLINE inline
#define __shared__ static
#define __expf expf

using std::min;

// A misaligned access faults on a GPU, and the sanitiser reports one here.
struct alignas(8) uint2 {
    unsigned x, y;
};
struct alignas(16) uint4 {
    unsigned x, y, z, w;
};
struct alignas(8) int2 {
    int x, y;
};
struct alignas(8) float2 {
    float x, y;
};
struct alignas(16) float4 {
    float x, y, z, w;
};

inline uint2 threadIdx, blockIdx, gridDim;

namespace threads {

struct Barrier {
    unsigned waiting = 0;
    unsigned round = 0;
};

struct Warp {
    Barrier barrier;
    // What each lane offers, in two sets that are used in turn.
    float offered[2][32][12] = {};
};

struct Thread {
    ucontext_t start{};
    // Once it has started. A jump is much quicker than a change of context.
    jmp_buf place{};
    bool started = false;
    std::vector<char> stack = std::vector<char>(64 << 10);
    const Barrier* barrier = nullptr;
    unsigned round = 0;
    bool done = false;
};

inline std::vector<Thread> all;
inline std::vector<Warp> warps;
inline std::vector<uint4> shared;
inline Barrier block;
inline unsigned count;
inline jmp_buf scheduler;
inline std::function<void()> kernel;

inline void pause() {
    if (_setjmp(all[threadIdx.x].place) == 0) _longjmp(scheduler, 1);
}

inline void run_kernels() {
    for (;;) {
        kernel();
        all[threadIdx.x].done = true;
        pause();
    }
}

[[gnu::noinline]] inline void resume(Thread& own) {
    if (_setjmp(scheduler) != 0) return;
    if (own.started) _longjmp(own.place, 1);
    own.started = true;
    getcontext(&own.start);
    own.start.uc_stack = stack_t{own.stack.data(), 0, own.stack.size()};
    makecontext(&own.start, run_kernels, 0);
    setcontext(&own.start);
}

inline void wait(Barrier& barrier, unsigned expected) {
    Thread& own = all[threadIdx.x];
    own.barrier = &barrier;
    own.round = barrier.round;
    if (++barrier.waiting == expected) barrier = Barrier{0, barrier.round + 1};
    pause();
}

// Returns what every lane of the warp offered.
inline const auto& exchange(std::initializer_list<float> values) {
    Warp& warp = warps[threadIdx.x / 32];
    auto& offered = warp.offered[warp.barrier.round % 2];
    std::copy(values.begin(), values.end(), offered[threadIdx.x % 32]);
    wait(warp.barrier, 32);
    return offered;
}

// Each warp runs as far ahead of the others as barriers let it, which brings out a missing one.
inline bool run_warp(unsigned warp) {
    bool any = false;
    for (bool ran = true; ran; any |= ran) {
        ran = false;
        for (threadIdx.x = 32 * warp; threadIdx.x < 32 * warp + 32; threadIdx.x++) {
            Thread& own = all[threadIdx.x];
            if (own.done || (own.barrier != nullptr && own.barrier->round == own.round)) continue;
            resume(own);
            ran = true;
        }
    }
    return any;
}

inline void run_block(unsigned size, size_t shared_bytes) {
    count = size;
    block = Barrier{};
    all.resize(1024);
    warps.assign(size / 32, Warp{});
    shared.assign(shared_bytes / 16, uint4{~0U, ~0U, ~0U, ~0U});
    for (unsigned number = 0; number < size; number++) {
        Thread& own = all[number];
        own.barrier = nullptr;
        own.done = false;
    }
    for (bool ran = true; ran;) {
        ran = false;
        for (unsigned warp = 0; warp < size / 32; warp++) {
            ran |= run_warp(blockIdx.x % 2 == 0 ? warp : size / 32 - 1 - warp);
        }
    }
    if (!std::all_of(all.begin(), all.begin() + size, [](const Thread& it) { return it.done; })) {
        std::fputs("threads wait for others that never come\n", stderr);
        std::abort();
    }
}

}  // namespace threads

inline void __syncthreads() { threads::wait(threads::block, threads::count); }
inline uint4* sized_shared() { return threads::shared.data(); }
inline float rsqrtf(float value) { return 1 / std::sqrt(value); }
inline float __fdividef(float a, float b) { return a / b; }
inline int __float2int_rn(float value) {
    return std::isnan(value) ? 0 : static_cast<int>(rintf(value));
}

template <class T>
T __ldg(const T* at) {
    return *at;
}

inline float __shfl_xor_sync(unsigned /*lanes*/, float value, int distance) {
    return threads::exchange({value})[threadIdx.x % 32 ^ distance][0];
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned which) {
    const unsigned long long bytes = static_cast<unsigned long long>(high) << 32 | low;
    unsigned out = 0;
    for (int i = 0; i < 4; i++) out |= (bytes >> (which >> 4 * i & 7) * 8 & 0xff) << 8 * i;
    return out;
}

inline unsigned halves(float first, float second) {
    const _Float16 both[2] = {static_cast<_Float16>(first), static_cast<_Float16>(second)};
    unsigned out = 0;
    std::memcpy(&out, both, sizeof out);
    return out;
}

inline float low_half(unsigned bits) {
    _Float16 half = 0;
    std::memcpy(&half, &bits, sizeof half);
    return half;
}

inline unsigned fma_halves(unsigned a, unsigned b, unsigned c) {
    const auto one = [&](int by) {
        return std::fma(low_half(a >> by), low_half(b >> by), low_half(c >> by));
    };
    return halves(one(0), one(16));
}

inline int dot4(unsigned a, unsigned b, int sum) {
    for (int by = 0; by < 32; by += 8)
        sum += static_cast<signed char>(a >> by) * static_cast<signed char>(b >> by);
    return sum;
}

inline void mma(float (&sums)[4], uint4 a, unsigned b0, unsigned b1) {
    const auto high = [](unsigned bits) { return low_half(bits >> 16); };
    // The manual's a0 to a7, then its b0 to b3.
    const auto& lanes = threads::exchange({low_half(a.x), high(a.x), low_half(a.y), high(a.y),
                                           low_half(a.z), high(a.z), low_half(a.w), high(a.w),
                                           low_half(b0), high(b0), low_half(b1), high(b1)});
    const unsigned lane = threadIdx.x % 32;
    for (unsigned i = 0; i < 4; i++) {
        const unsigned row = lane / 4 + i / 2 * 8;
        const unsigned column = lane % 4 * 2 + i % 2;
        for (unsigned k = 0; k < 16; k++) {
            sums[i] += lanes[row % 8 * 4 + k % 8 / 2][k / 8 * 4 + row / 8 * 2 + k % 2] *
                       lanes[column * 4 + k % 8 / 2][8 + k / 8 * 2 + k % 2];
        }
    }
}
