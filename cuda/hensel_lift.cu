// `hensel`'s lift for one position at a time.
//   lift         Half a warp takes a root's copy, which blockIdx.y picks, and a lane all the steps of a run.
//                The few masks that are left are gathered, and each lane then solves one.
//   lift_common  The same for so few cells that masks keep many bits. It gathers the bits that fit, one by one.
//   scan         A warp tries each seed above a root in a narrow slice.

#include "hensel_lift.cuh"

FROM_RUST(u32, "search/hensel/tables.rs", SINGLE_LOWER_BITS as LOWER_BITS);
constexpr u32 TABLE_LENGTH = 1 << (FOLDED_BITS - LOWER_BITS + SECTOR_BITS);
constexpr u32 SCALE = View<LOWER_BITS>::SCALE;
static_assert(LEAD == 15, "half a warp holds the anchor and the lead cells");

// A stretch whose mask is not empty.
struct __align__(16) Survivor {
    u64 mask;
    u32 root;
    unsigned short lower, steps;
};

// Puts half a warp's cells in the order in which they cross, scaled. The anchor comes last.
DEVICE void sort_lead(KeyRun run, CellOffset own, u32* keys, CellOffset* lead) {
    u32 key = head_of(run, own.distance) * 16 + lane() % 16, rank = 0;
    keys[lane() % 16] = key;
    __syncwarp();
#pragma unroll
    for (int four = 0; four < 4; four++) {
        uint4 others = ((const uint4*)keys)[four];
        rank += (key - others.x >> 31) + (key - others.y >> 31) + (key - others.z >> 31) + (key - others.w >> 31);
    }
    lead[rank] = {own.distance << SCALE, own.angle};
    __syncwarp();
}

// Whether the lead cells fit at either value of a mask's lowest bit.
DEVICE bool either_fits(const HenselArgs& job, u32 gap, const CellOffset* lead, Survivor own) {
    u32 bit = __ffsll(own.mask) - 1;
    Bunch bunches[2] = {{job, gap, bit, false, own.lower, LOWER_BITS}, {job, gap, bit, true, own.lower, LOWER_BITS}};
#pragma unroll 1
    for (u32 cell = 0; cell + 1 < min(job.slime_count, LEAD + 1); cell++) {
        for (Bunch& bunch : bunches) bunch.add({lead[cell].distance >> SCALE, lead[cell].angle});
    }
    return bunches[0].fits() || bunches[1].fits();
}

