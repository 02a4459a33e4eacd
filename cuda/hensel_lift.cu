// The second half of `hensel`: from roots to seeds. src/questions/hensel/lift.rs has the method.
//
// A mask is 64 bits, which leaves 512 lower parts, and the table fits in shared memory.
//   lift         A warp takes a root, and each lane 16 lower parts.
//   lift_shared  A block takes a root with all its copies, and each thread one lower part.
//   scan         A warp takes a root, and tries each seed above it in a narrow slice.
// Seeds that fit by first draws go to the queue in `detail`, or only to `total` when counting.

#include "hensel.cuh"

constexpr int THREADS = 256;
constexpr u32 UPPER_BITS = 6, LOWER_BITS = 9, FOLDED_BITS = 15, SECTOR_BITS = 5, NOTCH_BITS = 19;
constexpr u32 LOWERS = 1 << LOWER_BITS;
constexpr u32 TABLE_LENGTH = 1 << (UPPER_BITS + SECTOR_BITS);
constexpr u32 LEAN = 0u - 2 * STEP;
constexpr u32 SLACK = STEP << 17;
constexpr u32 TOPS_PER_NOTCH = 249;
static_assert(TOPS_PER_NOTCH * SLACK == 1u << NOTCH_BITS, "249 steps of the top bits make a notch");
// Cells that `lift` keeps in registers and applies to every lower part.
constexpr int LEAD = 12;
// Cells that the filters know of. `solve` knows all.
constexpr int SPOKES = 32;
constexpr int MAX_ARM = 5, MAX_COLUMNS = 58, MAX_ROWS = 29;

MIRRORED struct LiftArgs {
    const RootArgs* roots;
    const u64* near;
    u64* total;  // Null unless counting.
    u32 root_count;
};

struct __align__(8) Spoke {
    u32 distance, angle;
};

DEVICE Spoke spoke_of(u64 key, u64 least) {
    return {high_of(least), high_of(least) * STEP + base_of(key, least)};
}

DEVICE u32 lean(Spoke spoke, u32 value, u32 key_bits) {
    return ((value + spoke.distance) & key_bits) * LEAN + spoke.angle;
}

// A cell's place in the table, for one lower part: its carry in byte 2, and its lean.
struct Place {
    u32 carry, lean;
};

// Lower parts and distances are *lofted* to put the carry in a byte of its own. LEAN loses its
// lowest bits to make up for that, an error that the table allows for.
DEVICE u32 lofted(u32 value) {
    return value << (16 - LOWER_BITS);
}

DEVICE Spoke lofted(Spoke spoke) {
    return {lofted(spoke.distance), spoke.angle};
}

// All three are lofted.
DEVICE Place place_of(Spoke spoke, u32 lower, u32 lower_key) {
    u32 moved = lower + spoke.distance;
    return {moved, (moved & lower_key) * (LEAN >> (16 - LOWER_BITS)) + spoke.angle};
}

DEVICE u64 look_up(const u64* near, Place place) {
    return *(const u64*)((const char*)near + (__byte_perm(place.lean, place.carry, 0x63) & (TABLE_LENGTH - 1) * 8));
}

// The upper parts that can leave a cell near the anchor, whose lean is `anchor`.
DEVICE u64 near_anchor(const u64* near, Spoke spoke, u32 lower, u32 lower_key, u32 anchor) {
    return look_up(near, place_of({spoke.distance, spoke.angle - anchor}, lower, lower_key));
}

DEVICE void load_table(u64* near, const LiftArgs& work) {
    for (u32 entry = threadIdx.x; entry < TABLE_LENGTH; entry += blockDim.x) near[entry] = work.near[entry];
    __syncthreads();
}

