// `hensel`'s lift for a root with all its copies. A block takes a few roots in turn, and a lane all the steps of a run.
//
// The anchor's row of cells depends on a copy's column alone, and its column on the copy's row. A warp
// makes the masks of one such arm at a time. Where a column's meet a row's, the other cells are tried.
// Most runs of a column have no mask left, so the rest are packed together. They serve the next roots
// too, for as long as those have the same x and low bits.

#include "hensel_lift.cuh"

FROM_RUST(u32, "search/hensel/tables.rs", COPIES_LOWER_BITS as LOWER_BITS, PAIR_SECTOR_BITS, COPIES_GAP);
FROM_RUST(int, "search/hensel/solver.rs", GROUP);
constexpr int MAX_COLUMNS = 58, MAX_ROWS = 29;
// Each column of copies has a place in the arrays below, and after them each row.
constexpr int PLACES = MAX_COLUMNS + MAX_ROWS;
// The other cells come in fours. Every meeting is tried on the first four, and one in a dozen on more.
constexpr int FOURS = 4;
constexpr u32 OTHERS_LENGTH = 1 << (FOLDED_BITS - LOWER_BITS + SECTOR_BITS);
constexpr u32 SCALE = View<LOWER_BITS>::SCALE;
static_assert(GROUP == 4 && COPIES_GAP == 4, "the sort and the halving are written for these");

DEVICE u32 halved(u64 mask) {
    u32 low = mask, high = mask >> 32;
    return ((low | low >> 4) & 0x0F0F0F0F) | ((high | high << 4) & 0xF0F0F0F0);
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

// Some cells of an arm, scaled, in the order in which they cross.
struct __align__(16) Group {
    CellOffset cells[GROUP];
};

// The upper parts that can leave the anchor and every cell of a group near each other. The table
// gives a pair's mask by one cell's upper part, so it is rotated back to the anchor's.
DEVICE Arm masks_of(const HenselArgs& job, const u64* pairs, KeyRun run, u32 first, Group group) {
    // A place has a cell's carry in its low byte, and its turn above that.
    auto look_up = [&](u32 place) {
        u32 bytes = __funnelshift_l(place, place, PAIR_SECTOR_BITS + 3) & ((256 << PAIR_SECTOR_BITS) - 1) * 8;
        return __ldg((const u64*)((const char*)pairs + bytes));
    };
    View<LOWER_BITS> before(job, first), after(job, last_of(run, first));
    u32 places[GROUP], start = 1;
#pragma unroll
    for (int cell = 0; cell < GROUP; cell++) places[cell] = before.place(group.cells[cell], 0x3216);
    Arm arm = {};
#pragma unroll
    for (int stretch = 0; stretch <= GROUP; stretch++) {
        u64 mask = look_up(places[0]);
#pragma unroll
        for (int cell = 1; cell < GROUP; cell++) {
            u64 near = ~0ULL;
#pragma unroll
            for (int other = 0; other < cell; other++) near &= look_up(places[other] - places[cell]);
            mask &= look_up(places[cell]) & rotated(near, places[cell]);
        }
        CellOffset next = group.cells[stretch % GROUP];
        u32 end = 1 << (stretch < GROUP ? crossing(run, first, next.distance >> SCALE) << 4 - run.bits : 16);
        u32 half = halved(mask), slots = half ? end - start : 0;
#pragma unroll
        for (int quarter = 0; quarter < 4; quarter++) {
            // One conditional instruction, where the compiler would use two.
            asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p or.b32 %0, %0, %2; }" : "+r"(arm.quarters[quarter]) : "r"(slots & 15 << 4 * quarter), "r"(half));
        }
        arm.slots |= slots, start = end;
        places[stretch % GROUP] = after.place(next, 0x3216);
    }
    return arm;
}

// The offsets of a root's cells in all its copies.
struct Offsets {
    Group groups[2][PLACES];
    // Each is the sum of a column's word and a row's. A word has the angle's top half, above the distance.
    uint4 others[FOURS][PLACES];

