// The first half of `hensel`: from strips to roots. src/search/hensel/sieve.rs has the method.
//
// `combine` writes each strip's line bitmaps. In `find_roots`, a warp takes one value of the anchor's
// line at a time, and each lane 128 positions. Values that pass are gathered, and each lane then
// follows up one: it is a root, which goes to the root queue, or it needs a second draw. Those above
// roots are left to `late_sums`. Each has a twin for roots with many copies.
//
// There a second draw is long work, and values come in clumps that would hold up one warp. So they are
// deferred to `follow_up`, in which a thread takes one. Any that do not fit its queue are followed up at once.

#include "hensel_late.cuh"

FROM_RUST(int, "search/hensel/gpu/sieve.rs", THREADS, RESIDUES, LATE_CELLS);
FROM_RUST(int, "search/hensel/sieve.rs", MAX_LINES);
FROM_RUST(u32, "search/hensel/sieve.rs", WORDS, PADDING);
// Words that a lane takes at a time, 32 apart.
constexpr int RUN = 4;
static_assert(32 * RUN < PADDING, "a run must not wrap");

MIRRORED struct StripArgs {
    ChunkPos start, limit;
    u32 along_z, length, first_word, end_word;
    u32 bitmaps;  // Where they start.
};

// A strip, with what the anchor adds to the value of its line, and what each line adds at the first position.
struct Strip : StripArgs {
    u32 anchor_term, line_offsets[MAX_LINES];
};

MIRRORED struct LineArgs {
    u64 across;  // A bit for each of the line's cells.
    u32 start;   // Where its bitmap is, in `passing` and among a strip's bitmaps.
    u32 along, shift, inverse;
};

MIRRORED struct SieveArgs {
    const u32* passing;
    QueueArgs deferred;  // Null if there is a join.
    LineArgs lines[MAX_LINES];
    u32 line_count, passes_only_roots, is_joined;
};

// A place in a cycle of a line's bitmap.
struct BitPlace {
    u32 cycle, bit, word_mask;
};

// The AND of some bitmaps, in a lane's words.
struct Run {
    u32 words[RUN] = {~0u, ~0u, ~0u, ~0u};

    // The first is `word` words on from `place`. The padding lets the others follow without wrapping.
    METHOD void narrow(const u32* bitmaps, BitPlace place, u32 word) {
        const u32* at = bitmaps + (place.cycle + ((place.bit / 32 + word) & place.word_mask));
#pragma unroll
        for (int part = 0; part < RUN; part++) words[part] &= __funnelshift_r(__ldg(at + 32 * part), __ldg(at + 32 * part + 1), place.bit);
    }
};

DEVICE BitPlace locate(const LineArgs& line, u32 value) {
    u32 cycle_words = WORDS >> line.shift;
    u32 cycle = value & ((1u << line.shift) - 1);
    return {line.start + cycle * (cycle_words + PADDING), (value >> line.shift) * line.inverse, cycle_words - 1};
}

// A block makes one line (blockIdx.x) of one strip (blockIdx.y), unless the strip before it has the same bitmaps.
extern "C" __global__ void __launch_bounds__(THREADS) combine(SieveArgs sieve, const StripArgs* strips, u32* bitmaps) {
    StripArgs strip = strips[blockIdx.y];
    if (blockIdx.y > 0 && strips[blockIdx.y - 1].bitmaps == strip.bitmaps) return;
    const LineArgs& line = sieve.lines[blockIdx.x];
    u32 padded = (WORDS >> line.shift) + PADDING, runs = (padded - 1) / (32 * RUN) + 1;
    for (u32 task = warp(); task < runs << line.shift; task += THREADS / 32) {
        u32 cycle = task & (1 << line.shift) - 1, word = (task >> line.shift) * 32 * RUN + lane();
        Run run;
        for (u64 cells = line.across; cells; cells &= cells - 1) {
            int across = __ffsll(cells) - 1;
            u32 cell_term = strip.along_z ? x_term(strip.start.x + across) : z_term(strip.start.z + across);
            run.narrow(sieve.passing, locate(line, cycle + cell_term), word);
        }
        u32* own = bitmaps + (strip.bitmaps + line.start + cycle * padded + word);
#pragma unroll
        for (int part = 0; part < RUN; part++) {
            if (word + 32 * part < padded) own[32 * part] = run.words[part];
        }
    }
}