// Unfolds a value and reports its seeds. Every arc is as long as the anchor's, so each cell cuts
// one end off the anchor's turns: a `#` keeps the side where its arc lies, an even `.` the other.
static __device__ __noinline__ u32 solve(
    HenselArgs job, bool counting, ChunkPos position, u32 low, u32 folded, Queue<Report> reports) {
    u32 key = high_of(job.key), base = base_of(job.key, low);
    int from[4] = {}, to[4] = {ARC, ARC, ARC, ARC};
    for (u32 index = 1; index < job.cell_count; index++) {
        CellArgs cell = job.cells[index];
        u64 least = least_sum(job, position, low, cell);
        if (!is_even(job.key, least)) continue;
        Spoke spoke = spoke_of(job.key, least);
        bool open = false;
#pragma unroll
        for (u32 top = 0; top < 4; top++) {
            u32 lifted = top << FOLDED_BITS | folded;
            int start = -max(-(int)ARC, min((int)ARC, (int)(lean(spoke, lifted, key) - lean({0, base}, lifted, key))));
            if (cell.slime) {
                from[top] = max(from[top], start);
                to[top] = min(to[top], start + (int)ARC);
            } else if (start > 0) {
                to[top] = min(to[top], start);
            } else {
                from[top] = max(from[top], start + (int)ARC);
            }
            open |= from[top] < to[top];
        }
        if (!open) return 0;
    }
    u32 count = 0;
#pragma unroll
    for (u32 top = 0; top < 4; top++) {
        u32 lifted = top << FOLDED_BITS | folded, turn = turn_of(job.key, lifted, base);
        int past_notch = turn % (1 << NOTCH_BITS) + 1;
        int first = ((from[top] - past_notch) >> NOTCH_BITS) + 1, end = ((to[top] - past_notch) >> NOTCH_BITS) + 1;
        count += max(end - first, 0);
        u64 least = ((u64)lifted << LOW_BITS | low) - term(under(job.cells[0], position));
#pragma unroll 1
        for (int notch = first; !counting && notch < end; notch++) {
            u64 seed = (least + ((u64)((notch - (turn >> NOTCH_BITS)) * TOPS_PER_NOTCH) << 35)) & STATE_MASK;
            if (in_slice(job, seed)) reports.push({position, seed});
        }
    }
    return count;
}

// Narrows a mask by the cells from `first` on, and solves each value that is left if its leans fit
// in one widened arc. `spoke(0)` is the anchor.
template <class SpokeOf>
DEVICE u32 solve_mask(const HenselArgs& job, const LiftArgs& work, const u64* near, ChunkPos position, u32 low, u32 lower,
                      u64 mask, u32 first, SpokeOf spoke, const Queue<Report>& reports) {
    u32 folded_key = high_of(job.key) % (1 << FOLDED_BITS), lower_key = lofted(folded_key % LOWERS), count = 0;
    u32 anchor_lean = place_of(spoke(0), lofted(lower), lower_key).lean;
    for (u32 cell = first; mask && cell < min(job.slime_count, SPOKES); cell++) {
        mask &= near_anchor(near, lofted(spoke(cell)), lofted(lower), lower_key, anchor_lean);
    }
    for (; mask; mask &= mask - 1) {
        u32 folded = (__ffsll(mask) - 1) << LOWER_BITS | lower;
        u32 anchor = lean(spoke(0), folded, folded_key);
        int least = 0, most = 0;
        for (u32 cell = 1; cell < min(job.slime_count, SPOKES) && (u32)most - least <= ARC + SLACK; cell++) {
            int offset = lean(spoke(cell), folded, folded_key) - anchor;
            least = min(least, offset);
            most = max(most, offset);
        }
        if ((u32)most - least <= ARC + SLACK) count += solve(job, work.total, position, low, folded, reports);
    }
    return count;
}

// The `#` cell `index`, or the anchor if there are not so many: it passes every filter.
DEVICE CellArgs slime_cell(const HenselArgs& job, u32 index) {
    return job.cells[index < job.slime_count ? index : 0];
}

