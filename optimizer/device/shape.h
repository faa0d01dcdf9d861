/* What the optimizer, the device code and the host's launcher agree on. */
#pragma once

/* Most device functions take a `shape`: what is known, where they are called, about the kernel. It
   is a constant, so inlining leaves only the code for that case. Zero is always right: the
   function then asks LLVM's runtime. */
enum {
  SHAPE_SPMD = 1 << 0,
  SHAPE_GENERIC = 1 << 1,
  SHAPE_CONVERTED = 1 << 2,  /* SPMD, and the sequential part is replicated from generic code */
  SHAPE_OUTERMOST = 1 << 3,  /* the caller is in a parallel region that is not nested */
  SHAPE_WHOLE_TEAM = 1 << 4, /* and that region has all the threads of the team */
  SHAPE_WAVE64 = 1 << 5,
  SHAPE_PACKS = 1 << 6,     /* a launch may put several teams in a block */
  SHAPE_IS_PACKED = 1 << 7, /* and this one does */
  SHAPE_LOG_SHIFT = 8,      /* from this bit: 1 + log2 of a packed team's size, if it is fixed */
};

/* A kernel that packs teams does so when its block has exactly this size. Unless the shape fixes
   it, a team then has 2^(blocks % PACKED_WIDTHS) threads. No argument has to be added that way. */
enum { PACKED_BLOCK = 192, PACKED_WIDTHS = 8 };

enum {
  MAX_WARPS = 32,
  /* A reduction of up to this many 32-bit words has a slot of shared memory for every warp. A
     larger one has one slot, and the warps take turns. */
  SMALL_REDUCTION_WORDS = 16,
};

typedef enum { DISPATCH_CYCLIC, DISPATCH_DYNAMIC, DISPATCH_ORDERED, DISPATCH_AS_SET } DispatchKind;
enum { DISPATCH_STATE_BYTES = 48 };

enum {
  REDUCE_FOR_EVERYONE = 1 << 0, /* every thread gets the total, not only the first */
  REDUCE_IS_SYMMETRIC = 1 << 1, /* combining a with b gives the same bits as b with a */
  REDUCE_EXCHANGE_IS_FREE =
      1 << 2,                    /* no thread can still be reading an earlier reduction's slots */
  REDUCE_ORDERS_MEMORY = 1 << 3, /* it also has to serve as the team's barrier */
};
