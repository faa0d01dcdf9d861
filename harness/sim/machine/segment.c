#include "harness/sim/machine/machine.h"

/* A freed segment's address stays invalid until this many more have been freed. */
enum { QUARANTINE = 1 << 16, PINNED_ALIGNMENT = 256 };

Segment global_segments[MAX_SEGMENTS];

static unsigned segments_used = 1;
static GQueue freed;
static GSList *pinned;
static uint64_t totals[ORIGIN_FREED];

static Segment *unused_segment(void) {
  if (freed.length > QUARANTINE || segments_used == MAX_SEGMENTS)
    return g_queue_pop_head(&freed);
  return &global_segments[segments_used++];
}

Segment *segment_new(uint64_t size, Origin origin) {
  uint8_t *bytes = size >> (GLOBAL_SHIFT - 1) ? NULL : g_try_malloc0(MAX(size, 1));
  Segment *segment = bytes ? unused_segment() : NULL;
  if (!segment) {
    g_free(bytes);
    return NULL;
  }
  if (origin != ORIGIN_VARIABLE)
    memset(bytes, GARBAGE, size);
  Address address = space_start(SPACE_GLOBAL) | (Address)(segment - global_segments)
                                                    << GLOBAL_SHIFT;
  *segment = (Segment){.address = address, .size = size, .bytes = bytes, .origin = origin};
  totals[origin] += size;
  return segment;
}

Segment *segment_new_pinned(uint64_t size) {
  void *bytes;
  if (posix_memalign(&bytes, PINNED_ALIGNMENT, size))
    return NULL;
  Segment *segment = g_new(Segment, 1);
  *segment =
      (Segment){.address = (Address)bytes, .size = size, .bytes = bytes, .origin = ORIGIN_DRIVER};
  totals[ORIGIN_DRIVER] += size;
  pinned = g_slist_prepend(pinned, segment);
  return segment;
}

void segment_free(Segment *segment) {
  totals[segment->origin] -= segment->size;
  free(segment->bytes);
  if (space_of(segment->address) == SPACE_HOST) {
    pinned = g_slist_remove(pinned, segment);
    g_free(segment);
    return;
  }
  *segment = (Segment){.address = segment->address, .origin = ORIGIN_FREED};
  g_queue_push_tail(&freed, segment);
}

Segment *segment_find(Address address, uint64_t size) {
  if (segment_holds(global_segment(address), address, size))
    return global_segment(address);
  for (GSList *link = pinned; link; link = link->next)
    if (segment_holds(link->data, address, size))
      return link->data;
  return NULL;
}

uint64_t segment_total(Origin origin) { return totals[origin]; }

void segment_reserve(Segment *segment, uint32_t size) {
  if (size <= segment->capacity)
    return;
  uint32_t capacity = MAX(size, 2 * segment->capacity);
  segment->bytes = g_realloc(segment->bytes, capacity);
  memset(segment->bytes + segment->capacity, GARBAGE, capacity - segment->capacity);
  if (settings.check)
    segment->doubts = g_renew(Word, segment->doubts, capacity);
  segment->capacity = capacity;
}
