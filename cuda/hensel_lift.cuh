// What `hensel`'s lifts share. src/search/hensel/lift.rs and tables.rs have the method.
//
// Seeds whose `#` cells are slime by first draws go to the queue, or only to `total` when counting.
#pragma once

#include "hensel.cuh"

FROM_RUST(int, "search/hensel/gpu/lift.rs", THREADS);
FROM_RUST(u32, "search/hensel/lift.rs", FOLDED_BITS, LIFTED_BITS, NOTCH_BITS, KEPT_ARC, KEY_STEP, SLACK, TOPS_PER_NOTCH, LEAD);
FROM_RUST(u32, "search/hensel/tables.rs", SECTOR_BITS);
constexpr int WARPS = THREADS / 32;

MIRRORED struct KeyRun {
    u32 start, bits;
};

// The lower part at step 0 of one of the runs.
DEVICE u32 first_of(KeyRun run, u32 index) {
    return index + (index >> run.start << run.start) * ((1 << run.bits) - 1);
}

DEVICE u32 last_of(KeyRun run, u32 first) {
    return first + ((1 << run.bits) - 1 << run.start);
}

// Cells with more of this cross sooner.
DEVICE u32 head_of(KeyRun run, u32 distance) {
    return distance & (1 << run.start + run.bits) - 1;
}

// The first step from `first` at which a cell has crossed, or the number of steps.
DEVICE u32 crossing(KeyRun run, u32 first, u32 distance) {
    return (1 << run.bits) - ((first & (1 << run.start) - 1) + head_of(run, distance) >> run.start);
}

MIRRORED struct LiftArgs {
    const RootArgs* roots;
    u64* total;  // Null unless counting.
    u32 root_count;
    KeyRun run;
    u32 gap;  // Between the upper parts that share a bit of a halved mask.
};

struct __align__(8) CellOffset {
    u32 distance, angle;
};

// Of the cell with this least sum, above the root `low`.
DEVICE CellOffset offset_of(u64 key, u32 low, u64 least) {
    return {high_of(least), high_of(least) * STEP + base_of(key, least) - base_of(key, low)};
}

DEVICE u32 relative_turn(CellOffset cell, u32 value, u32 key_bits) {
    return (((value + cell.distance) & key_bits) - (value & key_bits)) * KEY_STEP + cell.angle;
}

// The anchor's turn at one lower part, from which cells are seen. Lower parts and distances are
// *scaled* to put the carry in byte 2. KEY_STEP loses its lowest bits to make up for that.
template <u32 LOWER_BITS>
struct View {
    static constexpr u32 SCALE = 16 - LOWER_BITS;
    u32 lower, key, anchor;

    METHOD View(const HenselArgs& job, u32 own)
        : lower(own << SCALE), key(high_of(job.key) % (1 << LOWER_BITS) << SCALE), anchor((lower & key) * (KEY_STEP >> SCALE)) {}

    // Bytes of a scaled cell's turn (0 to 3) and of its carry (6), as `selector` picks them.
    METHOD u32 place(CellOffset cell, u32 selector) const {
        u32 moved = lower + cell.distance;
        return __byte_perm((moved & key) * (KEY_STEP >> SCALE) + (cell.angle - anchor), moved, selector);
    }
};

// The first cells of a position, worked out once for all its values.
struct KnownCells {
    CellOffset offsets[LEAD + 1];
    u32 even;  // A bit for each.
};

