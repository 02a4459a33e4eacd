// `world`; src/questions/world/ explains the two methods.
//
// blockIdx.y picks a tile, and the blocks of that row share its pieces. A piece is 256 columns by
// one word of 64 rows: each thread makes a column, then matches the band against its neighbours'.
// By parity, a warp gathers its candidates, and each lane tests all the even copies of one.
// Hits go to a queue, or only to `total` when counting.

#include "queue.cuh"

constexpr int THREADS = 256;
constexpr int PERIOD = 1 << 17;
constexpr int LEAD_CELLS = 4;

MIRRORED struct TileArgs {
    Rect rect;
    ChunkPos limit;
};

MIRRORED struct WorldArgs {
    u64 key, seed;
    const CellArgs* cells;
    const CellArgs* band;
    u64* total;  // Null unless counting.
    CellArgs lead[LEAD_CELLS];
    u32 cell_count, band_count, band_slime_count;
    int band_top, width, word_positions;
};

// With `at_once`, a hit that owes a `#` cell to a second draw is left to the host.
static __device__ __noinline__ bool matches(
    u64 key, u64 seed, const CellArgs* cells, u32 count, ChunkPos position, bool at_once) {
    for (u32 index = 0; index < count; index++) {
        CellArgs cell = cells[index];
        u64 sum = seed + term(under(cell, position));
        if (is_slime(key, sum) != cell.slime) return false;
        if (at_once && cell.slime && !divides_by_ten(first_draw(key, sum))) return false;
    }
    return true;
}

DEVICE void report(const WorldArgs& job, ChunkPos position, const Queue<Report>& reports, u64& count) {
    if (job.total) {
        count++;
    } else {
        reports.push({position, 0});
    }
}

// All even copies have the same low bits, and so the same bases.
DEVICE void test_copies(const WorldArgs& job, ChunkPos first, ChunkPos limit, const Queue<Report>& reports, u64& count) {
    bool odd = !is_even(job.key, job.seed + term(under(job.lead[0], first)));
    u32 bases[LEAD_CELLS];
#pragma unroll
    for (int cell = 0; cell < LEAD_CELLS; cell++) {
        bases[cell] = base_of(job.key, job.seed + term(under(job.lead[cell], first)) + odd * PERIOD);
    }
    for (int x = first.x; x <= limit.x; x += PERIOD, odd = !odd) {
        u64 columns[LEAD_CELLS];
#pragma unroll
        for (int cell = 0; cell < LEAD_CELLS; cell++) columns[cell] = job.seed + x_term(x + job.lead[cell].dx);
        u32 passed = 0, copy = 1;
        int top = first.z + odd * PERIOD;
        for (int z = top; z <= limit.z; z += 2 * PERIOD, copy *= 2) {
            u32 farthest = 0;
#pragma unroll
            for (int cell = 0; cell < LEAD_CELLS; cell++) {
                u32 high = high_of(columns[cell] + z_term(z + job.lead[cell].dz));
                farthest = max(farthest, turn_of(job.key, high, bases[cell]));
            }
            if (farthest < ARC) passed |= copy;
        }
        for (; passed; passed &= passed - 1) {
            ChunkPos position = {x, top + (__ffs(passed) - 1) * 2 * PERIOD};
            if (matches(job.key, job.seed, job.cells, job.cell_count, position, true)) {
                report(job, position, reports, count);
            }
        }
    }
}

DEVICE u32 odd_column(u64 key, u32 column_term, const u64* rows) {
    u32 word = 0;
#pragma unroll
    for (int row = 31; row >= 0; row--) {
        word = __funnelshift_l(parity_on_top(key, column_term + (u32)rows[row]), word, 1);
    }
    return word;
}

template <bool PARITY>
DEVICE void search(const WorldArgs& job, const TileArgs* tiles, const Queue<Report>& reports) {
    __shared__ u64 rows[64], words[THREADS];
    __shared__ ChunkPos slots[THREADS / 32][64];
    TileArgs tile = tiles[blockIdx.y];
    WarpQueue<ChunkPos> candidates = {slots[warp()], 0};
    u64 count = 0;
    auto test = [&](ChunkPos first, bool valid) {
        if (valid) test_copies(job, first, tile.limit, reports, count);
    };

    int step = THREADS - job.width + 1;
    int across = (tile.rect.max.x - tile.rect.min.x) / step + 1;
    int down = (tile.rect.max.z - tile.rect.min.z) / job.word_positions + 1;
    for (int piece = blockIdx.x; piece < across * down; piece += gridDim.x) {
        int x = tile.rect.min.x + piece % across * step + threadIdx.x;
        int z = tile.rect.min.z + piece / across * job.word_positions;
        auto scaled = [](u64 term) { return PARITY ? term : raised(term); };
        if (threadIdx.x < 64) rows[threadIdx.x] = scaled(job.seed + z_term(z + job.band_top + threadIdx.x));
        __syncthreads();
        u64 own = scaled(x_term(x));
        auto column = [&](int row) -> u64 {
            return PARITY ? odd_column(job.key, own, rows + row) : slime_word<1>(job.key, &own, rows + row);
        };
        words[threadIdx.x] = column(32) << 32 | column(0);
        __syncthreads();

        u64 fits = 0;
        if (threadIdx.x < step && x <= tile.rect.max.x) {
            fits = ~0ULL >> (64 - min(job.word_positions, tile.rect.max.z - z + 1));
            auto bits = [&](CellArgs cell) { return words[threadIdx.x + cell.dx] >> cell.dz; };
            u64 wanted = PARITY ? bits(job.band[0]) : ~0ULL;
            for (u32 cell = PARITY; cell < job.band_slime_count && fits; cell++) fits &= ~(bits(job.band[cell]) ^ wanted);
            for (u32 cell = job.band_slime_count; !PARITY && cell < job.band_count && fits; cell++) fits &= ~bits(job.band[cell]);
        }

        bool whole = job.band_count == job.cell_count;
        if (PARITY) {
            for (; __any_sync(ALL_LANES, fits != 0); fits &= fits - 1) {
                candidates.push(fits != 0, {x, z + __ffsll(fits) - 1}, test);
            }
        } else if (whole && job.total) {
            count += __popcll(fits);
        } else {
            for (; fits; fits &= fits - 1) {
                ChunkPos position = {x, z + __ffsll(fits) - 1};
                if (whole || matches(job.key, job.seed, job.cells, job.cell_count, position, false)) {
                    report(job, position, reports, count);
                }
            }
        }
    }
    if (PARITY) candidates.finish(test);
    if (job.total) add_up(job.total, count);
}

extern "C" __global__ void __launch_bounds__(THREADS) by_bitmap(WorldArgs job, const TileArgs* tiles, Queue<Report> reports) {
    search<false>(job, tiles, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS) by_parity(WorldArgs job, const TileArgs* tiles, Queue<Report> reports) {
    search<true>(job, tiles, reports);
}
