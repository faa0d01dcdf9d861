/* The twin of packets.c: a warp a packet, whose lanes also share the route. */
#include "twin.h"

constexpr int FIELDS = 4, MAGIC = 0x4c53;

TWIN packets(int packets, int hops, int words, const unsigned *__restrict__ address,
             const unsigned *__restrict__ payload, unsigned *__restrict__ wire) {
  int p = grid_warp();
  if (p >= packets)
    return;
  unsigned *packet = wire + (long)p * (FIELDS + hops + words), key = address[p];
  if (lane() == 0) {
    packet[0] = MAGIC;
    packet[1] = p;
    packet[2] = hops;
    packet[3] = words;
  }
  for (int hop = lane(); hop < hops; hop += WARP)
    packet[FIELDS + hop] = key >> hop;
  const unsigned *from = payload + (long)p * words;
  unsigned *to = packet + FIELDS + hops;
  for (int i = lane(); i < words; i += WARP)
    to[i] = from[i] ^ key;
}
