// Required grid sizes as msgpack. docs/code-objects.md describes the format.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "hsaco/CodeObject/Grids.h"
#include "MsgPackCursor.h"
#include "hsaco/Target/Error.h"

#include "llvm/BinaryFormat/MsgPackWriter.h"

using namespace llvm;
using namespace hsaco;

static constexpr int64_t formatVersion = 1;

std::string hsaco::encodeGrids(ArrayRef<RequiredGrid> grids) {
  std::string bytes;
  raw_string_ostream out(bytes);
  msgpack::Writer writer(out);
  writer.write(formatVersion);
  writer.writeMapSize(grids.size());
  for (const RequiredGrid &grid : grids) {
    writer.write(grid.kernel);
    writer.writeArraySize(grid.blocks.size());
    for (uint64_t size : grid.blocks)
      writer.write(size);
  }
  return bytes;
}

Expected<std::vector<RequiredGrid>> hsaco::decodeGrids(StringRef section) {
  std::vector<RequiredGrid> grids;
  MsgPackCursor cursor(section);
  auto readKernel = [&](StringRef name) {
    SmallVector<uint32_t, 3> sizes;
    cursor.readArray([&] { sizes.push_back(cursor.readUInt32()); });
    if (sizes.size() == 3)
      grids.push_back({name, {sizes[0], sizes[1], sizes[2]}});
    else
      cursor.fail("a grid has 3 sizes, not " + Twine(sizes.size()));
  };
  if (Error error = cursor.readSection(gridSection, formatVersion, readKernel))
    return error;
  return grids;
}
