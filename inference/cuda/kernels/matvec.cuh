// Matrices times one token. It reads each weight once, as stored, and memory sets its pace.
#pragma once

// The token at eight bits, in shared memory.
struct Quantised {
    // Sixteen inputs each.
    uint4* quants;
    // For each of those, the scale and the inputs' sum.
    float2* scales;
};

INLINE float quantise(const Product& p, Quantised to) {
    float squares = 0;
    // All lanes of a warp take each turn, since they exchange values.
    for (int first = 256 * warp(); first < p.columns; first += 8 * 256) {
        const int column = first + 8 * lane();
        float values[8];
        squares += load_inputs(p, 0, column, values);
        const float largest = greatest_of<4>(largest_of(values));
        const float inverse = largest > 1e-30F ? 127 / largest : 0;
        unsigned words[2] = {0, 0};
        float sum = 0;
#pragma unroll
        for (int i = 0; i < 8; i++) {
            const float quant = rintf(values[i] * inverse);
            words[i / 4] |= (__float2int_rn(quant) & 0xffU) << (i % 4 * 8);
            sum += quant;
        }
        sum = sum_of<2>(sum);
        reinterpret_cast<uint2*>(to.quants)[column / 8] = uint2{words[0], words[1]};
        if (lane() % 2 == 0) to.scales[column / 16] = float2{largest / 127, sum * largest / 127};
    }
    return sum_of<32>(squares);
}

// Each lane takes 64 columns of two rows at a time.
template <class F>
INLINE float2 quantised_dot(Rows rows, int groups, Quantised in) {
    float2 out{0, 0};
    for (int group = thread() / 8; group < groups; group += 32) {
        int2 sums{0, 0};
        float inputs_sum = 0;
#pragma unroll
        for (int sixteen = 0; sixteen < 4; sixteen++) {
            const uint4 loaded = in.quants[4 * group + sixteen];
            const unsigned inputs[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
            for (int word = 0; word < 4; word++) {
                const uint2 quants = F::quants(rows, group, sixteen / 2, sixteen % 2 * 4 + word);
                sums = int2{dot4(quants.x, inputs[word], sums.x),
                            dot4(quants.y, inputs[word], sums.y)};
            }
            const float2 input = in.scales[4 * group + sixteen];
            inputs_sum += input.y;
            if (F::PARTS == 2 || sixteen % 2 == 1) {
                const Scales by = F::scales(rows, group, sixteen / 2, sixteen % 2);
                out.x +=
                    by.scale.x * input.x * static_cast<float>(sums.x) - by.least.x * inputs_sum;
                out.y +=
                    by.scale.y * input.x * static_cast<float>(sums.y) - by.least.y * inputs_sum;
                sums = int2{0, 0};
                inputs_sum = 0;
            }
        }
    }
    return out;
}

INLINE float2 half_dot(const Product& p, Rows rows, int groups) {
    float2 out{0, 0};
    for (int eight = thread() / 8; eight < 8 * groups; eight += 32) {
        const Eights found = half_eights(rows, eight / 8, eight / 4 % 2, eight % 4);
        float inputs[8];
        float first[8];
        float second[8];
        load_inputs(p, 0, 8 * eight, inputs);
        widen(found.first, first);
        widen(found.second, second);
#pragma unroll
        for (int i = 0; i < 8; i++) {
            out = float2{out.x + first[i] * inputs[i], out.y + second[i] * inputs[i]};
        }
    }
    return out;
}

INLINE float2 dot(const Product& p, const Panel& panel, Quantised in) {
    const Rows rows = rows_of(panel.matrix, panel.number, thread() % 8);
    const int groups = panel.matrix.columns / 64;
    switch (panel.matrix.format) {
        case Q4_K: return quantised_dot<Q4>(rows, groups, in);
        case Q6_K: return quantised_dot<Q6>(rows, groups, in);
        case Q8_0: return quantised_dot<Q8>(rows, groups, in);
        default: return half_dot(p, rows, groups);
    }
}

// A block quantises the token once, then takes panel after panel, its warps sharing the columns.
// It needs 1.5 bytes of sized shared memory for each column, filled up to 256.
KERNEL(256) matvec(const Product p) {
    __shared__ float squares[8];
    // Two sets in turn, so that a panel takes one barrier: of each matrix, warp and row.
    __shared__ float parts[2][2][8][16];
    uint4* const shared = sized_shared();
    const Quantised in{shared, reinterpret_cast<float2*>(shared + (p.columns + 255) / 256 * 16)};
    const float own = quantise(p, in);
    if (lane() == 0) squares[warp()] = own;
    __syncthreads();
    const float factor = norm_factor(p, squares);
    const int matrices = p.output == GATE ? 2 : 1;
    int turn = 0;
    for (int number = block(); number < p.panels;
         number += static_cast<int>(gridDim.x), turn ^= 1) {
#pragma unroll 1
        for (int which = 0; which < matrices; which++) {
            float2 sums = dot(p, panel_of(p, number + which * p.panels), in);
#pragma unroll
            for (int distance = 8; distance < 32; distance *= 2) {
                sums = float2{sums.x + across(sums.x, distance), sums.y + across(sums.y, distance)};
            }
            if (lane() < 8) {
                parts[turn][which][warp()][2 * lane()] = sums.x;
                parts[turn][which][warp()][2 * lane() + 1] = sums.y;
            }
        }
        __syncthreads();
        if (thread() < 16) {
            float2 results{0, 0};
            for (int part = 0; part < 8; part++) {
                results.x += parts[turn][0][part][thread()];
                results.y += parts[turn][matrices - 1][part][thread()];
            }
            deliver(p, 0, 16 * number + thread(), factor * results.x, factor * results.y);
        }
    }
}
