// `hensel`'s lift for a root with all its copies. A block takes a root, and a lane all the steps of a run.
//
// The anchor's row of cells depends on a copy's column alone, and its column on the copy's row. A warp
// makes the masks of one such *arm* at a time. Where a column's meet a row's, the other cells are tried.

#include "hensel_lift.cuh"

constexpr int WARPS = THREADS / 32, MAX_COLUMNS = 58, MAX_ROWS = 29;
// The cells of an arm that are used, besides the anchor.
constexpr int ARM = 4;
// Other cells that every meeting is tried on. One in a dozen passes, and is queued again for the rest.
constexpr int LEAD = 4;

// Halves a mask, by joining the upper parts that differ in bit 2. With the game's key, they seldom differ in more.
DEVICE u32 halved(u64 mask) {
    u32 low = mask, high = mask >> 32;
    return ((low | low >> 4) & 0x0F0F0F0F) | ((high | high << 4) & 0xF0F0F0F0);
}

DEVICE u64 doubled(u32 mask) {
    return (u64)((mask >> 4 & 0x0F0F0F0F) * 0x11) << 32 | (mask & 0x0F0F0F0F) * 0x11;
}

DEVICE u64 rotated(u64 mask, u32 shift) {
    u32 first = shift & 32 ? mask >> 32 : mask, second = shift & 32 ? mask : mask >> 32;
    return (u64)__funnelshift_r(second, first, shift) << 32 | __funnelshift_r(first, second, shift);
}

// A run's steps are spread evenly over 16 *slots*, a bit each.
struct Arm {
    u32 quarters[4];  // The halved masks of four slots each, joined.
    u32 slots;        // Those with any mask.
};

// The upper parts that can leave the anchor and every cell of an arm near each other. The table
// gives a pair's mask by one cell's upper part, so each is rotated back to the anchor's.
template <class SpokeOf>
DEVICE Arm arm_of(const HenselArgs& job, const u64* near, Run run, u32 first, SpokeOf spoke) {
    u32 order[ARM];
#pragma unroll
    for (int cell = 0; cell < ARM; cell++) order[cell] = run.head(spoke(1 + cell).distance) * ARM + cell;
    auto sort = [](u32& one, u32& other) {
        u32 least = min(one, other);
        one = max(one, other), other = least;
    };
    sort(order[0], order[1]), sort(order[2], order[3]), sort(order[0], order[2]), sort(order[1], order[3]), sort(order[1], order[2]);

    // Before a cell crosses, and after.
    View views[2] = {{job, first, spoke(0).angle}, {job, run.last(first), spoke(0).angle}};
    Place places[ARM][2];
#pragma unroll
    for (int index = 0; index < 2 * ARM; index++) {
        Place place = views[index % 2].place(lofted(spoke(1 + order[index / 2] % ARM)));
        places[index / 2][index % 2] = {place.carry & 0xFFFF0000u, place.lean};
    }
    Arm arm = {};
    u32 start = 1;
#pragma unroll
    for (int stretch = 0; stretch <= ARM; stretch++) {
        u64 mask = look_up(near, places[0][0 < stretch]);
#pragma unroll
        for (int cell = 1; cell < ARM; cell++) {
            Place own = places[cell][cell < stretch];
            u64 pairs = look_up(near, {0u - own.carry, 0u - own.lean});
#pragma unroll
            for (int before = 0; before < cell; before++) {
                Place other = places[before][before < stretch];
                pairs &= look_up(near, {other.carry - own.carry, other.lean - own.lean});
            }
            mask &= rotated(pairs, own.carry >> 16);
        }
        u32 end = 1 << (stretch < ARM ? run.crossing(first, order[stretch % ARM] / ARM) << 4 - run.bits : 16);
        u32 half = halved(mask), slots = half ? end - start : 0;
#pragma unroll
        for (int quarter = 0; quarter < 4; quarter++) {
            if (slots & 15 << 4 * quarter) arm.quarters[quarter] |= half;
        }
        arm.slots |= slots, start = end;
    }
    return arm;
}

// The `#` cell `index`, or the anchor if there are not so many: it passes every filter.
DEVICE CellArgs slime_cell(const HenselArgs& job, u32 index) {
    return job.cells[index < job.slime_count ? index : 0];
}

// The spokes of a root's copies. A cell's distance is the sum of a part by column and one by row.
struct CopySpokes {
    u32 by_column[SPOKES][MAX_COLUMNS], by_row[SPOKES][MAX_ROWS], bases[SPOKES];

    // The whole block must call it.
    METHOD void prepare(const HenselArgs& job, RootArgs root) {
        __syncthreads();
        for (u32 task = threadIdx.x; task < SPOKES * (root.columns + root.rows); task += THREADS) {
            u32 index = task % SPOKES, copy = task / SPOKES;
            CellArgs cell = slime_cell(job, index), anchor = job.cells[0];
            u64 least = least_sum(job, root.position, root.low, cell);
            auto moved = [](u64 term(u32), u32 at, u32 by) { return high_of(term(at + by) - term(at)); };
            if (copy < root.columns) {
                auto east = [&](CellArgs own) { return moved(x_term, root.position.x + own.dx, copy * X_PERIOD); };
                by_column[index][copy] = high_of(least) + east(cell) - east(anchor);
            } else {
                auto south = [&](CellArgs own) { return moved(z_term, root.position.z + own.dz, (copy - root.columns) * Z_PERIOD); };
                by_row[index][copy - root.columns] = south(cell) - south(anchor);
            }
            if (copy == 0) bases[index] = base_of(job.key, least);
        }
    }

