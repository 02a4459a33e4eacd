// `cluster` in a wide band of one Java world. A block walks several *copies* of a piece, a PERIOD apart.
//
// The sums of a chunk's copies have the same low 17 bits, and bit 17 alternates. So the copies share
// that part of their draws, and of each *pair* only one is even and needs its turn worked out.
// blockIdx.y picks a band and blockIdx.x one of the pieces of its first period.

FROM_RUST(int, "search/cluster/wide.rs", THREADS, PIECE_WIDTH, PIECE_HEIGHT, PERIOD, FEW_COPIES, MANY_COPIES);
#include "cluster.cuh"

constexpr u32 SHARED_BITS = 17;

MIRRORED struct BandArgs {
    Rect rect;
    u32 first_flip, end_flip;  // Those in its rows, or in their margins.
};

// A term's shared bits at the top of a word, and the bits above them.
struct __align__(8) Split {
    u32 low, high;
};

DEVICE Split split(u64 term) {
    return {(u32)term << (32 - SHARED_BITS), (u32)(term >> SHARED_BITS)};
}

// The same value, which the compiler must now hold in a register. It would rather work it out at every step.
DEVICE u32 held(u32 value) {
    return __shfl_sync(ALL_LANES, value, lane());
}

// The terms of a column's copies. Of each pair it has what the first adds to the column's own high
// bits, and what the second adds to that.
template <int PAIRS>
struct Column {
    Split own;
    u32 firsts[PAIRS], seconds[PAIRS];

    METHOD void set(int x) {
        auto high = [&](int copy) { return split(x_term(x + copy * PERIOD)).high; };
        own = {held(split(x_term(x)).low), held(high(0))};
#pragma unroll
        for (int pair = 0; pair < PAIRS; pair++) {
            firsts[pair] = held(high(2 * pair) - high(0)), seconds[pair] = held(high(2 * pair + 1) - high(2 * pair));
        }
    }
};

// Each copy's word, by first draws.
template <int PAIRS>
DEVICE void draw(u64 key, const Column<PAIRS> (&columns)[4], const Split* rows, u32 (&words)[2 * PAIRS]) {
    Bits slime[PAIRS];
    u32 seconds = 0, key_parity = split(key).high & 1;
#pragma unroll
    for (int bit = 31; bit >= 0; bit--) {
        const Column<PAIRS>& column = columns[bit / 8];
        Split row = rows[bit % 8];
        u64 sum = ((u64)column.own.high << 32 | column.own.low) + ((u64)row.high << 32 | row.low);
        u32 low = (u32)sum ^ split(key).low, high = sum >> 32;
        // `part` has the key's share of the parity too. It lacks five times `low`, which FIFTH makes once.
        u32 part = upper_word(low, (u32)MULTIPLIER, (u64)key_parity << 32 | split(INCREMENT).low);
        u32 base = multiply_add(part, 2 * FIFTH, low + low - key_parity * 2 * FIFTH);
        u32 is_second = (high ^ part) & 1;
        seconds = multiply_add(seconds, 2, is_second);
#pragma unroll
        for (int pair = 0; pair < PAIRS; pair++) {
            u32 even = multiply_add(is_second, column.seconds[pair], pair ? high + column.firsts[pair] : high);
            slime[pair].set(bit, multiply_add(even ^ split(key).high, (u32)MULTIPLIER * FIFTH * 2, base) < ARC);
        }
    }
#pragma unroll
    for (int copy = 0; copy < 2 * PAIRS; copy++) words[copy] = slime[copy / 2].word() & (copy % 2 ? seconds : ~seconds);
}