    // The whole block must call it. The columns' offsets do not depend on z, so those that it has may stay.
    METHOD void prepare(const HenselArgs& job, KeyRun run, RootArgs root, bool has_columns) {
        constexpr u32 PARTS = FOURS + 2;
        for (u32 task = threadIdx.x; task < PARTS * (has_columns ? 32 : 96); task += THREADS) {
            bool is_row = task < PARTS * 32;
            u32 part = task / 32 % PARTS, copy = (task / 32 == part + 2 * PARTS ? 32 : 0) + lane();
            u32 arm = is_row ? job.column_arm : job.row_arm, place = is_row ? MAX_COLUMNS + copy : copy;
            if (copy >= (is_row ? root.rows : root.columns) || (part > FOURS && arm <= GROUP)) continue;
            ChunkPos position = is_row ? copy_of(root.position, 0, copy) : copy_of(root.position, copy, 0);
            auto offset = [&](ChunkPos at, u32 index) {
                return offset_of(job.key, root.low, least_sum(job, at, root.low, slime_cell(job, index)));
            };
            if (part < FOURS) {
#pragma unroll 1
                for (u32 own = 0; own < 4; own++) {
                    u32 index = 1 + job.row_arm + job.column_arm + 4 * part + own;
                    // A column adds to what its row has in the first column. That leaves the low bits as they are.
                    auto beside = [&](int x) { return x_term(x + slime_cell(job, index).dx) - x_term(x + job.cells[0].dx); };
                    u32 added = high_of(beside(position.x) - beside(root.position.x));
                    CellOffset cell = is_row ? offset(position, index) : CellOffset{added, added * STEP};
                    ((u32*)&others[part][place])[own] = cell.angle & 0xFFFF0000 | cell.distance % (1 << FOLDED_BITS);
                }
                continue;
            }
            CellOffset cells[GROUP];
#pragma unroll
            for (u32 own = 0; own < GROUP; own++) {
                u32 index = (part - FOURS) * GROUP + own;
                cells[own] = offset(position, index < arm ? 1 + is_row * job.row_arm + index : 0);
            }
            auto sort = [&](int one, int other) {
                CellOffset first = cells[one];
                if (head_of(run, first.distance) < head_of(run, cells[other].distance)) cells[one] = cells[other], cells[other] = first;
            };
            sort(0, 1), sort(2, 3), sort(0, 2), sort(1, 3), sort(1, 2);
#pragma unroll
            for (u32 own = 0; own < GROUP; own++) groups[part - FOURS][place].cells[own] = {cells[own].distance << SCALE, cells[own].angle};
        }
    }

    METHOD Arm arm(const HenselArgs& job, const u64* pairs, KeyRun run, u32 first, u32 place, u32 length) const {
        Arm all = {{~0u, ~0u, ~0u, ~0u}, 0xFFFFu / ((1 << (16 >> run.bits)) - 1)};
#pragma unroll 1
        for (u32 group = 0; group * GROUP < length; group++) {
            Arm own = masks_of(job, pairs, run, first, groups[group][place]);
#pragma unroll
            for (int quarter = 0; quarter < 4; quarter++) all.quarters[quarter] &= own.quarters[quarter];
            all.slots &= own.slots;
        }
        return all;
    }
};

// A warp's lanes' arms, in shared memory.
struct WarpArms {
    uint4 quarters[32];
    unsigned short slots[32];

    METHOD void set(u32 lane, const Arm& arm) {
        quarters[lane] = make_uint4(arm.quarters[0], arm.quarters[1], arm.quarters[2], arm.quarters[3]), slots[lane] = arm.slots;
    }

    METHOD Arm get(u32 lane) const {
        uint4 four = quarters[lane];
        return {{four.x, four.y, four.z, four.w}, slots[lane]};
    }
};

