// Ways for threads to hand on what they find.
#pragma once

#include "slime.cuh"

constexpr u32 ALL_LANES = 0xFFFFFFFFu;

DEVICE u32 lane() {
    return threadIdx.x % 32;
}

DEVICE u32 warp() {
    return threadIdx.x / 32;
}

// A list in device memory. Its length counts what did not fit too, so the host sees an overflow
// and runs the work again with more room or in smaller pieces.
MIRRORED struct QueueArgs {
    void* items;
    u64 capacity;
    u64* length;
};

template <class T>
struct Queue : QueueArgs {
    // Whether it fitted.
    __device__ bool push(T item) const {
        u64 slot = atomicAdd(length, 1ULL);
        if (slot < capacity) ((T*)items)[slot] = item;
        return slot < capacity;
    }
};

// A hit. Each kernel says what `detail` holds.
MIRRORED struct Report {
    ChunkPos position;
    u64 detail;
};

// Adds every lane's count to `total`. The whole warp must call it.
DEVICE void add_up(u64* total, u64 count) {
    for (int gap = 16; gap > 0; gap /= 2) count += __shfl_down_sync(ALL_LANES, count, gap);
    if (lane() == 0 && count != 0) atomicAdd(total, count);
}

// Gathers the rare items that a warp's lanes come across, so that it can work on 32 at once.
// `slots` is room for 64 in shared memory. The whole warp must call each method.
template <class T>
struct WarpQueue {
    T* slots;
    u32 length;

    // Takes `item` from each lane for which `has` is true. `work(item, valid)` is run by all lanes.
    template <class Work>
    METHOD void push(bool has, T item, Work work) {
        for (add(has, item); length >= 32;) take(32, work);
    }

    // The same without the work, which may call it once to put items back.
    METHOD void add(bool has, T item) {
        u32 lanes = __ballot_sync(ALL_LANES, has);
        if (has) slots[length + __popc(lanes & ((1u << lane()) - 1))] = item;
        length += __popc(lanes);
    }

    template <class Work>
    METHOD void finish(Work work) {
        while (length > 0) take(length, work);
    }

    template <class Work>
    METHOD void take(u32 count, Work work) {
        bool valid = lane() < count;
        length -= count;
        __syncwarp();
        T item = slots[valid ? length + lane() : length];
        __syncwarp();
        work(item, valid);
    }
};