extern "C" __global__ void __launch_bounds__(THREADS, 3) lift(HenselArgs job, LiftArgs work, Queue<Report> reports) {
    constexpr u32 LANE_LOWERS = LOWERS / 32;
    __shared__ u64 near[TABLE_LENGTH];
    __shared__ Spoke all_spokes[THREADS / 32][SPOKES];
    load_table(near, work);
    Spoke* spokes = all_spokes[warp()];
    u32 lower_key = lofted(high_of(job.key) % LOWERS);
    u64 count = 0;
    for (u32 index = blockIdx.x * (THREADS / 32) + warp(); index < work.root_count; index += gridDim.x * (THREADS / 32)) {
        RootArgs root = work.roots[index];
        for (int column = 0; column < root.columns; column++) {
            for (int row = 0; row < root.rows; row++) {
                ChunkPos position = copy_of(root.position, column, row);
                __syncwarp();
                spokes[lane()] = spoke_of(job.key, least_sum(job, position, root.low, slime_cell(job, lane())));
                __syncwarp();
                Spoke lead[1 + LEAD];
#pragma unroll
                for (int cell = 0; cell <= LEAD; cell++) lead[cell] = lofted(spokes[cell]);
                u64 masks[LANE_LOWERS];
                u32 left = 0;
                // Lanes differ in the top five bits of the lower part, so they share most entries.
#pragma unroll 1
                for (u32 own = 0; own < LANE_LOWERS; own++) {
                    u32 lower = lofted(lane() * LANE_LOWERS + own);
                    u32 anchor = place_of({0, lead[0].angle}, lower, lower_key).lean;
                    u64 mask = ~0ULL;
#pragma unroll
                    for (int cell = 1; cell <= LEAD; cell++) mask &= near_anchor(near, lead[cell], lower, lower_key, anchor);
                    if (mask) {
                        masks[own] = mask;
                        left |= 1u << own;
                    }
                }
                for (; left; left &= left - 1) {
                    u32 own = __ffs(left) - 1;
                    count += solve_mask(job, work, near, position, root.low, lane() * LANE_LOWERS + own, masks[own], 1 + LEAD,
                                        [&](u32 cell) { return spokes[cell]; }, reports);
                }
            }
        }
    }
    if (work.total) add_up(work.total, count);
}

// The upper parts that can leave the anchor and every cell of an arm near each other. The table
// gives a pair's mask by the first cell's upper part, so each is rotated back to the anchor's.
template <class SpokeOf>
DEVICE u64 arm_mask(const u64* near, SpokeOf spoke, u32 arm, u32 lower, u32 lower_key) {
    Place places[1 + MAX_ARM];
    u32 low_half = ~0u, high_half = ~0u;
    places[0] = {0, place_of({0, spoke(0).angle}, lower, lower_key).lean};
#pragma unroll
    for (int cell = 1; cell <= MAX_ARM; cell++) {
        if (cell > arm) break;
        Place own = place_of(lofted(spoke(cell)), lower, lower_key);
        places[cell] = own = {own.carry & 0xFFFF0000u, own.lean};
        u64 pairs = ~0ULL;
#pragma unroll
        for (int other = 0; other < cell; other++) {
            pairs &= look_up(near, {places[other].carry - own.carry, places[other].lean - own.lean});
        }
        u32 shift = own.carry >> 16;
        u32 first = shift & 32 ? pairs >> 32 : pairs, second = shift & 32 ? pairs : pairs >> 32;
        low_half &= __funnelshift_r(first, second, shift);
        high_half &= __funnelshift_r(second, first, shift);
    }
    return (u64)high_half << 32 | low_half;
}

struct __align__(16) Survivor {
    u64 mask;
    u32 lower;
    unsigned short column, row;
};

// The spokes of a root's copies. A cell's distance is the sum of a part by column and one by row.
struct CopySpokes {
    u32 by_column[SPOKES][MAX_COLUMNS], by_row[SPOKES][MAX_ROWS], bases[SPOKES];

    // The whole block must call it.
    METHOD void prepare(const HenselArgs& job, RootArgs root) {
        __syncthreads();
        for (u32 task = threadIdx.x; task < SPOKES * (root.columns + root.rows); task += LOWERS) {
            u32 index = task % SPOKES, copy = task / SPOKES;
            auto least = [&](int column, int row) {
                return least_sum(job, copy_of(root.position, column, row), root.low, slime_cell(job, index));
            };
            if (copy < root.columns) {
                by_column[index][copy] = high_of(least(copy, 0));
            } else {
                by_row[index][copy - root.columns] = high_of(least(0, copy - root.columns)) - high_of(least(0, 0));
            }
            if (copy == 0) bases[index] = base_of(job.key, least(0, 0));
        }
        __syncthreads();
    }