// `flips` are the chunks that a second draw changes.
template <int COPIES>
DEVICE void sweep(const ClusterArgs& job, const BandArgs* bands, const ChunkPos* flips, const Queue<Report>& reports) {
    constexpr int ACROSS = (PERIOD - 1) / PIECE_WIDTH + 1;
    static_assert(COPIES % 2 == 0 && COPIES <= 16, "copies come in pairs, and have a bit each in half a word");
    __shared__ Words words[COPIES];
    // The slime chunks in a thread's columns beside its north 16 centres, and above those the south's.
    __shared__ u32 beside[2][COPIES][THREADS + 4];
    __shared__ __align__(16) Split rows[PIECE_HEIGHT + 16];
    BandArgs band = bands[blockIdx.y];
    int west = band.rect.min.x + blockIdx.x % ACROSS * PIECE_WIDTH - 8, x = west + 4 * threadIdx.x;
    int north = band.rect.min.z + blockIdx.x / ACROSS * PIECE_HEIGHT, steps = steps_of(band.rect, north);
    if (north > band.rect.max.z) return;
    bool has_centres = threadIdx.x >= 2 && threadIdx.x < THREADS - 2 && x < band.rect.min.x + PERIOD;

    for (int row = threadIdx.x; row < PIECE_HEIGHT + 16; row += THREADS) rows[row] = split(job.map.seed + z_term(north - 8 + row));
    Column<COPIES / 2> columns[4];
#pragma unroll
    for (int column = 0; column < 4; column++) columns[column].set(x + column);
    auto each_flip = [&](auto take) {
#pragma unroll 1
        for (u32 index = band.first_flip; index < band.end_flip; index++) {
            u32 east = flips[index].x - x;
            if (east % PERIOD < 4 && east / PERIOD < COPIES) take(east / PERIOD, east % PERIOD, flips[index].z - (north - 8));
        }
    };
    bool has_flips = false;
    each_flip([&](u32, u32, u32) { has_flips = true; });
    __syncthreads();

    // What the last two steps add to `beside`.
    u32 earlier[COPIES] = {}, last[COPIES] = {};
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        u32 own[COPIES];
        draw(job.map.key, columns, rows + 8 * step, own);
        if (has_flips) {
            each_flip([&](u32 flipped, u32 column, u32 row) {
#pragma unroll
                for (int copy = 0; copy < COPIES; copy++) own[copy] ^= (copy == flipped && row / 8 == step) << (8 * column + row % 8);
            });
        }
#pragma unroll
        for (int copy = 0; copy < COPIES; copy++) {
            words[copy][step % 4][threadIdx.x + 2] = own[copy];
            u32 both = __popc(own[copy]) * 0x10001, northern = __popc(own[copy] & 0x0F0F0F0F);
            beside[step % 2][copy][threadIdx.x + 2] = earlier[copy] + (both & 0xFFFF0000) + northern;
            earlier[copy] = last[copy] + both, last[copy] = both - (northern << 16);
        }
        __syncthreads();

        // The 20×20 box around 16 centres is a looser bound than their masks' union, and far cheaper.
        u32 passed = 0, short_of = (0x8000 - job.masked.least) * 0x10001;
#pragma unroll
        for (int copy = 0; copy < COPIES; copy++) {
            const u32* five = beside[step % 2][copy] + threadIdx.x;
            passed |= (short_of + five[0] + five[1] + five[2] + five[3] + five[4] & 0x80008000) >> copy;
        }
        passed = has_centres && step >= 2 ? __brev(passed | passed << 16) & (1 << COPIES) - 1 : 0;
        // Few pass, so the threads take their own at the same time, whichever copies those are.
        for (; __any_sync(ALL_LANES, passed); passed &= passed - 1) {
            int copy = __ffs(passed) - 1;
            bool passes = false;
            if (passed) {
                u32 window[WINDOW];
#pragma unroll
                for (int word = 0; word < WINDOW; word++) window[word] = words[copy][(step - 2 + word / 5) & 3][threadIdx.x + word % 5];
                passes = has_bound(job, window);
            }
            while (u32 lanes = __ballot_sync(ALL_LANES, passes)) {
                int taken = __shfl_sync(ALL_LANES, copy, __ffs(lanes) - 1);
                auto of_thread = [=](int thread) { return Owner{west + taken * PERIOD + 4 * thread, 0}; };
                count_exactly(job, words[taken], step, band.rect, north, passes && copy == taken, of_thread, reports);
                passes &= copy != taken;
            }
        }
    }
}

extern "C" __global__ void __launch_bounds__(THREADS, 5)
    in_few_copies(ClusterArgs job, const BandArgs* bands, const ChunkPos* flips, Queue<Report> reports) {
    sweep<FEW_COPIES>(job, bands, flips, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS, 4)
    in_many_copies(ClusterArgs job, const BandArgs* bands, const ChunkPos* flips, Queue<Report> reports) {
    sweep<MANY_COPIES>(job, bands, flips, reports);
}
