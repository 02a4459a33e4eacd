// The first half of `hensel`: from strips to roots. src/questions/hensel/sieve.rs has the method.
//
// `combine` writes each strip's line bitmaps. In `sift`, a warp takes one value of the anchor's
// line at a time, and each lane 128 positions. Values that pass are gathered, and each lane then
// follows up one: it is a root, which goes to the root queue, or it needs a second draw. The
// second draws of roots are left to `flip`, in which a thread takes one cell of one root.

#include "hensel.cuh"

constexpr int THREADS = 512;
constexpr u32 WORDS = 1 << (LOW_BITS - 5);
constexpr u32 PADDING = 144;
// Words that a lane takes at a time, 32 apart.
constexpr int RUN = 4;
static_assert(32 * RUN < PADDING, "a run must not wrap");
// Lines after the anchor's that are read for every word. Few words are left for any others.
constexpr int LEAD_LINES = 5;
// A block takes values of one residue, so that it reads only a few cycles, which stay in cache.
constexpr u32 RESIDUES = 4;

MIRRORED struct LineArgs {
    u64 across;  // A bit for each of the line's cells.
    u32 start;   // Where its bitmap is, in `passing` and among a strip's bitmaps.
    u32 shift, inverse, words;
};

MIRRORED struct SieveArgs {
    const u32* passing;
    LineArgs lines[MAX_LINES];
    u32 line_count, words;
};

// A place in a cycle of a line's bitmap.
struct BitPlace {
    u32 cycle, bit, word_mask;

    // Where `word` words on are. The padding lets reads run on from there without wrapping.
    METHOD const u32* find(const u32* bitmaps, u32 word) const {
        return bitmaps + (cycle + ((bit / 32 + word) & word_mask));
    }

    METHOD u32 read(const u32* at) const {
        return __funnelshift_r(__ldg(at), __ldg(at + 1), bit);
    }
};

DEVICE BitPlace locate(const LineArgs& line, u32 value) {
    u32 cycle_words = WORDS >> line.shift;
    u32 cycle = value & ((1u << line.shift) - 1);
    return {line.start + cycle * (cycle_words + PADDING), (value >> line.shift) * line.inverse, cycle_words - 1};
}

// A block makes one line (blockIdx.x) of one strip (blockIdx.y).
extern "C" __global__ void __launch_bounds__(THREADS) combine(SieveArgs sieve, const StripArgs* strips, u32* bitmaps) {
    const StripArgs& strip = strips[blockIdx.y];
    const LineArgs& line = sieve.lines[blockIdx.x];
    u32 padded = (WORDS >> line.shift) + PADDING;
    for (u32 word = threadIdx.x; word < line.words; word += THREADS) {
        u32 all = ~0u;
        for (u64 cells = line.across; cells; cells &= cells - 1) {
            int across = __ffsll(cells) - 1;
            u32 cell_term = strip.along_z ? x_term(strip.start.x + across) : z_term(strip.start.z + across);
            BitPlace place = locate(line, word / padded + cell_term);
            all &= place.read(place.find(sieve.passing, word % padded));
        }
        bitmaps[blockIdx.y * sieve.words + line.start + word] = all;
    }
}

// Whether a cell with this sum fits by its first draw, or gets a second.
DEVICE bool may_fit(u64 key, CellArgs cell, u64 sum) {
    u32 draw = first_draw(key, sum);
    return divides_by_ten(draw) == cell.slime || draw >= FIRST_REJECTED;
}

// Tries the flipped sums of cell `index` in a root's copies. The host has the last word
// on each seed, so `detail` is the seed with `index + 1` above it.
DEVICE void try_flips(const HenselArgs& job, RootArgs root, u32 index, const Queue<Report>& reports) {
    CellArgs cell = job.cells[index];
    u32 low = least_sum(job, root.position, root.low, cell) & LOW_MASK;
    u32 flips = __ldg(job.flips + low), in_row = 0;
    for (u32 other = 0; flips && root.rows > 1 && other < min(job.slime_count, 32); other++) {
        in_row |= (u32)(job.cells[other].dz == cell.dz && other != index) << other;
    }
    u32 low_state = ((low ^ (u32)job.key) * (u32)MULTIPLIER + INCREMENT) & LOW_MASK;
    for (; flips; flips &= flips - 1) {
        u64 state = ((u64)FIRST_REJECTED << 17) + ((__ffs(flips) - 1) << LOW_BITS | low_state);
        u64 sum = (state - INCREMENT) * INVERSE ^ job.key;
        for (int column = 0; column < root.columns; column++) {
            // The sums in the cell's own row do not depend on z, so one test serves the column.
            int x = root.position.x + column * X_PERIOD;
            u64 without_x = sum - x_term(x + cell.dx);
            bool fits = true;
            for (u32 left = in_row; fits && left; left &= left - 1) {
                CellArgs beside = job.cells[__ffs(left) - 1];
                fits = may_fit(job.key, beside, without_x + x_term(x + beside.dx));
            }
            for (int row = 0; fits && row < root.rows; row++) {
                ChunkPos position = copy_of(root.position, column, row);
                u64 seed = (without_x - z_term(position.z + cell.dz)) & STATE_MASK;
                u32 other = 0;
                while (other < job.cell_count
                       && may_fit(job.key, job.cells[other], seed + term(under(job.cells[other], position)))) {
                    other++;
                }
                if (other == job.cell_count && in_slice(job, seed)) reports.push({position, (u64)(index + 1) << 48 | seed});
            }
        }
    }
}

