// Choosing a token under the grammar's mask, as ngari-transformer's choice.rs does. Four bytes then
// leave the GPU, and not the logits.
#pragma once

struct Sampling {
    const float* logits;
    const unsigned* allowed;
    // Negative if there is none, or if a logit is not a number.
    int* chosen;
    int count;
    float temperature;
    unsigned seed;
    int unused;
};

INLINE unsigned scramble(unsigned value) {
    value = (value ^ value >> 16) * 0x85ebca6bU;
    value = (value ^ value >> 13) * 0xc2b2ae35U;
    return value ^ value >> 16;
}

// One block.
KERNEL(1024) sample(const Sampling p) {
    __shared__ float scores[1024];
    __shared__ int tokens[1024];
    float best = LOWEST;
    int chosen = -1;
    bool damaged = false;
#pragma unroll 4
    for (int token = thread(); token < p.count; token += 1024) {
        float score = __ldg(p.logits + token);
        damaged |= !(fabsf(score) < -LOWEST);
        if ((__ldg(p.allowed + token / 32) >> (token % 32) & 1) == 0) continue;
        if (p.temperature != 0) {
            const auto steps = static_cast<float>(scramble(scramble(p.seed) ^ token) >> 9);
            score -= p.temperature * logf(-logf((steps + 0.5F) / 8388608));
        }
        if (score > best) {
            best = score;
            chosen = token;
        }
    }
    scores[thread()] = damaged ? -LOWEST : best;
    tokens[thread()] = damaged ? -1 : chosen;
    for (int width = 512; width > 0; width /= 2) {
        __syncthreads();
        const int own = thread();
        const int other = own + width;
        if (own < width && (scores[other] > scores[own] ||
                            (scores[other] == scores[own] && tokens[other] < tokens[own]))) {
            scores[own] = scores[other];
            tokens[own] = tokens[other];
        }
    }
    if (thread() == 0) *p.chosen = tokens[0];
}
