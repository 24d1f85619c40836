// What the matrix-vector and the matrix product share: an RMS norm before, and a sum or a gate
// after.
#pragma once

enum Output { SET, ADD, GATE };

struct Product {
    // Their panels follow one another. With GATE there are two, whose results are merged.
    Matrix matrices[3];
    // By token.
    const float* inputs;
    // The norm's weights, or null.
    const float* norm;
    float* out;
    // The inputs as `encode` leaves them, and each token's factor.
    uint4* encoded;
    float* factors;
    int tokens;
    int width;
    // The most that any of the matrices has.
    int columns;
    // Of the result.
    int panels;
    int output;
    float epsilon;
};

struct Panel {
    Matrix matrix;
    int number;
};

INLINE Panel panel_of(const Product& p, int number) {
    if (number < p.matrices[0].panels) return Panel{p.matrices[0], number};
    number -= p.matrices[0].panels;
    if (number < p.matrices[1].panels) return Panel{p.matrices[1], number};
    return Panel{p.matrices[2], number - p.matrices[1].panels};
}

// Eight inputs times the norm's weights. Returns the sum of their squares before that.
INLINE float load_inputs(const Product& p, int token, int column, float (&out)[8]) {
    const int stride = (p.width + 15) / 16 * 16;
    float squares = 0;
#pragma unroll
    for (int i = 0; i < 8; i += 4) {
        float4 in{0, 0, 0, 0};
        float4 by{1, 1, 1, 1};
        if (column < stride && token < p.tokens) {
            in = *reinterpret_cast<const float4*>(p.inputs + token * stride + column + i);
            if (p.norm != nullptr) by = *reinterpret_cast<const float4*>(p.norm + column + i);
        }
        squares += in.x * in.x + in.y * in.y + in.z * in.z + in.w * in.w;
        out[i] = in.x * by.x;
        out[i + 1] = in.y * by.y;
        out[i + 2] = in.z * by.z;
        out[i + 3] = in.w * by.w;
    }
    return squares;
}

INLINE float largest_of(const float (&values)[8]) {
    float largest = 0;
#pragma unroll
    for (const float value : values) largest = fmaxf(largest, fabsf(value));
    return largest;
}

// The norm divides all inputs alike, so it is applied to the results.
INLINE float norm_factor(const Product& p, const float (&squares)[8]) {
    float total = 0;
    for (const float part : squares) total += part;
    return p.norm == nullptr ? 1 : rsqrtf(total / static_cast<float>(p.width) + p.epsilon);
}

// `up` counts only with GATE.
INLINE void deliver(const Product& p, int token, int row, float result, float up) {
    float& out = p.out[token * p.panels * 16 + row];
    if (p.output == GATE) result = __fdividef(result, 1 + __expf(-result)) * up;
    out = p.output == ADD ? out + result : result;
}
