/* Frames messages as packets: sequential stores fill a header and a route, then a region copies
   the payload. */
#include "kernel.h"

#include <stdint.h>

enum { FIELDS = 4, MAGIC = 0x4c53 };

static void frame(int packets, int hops, int words, const uint32_t *address,
                  const uint32_t *payload, uint32_t *wire) {
#pragma omp target teams distribute
  for (int p = 0; p < packets; p++) {
    uint32_t *packet = wire + (long)p * (FIELDS + hops + words), key = address[p];
    packet[0] = MAGIC;
    packet[1] = p;
    packet[2] = hops;
    packet[3] = words;
    for (int hop = 0; hop < hops; hop++)
      packet[FIELDS + hop] = key >> hop;
#pragma omp parallel for
    for (int i = 0; i < words; i++)
      packet[FIELDS + hops + i] = payload[(long)p * words + i] ^ key;
  }
}

KERNEL(.small = 256, .large = 1 << 17) {
  int packets = (int)size, hops = (int)at_run_time(20), words = (int)at_run_time(360);
  long length = FIELDS + hops + words;
  uint32_t *address = INPUT(uint32_t, packets), *payload = INPUT(uint32_t, size *words);
  uint32_t *wire = OUTPUT(uint32_t, size *length);
  for (int p = 0; p < packets; p++)
    address[p] = (uint32_t)random_below(1 << 30);
  for (long i = 0; i < size * words; i++)
    payload[i] = (uint32_t)random_below(1 << 30);
  while (measuring(size * (length + words + 1) * sizeof(uint32_t)))
    if (twin())
      LAUNCH("packets", blocks_for(packets, 4), 128, &packets, &hops, &words, on_device(address),
             on_device(payload), on_device(wire));
    else
      frame(packets, hops, words, address, payload, wire);
  for (int p = 0; p < packets; p++) {
    *wire++ = MAGIC;
    *wire++ = p;
    *wire++ = hops;
    *wire++ = words;
    for (int hop = 0; hop < hops; hop++)
      *wire++ = address[p] >> hop;
    for (int i = 0; i < words; i++)
      *wire++ = *payload++ ^ address[p];
  }
}