// If not, and no join finds them, it tries the late sums of the first odd cell. The whole warp must call it.
template <bool TOGETHER>
static __device__ __noinline__ bool is_root(HenselArgs job, RootArgs root, bool valid, bool is_joined, Queue<Report> reports) {
    u32 seed = root.low - term(under(job.cells[0], root.position)), odd = 0;
    while (valid && odd < job.slime_count && is_even(job.key, seed + term(under(job.cells[odd], root.position)))) odd++;
    u8 masks = valid && !is_joined && odd < job.slime_count ? __ldg(job.late_masks + low_of(job, root, odd)) : 0;
    try_late_sums<TOGETHER>(job, root, odd, masks, reports);
    return valid && odd == job.slime_count;
}

// blockIdx.y picks the strip. gridDim.x is a multiple of RESIDUES. So many lines after the anchor's
// are read for every word, which leaves few words for any others.
template <bool TOGETHER, int LEAD_LINES>
DEVICE void sieve_lines(const HenselArgs& job, const SieveArgs& sieve, const Strip& strip, uint2* slots, const u32* bitmaps,
                       const Queue<RootArgs>& roots, const Queue<Report>& reports) {
    bitmaps += strip.bitmaps;

    WarpQueue<uint2> passing = {slots, 0};
    auto take = [&](uint2 step_and_value, bool valid) {
        ChunkPos position = strip.start;
        (strip.along_z ? position.z : position.x) += step_and_value.x;
        RootArgs root = {position, (step_and_value.y + strip.anchor_term) & LOW_MASK,
                     (unsigned short)((u32)(strip.limit.x - position.x) / X_PERIOD + 1),
                     (unsigned short)((u32)(strip.limit.z - position.z) / Z_PERIOD + 1)};
        if (TOGETHER && sieve.deferred.items && valid) valid = !Queue<RootArgs>{sieve.deferred}.push(root);
        if (!sieve.passes_only_roots) valid = is_root<TOGETHER>(job, root, valid, sieve.is_joined, reports);
        if (valid) roots.push(root);
    };

    u32 length = strip.length;
    u32 warps = gridDim.x / RESIDUES * (blockDim.x / 32);
    u32 first_word = strip.first_word + blockIdx.x / RESIDUES * (blockDim.x / 32) + warp();
    for (u32 word = first_word, next = bitmaps[min(word, WORDS)]; word < strip.end_word; word += warps) {
        u32 values = next & 0x11111111u << blockIdx.x % RESIDUES;
        for (next = bitmaps[min(word + warps, WORDS)]; values; values &= values - 1) {
            u32 value = word * 32 + __ffs(values) - 1;
            BitPlace places[LEAD_LINES + 1];
#pragma unroll
            for (int line = 1; line <= LEAD_LINES; line++) places[line] = locate(sieve.lines[line], value + strip.line_offsets[line]);
            for (u32 first = 0; first * 32 < length; first += 32 * RUN) {
                Run run;
                u32* all = run.words;
                auto narrow = [&](BitPlace place) { run.narrow(bitmaps, place, first + lane()); };
                auto is_any_left = [&] { return __any_sync(ALL_LANES, all[0] | all[1] | all[2] | all[3]); };
#pragma unroll
                for (int line = 1; line <= LEAD_LINES; line++) narrow(places[line]);
                if (!is_any_left()) continue;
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
                    passing.push(is_inside, make_uint2(step, value), take);
                }
            }
        }
    }
    passing.finish(take);
}