    METHOD Spoke of(u32 cell, u32 distance) const {
        return {distance, distance * STEP + bases[cell]};
    }
};

extern "C" __global__ void __launch_bounds__(LOWERS, 1) lift_shared(HenselArgs job, LiftArgs work, Queue<Report> reports) {
    __shared__ u64 near[TABLE_LENGTH];
    __shared__ CopySpokes spokes;
    __shared__ Survivor slots[LOWERS / 32][64];
    load_table(near, work);
    u32 lower = lane() * (LOWERS / 32) + warp(), lower_key = lofted(high_of(job.key) % LOWERS);
    u64 count = 0;
    for (u32 index = blockIdx.x; index < work.root_count; index += gridDim.x) {
        RootArgs root = work.roots[index];
        spokes.prepare(job, root);
        auto spoke = [&](u32 cell, u32 column, u32 row) {
            return spokes.of(cell, spokes.by_column[cell][column] + spokes.by_row[cell][row]);
        };
        auto follow_up = [&](Survivor survivor, bool valid) {
            count += solve_mask(job, work, near, copy_of(root.position, survivor.column, survivor.row), root.low, survivor.lower,
                                valid ? survivor.mask : 0, 1 + job.row_arm + job.column_arm,
                                [&](u32 cell) { return spoke(cell, survivor.column, survivor.row); }, reports);
        };

        // The masks of the anchor's column, in registers and, to be indexed by a variable, in memory.
        u64 row_masks[MAX_ROWS];
        volatile u64 indexed[MAX_ROWS];
#pragma unroll 1
        for (int row = 0; row < root.rows; row++) {
            auto arm = [&](u32 cell) { return spoke(cell ? job.row_arm + cell : 0, 0, row); };
            indexed[row] = arm_mask(near, arm, job.column_arm, lofted(lower), lower_key);
        }
#pragma unroll
        for (int row = 0; row < MAX_ROWS; row++) row_masks[row] = row < root.rows ? indexed[row] : 0;

        WarpQueue<Survivor> survivors = {slots[warp()], 0};
        for (unsigned short column = 0; column < root.columns; column++) {
            auto arm = [&](u32 cell) { return spokes.of(cell, spokes.by_column[cell][column]); };
            u64 mask = arm_mask(near, arm, job.row_arm, lofted(lower), lower_key);
            Bits meeting;
#pragma unroll
            for (int row = 0; row < MAX_ROWS; row++) {
                if ((row == 4 || row == 8 || row == 16) && row >= root.rows) break;
                u64 both = mask & row_masks[row];
                meeting.set(row, ((u32)both | (u32)(both >> 32)) != 0);
            }
            for (u32 rows = meeting.word(); __any_sync(ALL_LANES, rows != 0); rows &= rows - 1) {
                unsigned short row = rows ? __ffs(rows) - 1 : 0;
                survivors.push(rows != 0, {mask & indexed[row], lower, column, row}, follow_up);
            }
        }
        survivors.finish(follow_up);
    }
    if (work.total) add_up(work.total, count);
}

extern "C" __global__ void __launch_bounds__(THREADS) scan(HenselArgs job, LiftArgs work, Queue<Report> reports) {
    for (u32 index = blockIdx.x * (THREADS / 32) + warp(); index < work.root_count; index += gridDim.x * (THREADS / 32)) {
        RootArgs root = work.roots[index];
        u64 low = (root.low - term(under(job.cells[0], root.position))) & LOW_MASK;
        for (u64 step = lane() << LOW_BITS; step < job.seed_count; step += 32 << LOW_BITS) {
            u64 seed = job.first_seed + step + low;
            u32 fitting = 0;
            for (; fitting < job.cell_count; fitting++) {
                CellArgs cell = job.cells[fitting];
                if (divides_by_ten(first_draw(job.key, seed + term(under(cell, root.position)))) != cell.slime) break;
            }
            if (fitting == job.cell_count) reports.push({root.position, seed});
        }
    }
}