// blockIdx.y picks the strip. gridDim.x is a multiple of RESIDUES.
extern "C" __global__ void __launch_bounds__(THREADS, 2)
sift(HenselArgs job, SieveArgs sieve, const StripArgs* strips, const u32* bitmaps, Queue<RootArgs> roots, Queue<Report> reports) {
    __shared__ uint2 slots[THREADS / 32][64];
    __shared__ StripArgs strip;
    if (threadIdx.x == 0) strip = strips[blockIdx.y];
    __syncthreads();
    bitmaps += blockIdx.y * sieve.words;

    WarpQueue<uint2> passing = {slots[warp()], 0};
    auto follow_up = [&](uint2 step_and_value, bool valid) {
        if (!valid) return;
        ChunkPos position = strip.start;
        (strip.along_z ? position.z : position.x) += step_and_value.x;
        RootArgs root = {position, (step_and_value.y + strip.anchor_term) & LOW_MASK,
                     (unsigned short)((u32)(strip.limit.x - position.x) / X_PERIOD + 1),
                     (unsigned short)((u32)(strip.limit.z - position.z) / Z_PERIOD + 1)};
        u32 seed = root.low - term(under(job.cells[0], position));
        u32 odd = 0;
        while (odd < job.slime_count && is_even(job.key, seed + term(under(job.cells[odd], position)))) odd++;
        if (odd == job.slime_count) {
            roots.push(root);
        } else {
            try_flips(job, root, odd, reports);
        }
    };

    u32 length = strip.length;
    u32 warps = gridDim.x / RESIDUES * (THREADS / 32);
    u32 first_word = strip.first_word + blockIdx.x / RESIDUES * (THREADS / 32) + warp();
    for (u32 word = first_word; word < strip.end_word; word += warps) {
        for (u32 values = bitmaps[word] & 0x11111111u << blockIdx.x % RESIDUES; values; values &= values - 1) {
            u32 value = word * 32 + __ffs(values) - 1;
            BitPlace places[LEAD_LINES];
#pragma unroll
            for (int line = 1; line <= LEAD_LINES; line++) {
                if (line < sieve.line_count) places[line - 1] = locate(sieve.lines[line], value + strip.line_offsets[line]);
            }
            for (u32 first = 0; first * 32 < length; first += 32 * RUN) {
                u32 all[RUN] = {~0u, ~0u, ~0u, ~0u};
                auto narrow = [&](BitPlace place) {
                    const u32* at = place.find(bitmaps, first + lane());
#pragma unroll
                    for (int part = 0; part < RUN; part++) all[part] &= place.read(at + 32 * part);
                };
                auto is_any_left = [&] { return __any_sync(ALL_LANES, all[0] | all[1] | all[2] | all[3]); };
#pragma unroll
                for (int line = 1; line <= LEAD_LINES; line++) {
                    if (line < sieve.line_count) narrow(places[line - 1]);
                }
                for (u32 line = LEAD_LINES + 1; line < sieve.line_count && is_any_left(); line++) {
                    narrow(locate(sieve.lines[line], value + strip.line_offsets[line]));
                }
                while (is_any_left()) {
                    u32 part = all[0] ? 0 : all[1] ? 1 : all[2] ? 2 : 3;
                    u32 bits = all[0] ? all[0] : all[1] ? all[1] : all[2] ? all[2] : all[3];
                    u32 step = (first + 32 * part + lane()) * 32 + __ffs(bits) - 1;
                    bool is_inside = bits != 0 && step < length;
#pragma unroll
                    for (int own = 0; own < RUN; own++) {
                        if (own == part) all[own] = is_inside ? bits & (bits - 1) : 0;
                    }
                    passing.push(is_inside, make_uint2(step, value), follow_up);
                }
            }
        }
    }
    passing.finish(follow_up);
}

extern "C" __global__ void __launch_bounds__(THREADS) flip(HenselArgs job, const RootArgs* roots, u32 root_count, Queue<Report> reports) {
    u32 index = blockIdx.x * THREADS + threadIdx.x;
    if (index < root_count) try_flips(job, roots[index], blockIdx.y, reports);
}