template <bool TOGETHER>
DEVICE void sieve_strip(const HenselArgs& job, const SieveArgs& sieve, const StripArgs* strips, const u32* bitmaps,
                        const Queue<RootArgs>& roots, const Queue<Report>& reports) {
    __shared__ uint2 slots[THREADS / 32][64];
    __shared__ Strip strip;
    if (threadIdx.x < sieve.line_count) {
        StripArgs own = strips[blockIdx.y];
        ChunkPos anchor = under(job.cells[0], own.start);
        u32 along = sieve.lines[threadIdx.x].along;
        strip.line_offsets[threadIdx.x] = own.along_z ? z_term(own.start.z + along) - z_term(anchor.z) : x_term(own.start.x + along) - x_term(anchor.x);
        if (threadIdx.x == 0) (StripArgs&)strip = own, strip.anchor_term = own.along_z ? x_term(anchor.x) : z_term(anchor.z);
    }
    __syncthreads();
    if (sieve.line_count > 5) {
        sieve_lines<TOGETHER, 5>(job, sieve, strip, slots[warp()], bitmaps, roots, reports);
    } else if (sieve.line_count == 5) {
        sieve_lines<TOGETHER, 4>(job, sieve, strip, slots[warp()], bitmaps, roots, reports);
    } else if (sieve.line_count == 4) {
        sieve_lines<TOGETHER, 3>(job, sieve, strip, slots[warp()], bitmaps, roots, reports);
    } else {
        sieve_lines<TOGETHER, 0>(job, sieve, strip, slots[warp()], bitmaps, roots, reports);
    }
}

// A thread takes CELLS cells of a root, and blockIdx.y says which of those from `first` to `end`.
template <bool TOGETHER, u32 CELLS>
DEVICE void try_roots(const HenselArgs& job, const RootArgs* roots, u32 root_count, u32 first, u32 end, const Queue<Report>& reports) {
    u32 index = blockIdx.x * THREADS + threadIdx.x;
    RootArgs root = roots[min(index, root_count - 1)];
    u64 masks = 0;
    first += blockIdx.y * CELLS;
    for (u32 cell = 0; index < root_count && cell < min(CELLS, end - first); cell++) {
        masks |= (u64)__ldg(job.late_masks + low_of(job, root, first + cell)) << 4 * cell;
    }
    try_late_sums<TOGETHER>(job, root, first, masks, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    find_roots(HenselArgs job, SieveArgs sieve, const StripArgs* strips, const u32* bitmaps, Queue<RootArgs> roots, Queue<Report> reports) {
    sieve_strip<false>(job, sieve, strips, bitmaps, roots, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    find_roots_of_many(HenselArgs job, SieveArgs sieve, const StripArgs* strips, const u32* bitmaps, Queue<RootArgs> roots, Queue<Report> reports) {
    sieve_strip<true>(job, sieve, strips, bitmaps, roots, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS)
    follow_up(HenselArgs job, QueueArgs deferred, Queue<RootArgs> roots, Queue<Report> reports) {
    u32 index = blockIdx.x * THREADS + threadIdx.x, count = min(*deferred.length, deferred.capacity);
    if (index - lane() >= count) return;
    RootArgs root = ((const RootArgs*)deferred.items)[min(index, count - 1)];
    if (is_root<true>(job, root, index < count, false, reports)) roots.push(root);
}

extern "C" __global__ void __launch_bounds__(THREADS)
    late_sums(HenselArgs job, const RootArgs* roots, u32 root_count, u32 first, u32 end, Queue<Report> reports) {
    try_roots<false, LATE_CELLS>(job, roots, root_count, first, end, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS)
    late_sums_of_many(HenselArgs job, const RootArgs* roots, u32 root_count, u32 first, u32 end, Queue<Report> reports) {
    try_roots<true, 1>(job, roots, root_count, first, end, reports);
}