// The arms of a warp's columns, in the runs where they have any slot. A thread holds every 32nd. Above
// its slots, each has its column and the lane that made it, as a Meeting does.
struct Columns {
    Arm arms[(MAX_COLUMNS - 1) / WARPS + 1];
    u32 length;

    // The whole warp must call it. Arms change lanes through `spare` and `origins`.
    METHOD void add(const Arm& arm, u32 column, WarpArms& spare, unsigned short* origins) {
        u32 lanes = __ballot_sync(ALL_LANES, arm.slots), rank = __popc(lanes & (1u << lane()) - 1), taken = (lane() - length) % 32;
        if (arm.slots) spare.set(rank, arm), origins[rank] = column << 10 | lane();
        __syncwarp();
        if (taken < __popc(lanes)) {
            Arm own = spare.get(taken);
            own.slots |= origins[taken] << 16;
            arms[(length + taken) / 32] = own;
        }
        __syncwarp();
        length += __popc(lanes);
    }
};

// A halved mask, and where it holds.
struct __align__(8) Meeting {
    u32 mask;
    u32 slots : 16, lane : 5, row : 5, column : 6;
};

// Whether a root goes to the block of the one before it. Few do in a row, so that no block runs long.
DEVICE bool shares_columns(const LiftArgs& work, u32 index) {
    if (index % 16 == 0 || index >= work.root_count) return false;
    RootArgs own = work.roots[index], last = work.roots[index - 1];
    return own.position.x == last.position.x && own.low == last.low;
}

