// Matrices times many tokens, on the tensor cores. Weights become halves in registers only.
#pragma once

// A block for each token, filled up to whole eights. It writes halves in the order in which a warp
// loads them: by eight tokens, then 32 columns, then token. Each token is scaled to stay in range.
KERNEL(256) encode(const Product p) {
    __shared__ float squares[8];
    __shared__ float largests[8];
    const int token = block();
    float values[8];
    float own = 0;
    float largest = 1e-30F;
    for (int column = 8 * thread(); column < p.columns; column += 8 * 256) {
        own += load_inputs(p, token, column, values);
        largest = fmaxf(largest, largest_of(values));
    }
    own = sum_of<32>(own);
    largest = greatest_of<32>(largest);
    if (lane() == 0) {
        squares[warp()] = own;
        largests[warp()] = largest;
    }
    __syncthreads();
    const float scale = 1024 / largest_of(largests);
    if (thread() == 0) p.factors[token] = norm_factor(p, squares) / scale;
    for (int column = 8 * thread(); column < p.columns; column += 8 * 256) {
        load_inputs(p, token, column, values);
        const auto two = [&](int i) { return halves(values[i] * scale, values[i + 1] * scale); };
        const int at = token / 8 * p.columns + column / 32 * 32 + token % 8 * 4 + column / 8 % 4;
        p.encoded[at] = uint4{two(0), two(2), two(4), two(6)};
    }
}

// A warp's work: two panels times EIGHTS eights of tokens. With GATE, one panel of each matrix.
template <int EIGHTS>
struct Tile {
    const Product& p;
    int number;
    int first_token;
    float sums[2][EIGHTS][4] = {};

    INLINE int panel(int which) const {
        return p.output == GATE ? number + which * p.panels : min(2 * number + which, p.panels - 1);
    }

    INLINE bool exists() const { return (p.output == GATE ? number : 2 * number) < p.panels; }

    INLINE void add(int first_group, int stride) {
        const Panel panels[2] = {panel_of(p, panel(0)), panel_of(p, panel(1))};
        const uint4* const inputs = p.encoded + first_token / 8 * p.columns + lane();
        // Where the matrices' steps differ, the columns past the shorter one are zero.
        for (int group = first_group; 64 * group < p.width; group += stride) {
            Eights weights[2][2];
#pragma unroll
            for (int which = 0; which < 2; which++) {
                const Rows rows = rows_of(panels[which].matrix, panels[which].number, lane() / 4);
                eights(panels[which].matrix.format, rows, group, lane() % 4, weights[which]);
            }
#pragma unroll
            for (int eight = 0; eight < EIGHTS; eight++) {
                if (first_token + 8 * eight >= p.tokens) break;
#pragma unroll
                for (int odd = 0; odd < 2; odd++) {
                    const uint4 b = __ldg(inputs + eight * p.columns + 64 * group + 32 * odd);
                    mma_32(sums[0][eight], weights[0][odd].first, weights[0][odd].second, b);
                    mma_32(sums[1][eight], weights[1][odd].first, weights[1][odd].second, b);
                }
            }
        }
    }

    INLINE void deliver_all() const {
#pragma unroll
        for (int i = 0; i < 4 * EIGHTS; i++) {
            const int token = first_token + i / 4 * 8 + lane() % 4 * 2 + i % 2;
            if (token >= p.tokens) continue;
            const int row = lane() / 4 * 2 + i / 2 % 2;
            const float first = sums[0][i / 4][i % 4] * p.factors[token];
            const float second = sums[1][i / 4][i % 4] * p.factors[token];
            deliver(p, token, 16 * panel(0) + row, first, second);
            if (p.output != GATE && panel(1) != panel(0)) {
                deliver(p, token, 16 * panel(1) + row, second, 0);
            }
        }
    }
};

// Four tiles of the same 64 tokens, which share them through the L1 cache. Blocks that follow one
// another take the same weights, so that memory gives those once.
KERNEL(128) matmul_many(const Product p) {
    Tile<8> tile{p, 4 * block_y() + warp(), 64 * block()};
    if (!tile.exists()) return;
    tile.add(0, 1);
    tile.deliver_all();
}

// Up to 16 tokens would leave most of the GPU idle that way, so here the warps share one tile.
KERNEL(256) matmul_few(const Product p) {
    __shared__ float parts[8][16][32];
    Tile<2> tile{p, block(), 0};
    tile.add(warp(), 8);
#pragma unroll
    for (int i = 0; i < 16; i++) parts[warp()][i][lane()] = tile.sums[i / 8][i / 4 % 2][i % 4];
    __syncthreads();
    if (warp() > 0) return;
    for (int part = 1; part < 8; part++) {
#pragma unroll
        for (int i = 0; i < 16; i++) tile.sums[i / 8][i / 4 % 2][i % 4] += parts[part][i][lane()];
    }
    tile.deliver_all();
}