// Unfolds a value and reports its seeds. Every arc is as long as the anchor's, so each cell cuts
// one end off the anchor's turns: a `#` keeps the side where its arc lies, an even `.` the other.
DEVICE u32 solve(const HenselArgs& job, bool counting, ChunkPos position, u32 low, u32 folded, const KnownCells& known,
                 const Queue<Report>& reports) {
    constexpr int LENGTH = KEPT_ARC;
    u32 key = high_of(job.key), count = 0;
    int from[4] = {}, to[4] = {LENGTH, LENGTH, LENGTH, LENGTH};
    // Whether any turn is left.
    auto cut = [&](u32 index, CellOffset cell) {
        bool open = false;
#pragma unroll
        for (u32 top = 0; top < 4; top++) {
            int start = -max(-LENGTH, min(LENGTH, (int)relative_turn(cell, top << FOLDED_BITS | folded, key)));
            if (index < job.slime_count) {
                from[top] = max(from[top], start);
                to[top] = min(to[top], start + LENGTH);
            } else if (start > 0) {
                to[top] = min(to[top], start);
            } else {
                from[top] = max(from[top], start + LENGTH);
            }
            open |= from[top] < to[top];
        }
        return open;
    };
    for (u32 left = known.even; left; left &= left - 1) {
        if (!cut(__ffs(left) - 1, known.offsets[__ffs(left) - 1])) return 0;
    }
    for (u32 index = LEAD + 1; index < job.cell_count; index++) {
        u64 least = least_sum(job, position, low, job.cells[index]);
        if (is_even(job.key, least) && !cut(index, offset_of(job.key, low, least))) return 0;
    }
#pragma unroll
    for (u32 top = 0; top < 4; top++) {
        u32 lifted = top << FOLDED_BITS | folded, turn = turn_of(job.key, lifted, base_of(job.key, low));
        int past_notch = turn % (1 << NOTCH_BITS) + 1;
        int first = ((from[top] - past_notch) >> NOTCH_BITS) + 1, end = ((to[top] - past_notch) >> NOTCH_BITS) + 1;
        count += max(end - first, 0);
        if (counting || first >= end) continue;
        u64 least = ((u64)lifted << LOW_BITS | low) - term(under(job.cells[0], position));
        auto seed = [&](int notch) {
            return (least + ((u64)((notch - (turn >> NOTCH_BITS)) * TOPS_PER_NOTCH) << LOW_BITS + LIFTED_BITS)) & STATE_MASK;
        };
        if (job.seed_count > STATE_MASK) {
            reports.push(seeds_report(position, seed(first), end - first));
            continue;
        }
#pragma unroll 1
        for (int notch = first; notch < end; notch++) {
            if (in_slice(job, seed(notch))) reports.push(seeds_report(position, seed(notch), 1));
        }
    }
    return count;
}

// The turns of the anchor and some other cells, at one of the two values that a bit of a halved mask stands for.
struct Bunch {
    u32 folded, key;
    int least = 0, most = 0;

    METHOD Bunch(const HenselArgs& job, u32 gap, u32 bit, bool is_second, u32 lower, u32 lower_bits)
        : folded((bit & gap ? 1 << FOLDED_BITS - 1 : 0) | (is_second ? bit | gap : bit & ~gap) << lower_bits | lower),
          key(high_of(job.key) % (1 << FOLDED_BITS)) {}

    METHOD void add(CellOffset cell) {
        int own = relative_turn(cell, folded, key);
        least = min(least, own), most = max(most, own);
    }

    // In one widened arc.
    METHOD bool fits() const {
        return (u32)most - least <= ARC + SLACK;
    }
};

// The values of a halved mask, at some steps of one stretch, from `lower` on.
struct Values {
    u64 mask;
    u32 lower, steps, lower_bits;
};

// Solves each of the values whose first cells fit in one widened arc.
static __device__ __noinline__ u32 solve_values(HenselArgs job, LiftArgs work, ChunkPos position, u32 low, Values values,
                                                Queue<Report> reports) {
    KnownCells known;
    known.even = 0;
    for (u32 index = 1; index < min(job.cell_count, LEAD + 1); index++) {
        u64 least = least_sum(job, position, low, job.cells[index]);
        known.offsets[index] = offset_of(job.key, low, least);
        known.even |= is_even(job.key, least) << index;
    }
    u32 count = 0;
    // One flat loop keeps the lanes together.
    for (u32 step = 0, is_second = 0; values.mask;) {
        Bunch bunch(job, work.gap, __ffsll(values.mask) - 1, is_second, values.lower + (step << work.run.start), values.lower_bits);
        // Within a stretch the lead cells' relative turns do not change, so step 0 decides for all.
        for (u32 cell = 1; step == 0 && cell < min(job.slime_count, LEAD + 1) && bunch.fits(); cell++) bunch.add(known.offsets[cell]);
        if (bunch.fits()) count += solve(job, work.total, position, low, bunch.folded, known, reports);
        if (bunch.fits() && ++step < values.steps) continue;
        if (is_second) values.mask &= values.mask - 1;
        step = 0, is_second ^= 1;
    }
    return count;
}