template <bool IS_COMMON>
DEVICE void lift_roots(const HenselArgs& job, const LiftArgs& work, const u64* all_masks, u32 columns, const Queue<Report>& reports) {
    __shared__ u64 table[TABLE_LENGTH];
    __shared__ __align__(16) u32 all_keys[THREADS / 16][16];
    __shared__ __align__(16) CellOffset all_leads[THREADS / 16][18];
    __shared__ Survivor slots[WARPS][64];
    for (u32 entry = threadIdx.x; entry < TABLE_LENGTH; entry += THREADS) table[entry] = all_masks[entry];
    __syncthreads();
    CellOffset* lead = all_leads[threadIdx.x / 16];
    CellArgs cell = slime_cell(job, lane() % 16);
    u32 column = blockIdx.y % columns, row = blockIdx.y / columns;
    u64 count = 0;

    WarpQueue<Survivor> survivors = {slots[warp()], 0};
    auto finish = [&](Survivor own, bool valid) {
        if (!valid) return;
        RootArgs root = work.roots[own.root];
        count += solve_values(job, work, copy_of(root.position, column, row), root.low, {own.mask, own.lower, own.steps, LOWER_BITS}, reports);
    };
    auto look_up = [&](const View<LOWER_BITS>& view, int own) {
        return *(const u64*)((const char*)table + (view.place(lead[own], 0x63) & (TABLE_LENGTH - 1) * 8));
    };
    auto lift_run = [&](u32 root, bool valid, u32 first) {
        View<LOWER_BITS> before(job, first), after(job, last_of(work.run, first));
        // By stretch, which is the number of cells that have crossed.
        u64 masks[LEAD + 1], crossed = ~0ULL, any = 0;
        masks[LEAD] = ~0ULL;
#pragma unroll
        for (int own = LEAD - 1; own >= 0; own--) masks[own] = masks[own + 1] & look_up(before, own);
#pragma unroll
        for (int own = 0; own <= LEAD; own++) {
            any |= masks[own] &= crossed;
            if (own < LEAD) crossed &= look_up(after, own);
        }
        if (!__any_sync(ALL_LANES, any && valid)) return;
        volatile u64 indexed[LEAD + 1];
        u32 left = 0;
#pragma unroll
        for (int own = 0; own <= LEAD; own++) {
            if (masks[own]) indexed[own] = masks[own], left |= 1 << own;
        }
        auto next_stretch = [&]() -> Survivor {
            auto crosses = [&](u32 own) { return crossing(work.run, first, lead[own].distance >> SCALE); };
            u32 own = left ? __ffs(left) - 1 : 0, start = own ? crosses(own - 1) : 0, steps = left ? crosses(own) - start : 0;
            left &= left - 1;
            return {steps ? indexed[own] : 0, root, (unsigned short)(first + (start << work.run.start)), (unsigned short)steps};
        };
        left = valid ? left : 0;
        while (!IS_COMMON && __any_sync(ALL_LANES, left)) {
            Survivor stretch = next_stretch();
            survivors.push(stretch.steps, stretch, finish);
        }
        Survivor stretch = {};
        for (u32 step = 0; IS_COMMON && __any_sync(ALL_LANES, left || stretch.mask);) {
            if (!stretch.mask) stretch = next_stretch();
            Survivor own = {stretch.mask & -stretch.mask, root, (unsigned short)(stretch.lower + (step << work.run.start)), 1};
            bool fits = own.mask && (step > 0 || either_fits(job, work.gap, lead, own));
            if (!fits || ++step == stretch.steps) step = 0, stretch.mask ^= own.mask;
            survivors.push(fits, own, finish);
        }
    };

    u32 index = blockIdx.x * (THREADS / 16) + threadIdx.x / 16, stride = gridDim.x * (THREADS / 16);
    RootArgs next = work.roots[min(index, work.root_count - 1)];
    for (; (index & ~1) < work.root_count; index += stride) {
        RootArgs root = next;
        next = work.roots[min(index + stride, work.root_count - 1)];
        bool valid = index < work.root_count && column < root.columns && row < root.rows;
        if (!__any_sync(ALL_LANES, valid)) continue;
        u64 own = term(under(cell, copy_of(root.position, column, row)));
        own = root.low + own - __shfl_sync(ALL_LANES, own, 0, 16);
        sort_lead(work.run, offset_of(job.key, root.low, own), all_keys[threadIdx.x / 16], lead);
#pragma unroll 1
        for (u32 run = lane() % 16; run < 1 << LOWER_BITS >> work.run.bits; run += 16) lift_run(index, valid, first_of(work.run, run));
    }
    survivors.finish(finish);
    if (work.total) add_up(work.total, count);
}

extern "C" __global__ void __launch_bounds__(THREADS, 3)
    lift(HenselArgs job, LiftArgs work, const u64* all_masks, u32 columns, Queue<Report> reports) {
    lift_roots<false>(job, work, all_masks, columns, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS, 3)
    lift_common(HenselArgs job, LiftArgs work, const u64* all_masks, u32 columns, Queue<Report> reports) {
    lift_roots<true>(job, work, all_masks, columns, reports);
}

extern "C" __global__ void __launch_bounds__(THREADS) scan(HenselArgs job, LiftArgs work, Queue<Report> reports) {
    for (u32 index = blockIdx.x * WARPS + warp(); index < work.root_count; index += gridDim.x * WARPS) {
        RootArgs root = work.roots[index];
        u64 low = (root.low - term(under(job.cells[0], root.position))) & LOW_MASK;
        for (u64 step = lane() << LOW_BITS; step < job.seed_count; step += 32 << LOW_BITS) {
            u64 seed = job.first_seed + step + low;
            u32 fitting = 0;
            for (; fitting < job.cell_count; fitting++) {
                CellArgs cell = job.cells[fitting];
                u32 draw = first_draw(job.key, seed + term(under(cell, root.position)));
                if ((divides_by_ten(draw) && draw < FIRST_REJECTED) != cell.slime) break;
            }
            if (fitting == job.cell_count) reports.push(seeds_report(root.position, seed, 1));
        }
    }
}