    METHOD Spoke of(u32 cell, u32 column, u32 row) const {
        u32 distance = by_column[cell][column] + by_row[cell][row];
        return {distance, distance * STEP + bases[cell]};
    }
};

// A halved mask, and where it holds.
struct __align__(8) Meeting {
    u32 mask;
    u32 slots : 16, lane : 5, row : 5, column : 6;
};

extern "C" __global__ void __launch_bounds__(THREADS, 4) lift_copies(HenselArgs job, LiftArgs work, Queue<Report> reports) {
    __shared__ u64 near[TABLE_LENGTH];
    __shared__ CopySpokes spokes;
    __shared__ uint4 row_quarters[MAX_ROWS][32];
    __shared__ unsigned short row_slots[MAX_ROWS][32];
    __shared__ Meeting queues[2][WARPS][64];
    load_table(near, work);
    Run run = {work.run};
    u32 used_slots = 0xFFFF / ((1 << (16 >> run.bits)) - 1), others = 1 + job.row_arm + job.column_arm;
    u64 count = 0;
    for (u32 index = blockIdx.x; index < work.root_count; index += gridDim.x) {
        RootArgs root = work.roots[index];
        spokes.prepare(job, root);
        for (u32 lanes = 0; lanes < run.count(); lanes += 32) {
            WarpQueue<Meeting> meetings = {queues[0][warp()], 0}, survivors = {queues[1][warp()], 0};
            auto lower = [&](Meeting own) { return run.first(lanes + own.lane) + (__ffs(own.slots) - 1 >> 4 - run.bits << run.start); };
            auto finish = [&](Meeting own, bool valid) {
                count += solve_mask(job, work, near, copy_of(root.position, own.column, own.row), root.low, lower(own),
                                    valid ? doubled(own.mask) : 0, others + LEAD,
                                    [&](u32 cell) { return spokes.of(cell, own.column, own.row); }, nullptr, reports);
            };
            // It tries the first slot, and leaves the others for later.
            auto narrow = [&](Meeting own, bool valid) {
                Meeting rest = own;
                rest.slots &= rest.slots - 1;
                meetings.add(valid && rest.slots, rest);
                View view(job, lower(own), spokes.bases[0]);
                u64 mask = ~0ULL;
#pragma unroll
                for (int cell = 0; cell < LEAD; cell++) mask &= look_up(near, view.place(lofted(spokes.of(others + cell, own.column, own.row))));
                own.mask &= halved(mask);
                survivors.push(valid && own.mask, own, finish);
            };

            u32 first = run.first(lanes + lane());
            __syncthreads();
            for (u32 row = warp(); row < root.rows; row += WARPS) {
                Arm arm = arm_of(job, near, run, first, [&](u32 cell) {
                    return spokes.of(cell && cell <= job.column_arm ? job.row_arm + cell : 0, 0, row);
                });
                row_quarters[row][lane()] = make_uint4(arm.quarters[0], arm.quarters[1], arm.quarters[2], arm.quarters[3]);
                row_slots[row][lane()] = arm.slots & used_slots;
            }
            __syncthreads();
            for (u32 column = warp(); column < root.columns; column += WARPS) {
                Arm arm = arm_of(job, near, run, first, [&](u32 cell) { return spokes.of(cell <= job.row_arm ? cell : 0, column, 0); });
                auto meeting = [&](u32 row) {
                    uint4 own = row_quarters[row][lane()];
                    u32 masks[4] = {own.x & arm.quarters[0], own.y & arm.quarters[1], own.z & arm.quarters[2], own.w & arm.quarters[3]};
                    u32 slots = 0;
#pragma unroll
                    for (int quarter = 0; quarter < 4; quarter++) slots |= masks[quarter] ? 15 << 4 * quarter : 0;
                    return Meeting{masks[0] | masks[1] | masks[2] | masks[3], slots & arm.slots & row_slots[row][lane()], lane(), row, column};
                };
                Bits met;
#pragma unroll
                for (int row = 0; row < MAX_ROWS; row++) {
                    if ((row == 4 || row == 8 || row == 16) && row >= root.rows) break;
                    met.set(row, (meeting(row).mask != 0) & ((arm.slots & row_slots[row][lane()]) != 0));
                }
                for (u32 rows = met.word() & (1 << root.rows) - 1; __any_sync(ALL_LANES, rows != 0); rows &= rows - 1) {
                    Meeting own = meeting(rows ? __ffs(rows) - 1 : 0);
                    meetings.push(rows && own.slots, own, narrow);
                }
            }
            meetings.finish(narrow);
            survivors.finish(finish);
        }
    }
    if (work.total) add_up(work.total, count);
}