extern "C" __global__ void __launch_bounds__(THREADS, 3)
    lift_copies(HenselArgs job, LiftArgs work, const u64* pairs, const u32* all_others, Queue<Report> reports) {
    __shared__ u32 table[OTHERS_LENGTH];
    __shared__ Offsets offsets;
    __shared__ WarpArms rows[MAX_ROWS];
    __shared__ unsigned short all_listed[WARPS][128];
    __shared__ Meeting queues[WARPS][64];
    for (u32 entry = threadIdx.x; entry < OTHERS_LENGTH; entry += THREADS) table[entry] = all_others[entry];
    KeyRun run = work.run;
    u32 key = high_of(job.key) % (1 << LOWER_BITS);
    unsigned short* listed = all_listed[warp()];
    Columns columns;
    u64 count = 0;

    // Takes 32 runs, from `runs` on.
    auto lift = [&](RootArgs root, u32 runs, bool has_columns) {
        WarpQueue<Meeting> survivors = {queues[warp()], 0};
        auto lower_of = [&](Meeting own, u32 slot) { return first_of(run, runs + own.lane) + (slot >> 4 - run.bits << run.start); };
        // A cell crosses just once, so its mask at any of the meeting's slots is that at the first or at the last.
        auto narrowed = [&](Meeting own, u32 four) {
            auto start_at = [&](u32 slot) {
                u32 lower = lower_of(own, slot);
                return lower - ((lower & key) * KEY_STEP & 0xFFFF0000);
            };
            auto look_up = [&](u32 moved) {
                u32 turn = (moved & key) * KEY_STEP + moved;
                return *(const u32*)((const char*)table + (__funnelshift_l(turn, moved >> LOWER_BITS, SECTOR_BITS + 2) & (OTHERS_LENGTH - 1) * 4));
            };
            u32 first = start_at(__ffs(own.slots) - 1), last = start_at(31 - __clz(own.slots));
            auto either = [&](u32 cell) { return look_up(cell + first) | look_up(cell + last); };
            uint4 column = offsets.others[four][own.column], row = offsets.others[four][MAX_COLUMNS + own.row];
            return own.mask & either(column.x + row.x) & either(column.y + row.y) & either(column.z + row.z) & either(column.w + row.w);
        };
        auto narrow_from = [&](Meeting& own, u32 four) {
#pragma unroll 1
            for (; four < FOURS && own.mask; four++) own.mask = narrowed(own, four);
        };
        auto finish = [&](Meeting all, bool valid) {
            narrow_from(all, 1);
            for (u32 slots = valid && all.mask ? all.slots : 0; slots; slots &= slots - 1) {
                Meeting own = all;
                own.slots = slots & -slots;
                narrow_from(own, 0);
                Values values = {own.mask, lower_of(own, __ffs(slots) - 1), 1, LOWER_BITS};
                if (own.mask) count += solve_values(job, work, copy_of(root.position, own.column, own.row), root.low, values, reports);
            }
        };
        // A bit of `met` is a row that this lane's `arm` meets. They are listed, to be taken a lane each.
        auto gather = [&](const Arm& arm, u32 met) {
            u32 end = __popc(met);
#pragma unroll
            for (u32 gap = 1; gap < 32; gap *= 2) end += __shfl_up_sync(ALL_LANES, end, gap) * (lane() >= gap);
            u32 total = __shfl_sync(ALL_LANES, end, 31), at = end - __popc(met);
            for (u32 done = 0; done < total; done += 32) {
                if (done % 128 == 0) {
                    __syncwarp();
                    for (; met && at < done + 128; met &= met - 1) listed[at++ - done] = (__ffs(met) - 1) * 32 + lane();
                    __syncwarp();
                }
                bool valid = done + lane() < total;
                u32 place = valid ? listed[done % 128 + lane()] : 0, own = __shfl_sync(ALL_LANES, arm.slots, place), any = 0, slots = 0;
                Arm row = rows[place / 32].get(own >> 16 & 31);
#pragma unroll
                for (int quarter = 0; quarter < 4; quarter++) {
                    u32 both = row.quarters[quarter] & __shfl_sync(ALL_LANES, arm.quarters[quarter], place);
                    any |= both, slots |= both ? 15 << 4 * quarter : 0;
                }
                Meeting meeting = {any, slots & row.slots & own, own >> 16 & 31, place / 32, own >> 26};
                meeting.mask = narrowed(meeting, 0);
                survivors.push(valid && meeting.slots && meeting.mask, meeting, finish);
            }
        };

        u32 first = first_of(run, runs + lane());
        __syncthreads();
        offsets.prepare(job, run, root, has_columns);
        __syncthreads();
        if (!has_columns) columns.length = 0;
        // The last warps will have fewer rows, so they take more columns. Each borrows the place of its own first row.
        for (u32 column = WARPS - 1 - warp(); !has_columns && column < root.columns; column += WARPS) {
            columns.add(offsets.arm(job, pairs, run, first, column, job.row_arm), column, rows[warp()], listed);
        }
        for (u32 row = warp(); row < root.rows; row += WARPS) rows[row].set(lane(), offsets.arm(job, pairs, run, first, MAX_COLUMNS + row, job.column_arm));
        __syncthreads();
        for (u32 done = 0; done < columns.length; done += 32) {
            Arm arm = columns.arms[done / 32];
            if (done + lane() >= columns.length) arm.slots = 0;
            Bits met;
#pragma unroll
            for (int row = 0; row < MAX_ROWS; row++) {
                if ((row == 4 || row == 8 || row == 16) && row >= root.rows) break;
                Arm own = rows[row].get(arm.slots >> 16 & 31);
                u32 any = 0;
#pragma unroll
                for (int quarter = 0; quarter < 4; quarter++) any |= own.quarters[quarter] & arm.quarters[quarter];
                met.set(row, (any != 0) & ((arm.slots & own.slots) != 0));
            }
            gather(arm, met.word() & (1 << root.rows) - 1);
        }
        survivors.finish(finish);
    };

    for (u32 first = blockIdx.x; first < work.root_count; first += gridDim.x) {
        if (shares_columns(work, first)) continue;
        for (u32 runs = 0; runs < 1 << LOWER_BITS >> run.bits; runs += 32) {
            for (u32 index = first; index == first || shares_columns(work, index); index++) lift(work.roots[index], runs, index > first);
        }
    }
    if (work.total) add_up(work.total, count);
}
