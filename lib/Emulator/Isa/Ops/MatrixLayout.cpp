// Where the matrix instructions keep each element.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ops/MatrixLayout.h"

namespace hsaco::emulator {

static MatrixPlace place(unsigned lane, unsigned element) {
  return {uint8_t(lane), uint8_t(element)};
}

/// On gfx12, wave64 moves the second half of each lane's `count` elements 32
/// lanes up, unless they all fit one register.
static MatrixPlace spread(unsigned lanes, unsigned lane, unsigned element,
                          unsigned count, unsigned bits) {
  unsigned kept = lanes == 64 && count * bits > 32 ? count / 2 : count;
  return place(lane + 32 * (element / kept), element % kept);
}

MatrixPlace MatrixLayout::factor(unsigned bits, unsigned block, unsigned index,
                                 unsigned k) const {
  if (family == Family::WmmaGfx11)
    return place(index, k);
  if (family == Family::Mfma) {
    unsigned perLane = size * depth * blocks / lanes;
    // Eight registers are two runs of k, each laid out as four would be.
    unsigned run = perLane * bits == 256 ? perLane / 2 : perLane,
             groups = depth / perLane;
    return place((k / run % groups * blocks + block) * size + index,
                 k / (run * groups) * run + k % run);
  }
  // Runs of k alternate between the two groups of 16 lanes.
  unsigned run = bits == 16 ? depth / 4 : depth / 2;
  return spread(lanes, k / run % 2 * 16 + index, k / (2 * run) * run + k % run,
                depth / 2, bits);
}

MatrixPlace MatrixLayout::sum(unsigned bits, unsigned block, unsigned row,
                              unsigned column) const {
  if (family == Family::WmmaGfx11) {
    unsigned index = row * size + column;
    return place(index % lanes, index / lanes * (32 / bits));
  }
  if (family == Family::WmmaGfx12)
    return spread(lanes, row / 8 * 16 + column, row % 8, 8, bits);
  // A lane holds a few rows of a column. Such strips fill the lanes in order.
  unsigned height = bits == 64 ? 1 : 4;
  unsigned strip =
      bits == 64 ? row * blocks + block : (block * size + row) / height;
  unsigned index = strip * size + column;
  return place(index % lanes, index / lanes * height + row % height);
}

unsigned broadcastBlock(unsigned block, unsigned log2GroupSize,
                        unsigned chosen) {
  return (block >> log2GroupSize << log2GroupSize) + chosen;
}

unsigned permutedLane(unsigned lane, unsigned pattern) {
  switch (pattern) {
  case 0:
    return lane;
  case 1:
  case 2:
    return lane % 32 + 32 * (pattern - 1);
  case 3:
    return (lane + 16) % 64;
  default:
    return lane % 16 + 16 * (pattern - 4);
  }
}

} // namespace hsaco::emulator
