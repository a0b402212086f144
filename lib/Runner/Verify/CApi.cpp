// The verifier's part of libhsaco_compiler.so.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Compiler/CApi/Call.h"

#include "hsaco/Runner/Verifier.h"
#include "hsaco/Target/Error.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace llvm;
using namespace hsaco;

using Extent = std::pair<uint64_t, uint64_t>;

static std::string bytesOf(int64_t word) {
  return {reinterpret_cast<const char *>(&word), sizeof(word)};
}

/// The fields of a descriptor. Adds the memory that it spans to `extents`.
static std::vector<std::string> describeMemRef(const hsaco_argument &given,
                                               mlir::MemRefType type,
                                               std::vector<Extent> &extents) {
  ArrayRef sizes(given.sizes, given.rank);
  SmallVector<int64_t> strides(given.rank);
  int64_t dense = 1, least = 0, greatest = 0;
  for (int dim = given.rank; dim--; dense *= sizes[dim]) {
    strides[dim] = given.strides ? given.strides[dim] : dense;
    (strides[dim] < 0 ? least : greatest) += (sizes[dim] - 1) * strides[dim];
  }
  auto first = reinterpret_cast<uint64_t>(given.data);
  if (!is_contained(sizes, 0))
    extents.emplace_back(first + least * given.bytes,
                         first + (greatest + 1) * given.bytes);
  int64_t offset = type ? type.getStridesAndOffset().second : 0;
  offset = mlir::ShapedType::isDynamic(offset) ? 0 : offset;
  std::vector<std::string> fields(2, bytesOf(first - offset * given.bytes));
  fields.push_back(bytesOf(offset));
  append_range(fields, map_range(sizes, bytesOf));
  append_range(fields, map_range(strides, bytesOf));
  return fields;
}

/// Views of one array become one buffer.
static std::vector<std::pair<void *, uint64_t>>
joinOverlapping(std::vector<Extent> extents) {
  sort(extents);
  std::vector<std::pair<void *, uint64_t>> buffers;
  for (auto next = extents.begin(); next != extents.end();) {
    auto [begin, end] = *next;
    for (; next != extents.end() && next->first < end; ++next)
      end = std::max(end, next->second);
    buffers.emplace_back(reinterpret_cast<void *>(begin), end - begin);
  }
  return buffers;
}

static Expected<std::string> verify(Call &call,
                                    const hsaco_verified_launch &given) {
  if (call.kind)
    return makeError(
        "only a kernel that is compiled from MLIR can be verified");
  mlir::OwningOpRef<mlir::ModuleOp> program = call.parse();
  if (!program)
    return createStringError("");
  VerifyOptions options;
  if (Error error = meaningOf(*program, call.options).moveInto(options.meaning))
    return error;
  options.flags = " --verify --chip=" + call.options.chips.front();
  options.reproducerFolder = call.options.dumpDir;

  ArrayRef<mlir::Type> types;
  program->walk([&](mlir::gpu::GPUFuncOp function) {
    if (function.isKernel() && function.getName() == given.kernel)
      types = function.getArgumentTypes();
  });
  std::vector<std::vector<std::string>> values;
  std::vector<Extent> extents;
  for (auto [argument, type] :
       zip(ArrayRef(given.arguments, given.argumentCount), types))
    values.push_back(
        argument.rank == HSACO_VALUE
            ? std::vector{std::string(static_cast<const char *>(argument.data),
                                      argument.bytes)}
            : describeMemRef(argument, dyn_cast<mlir::MemRefType>(type),
                             extents));

  // The caller knows why its own functions failed.
  auto check = [](int status) {
    return status ? createStringError("") : Error::success();
  };
  auto copy = [&](void *to, const void *from, uint64_t size) {
    return check(given.copy(given.data, to, from, size));
  };
  auto [gridX, gridY, gridZ] = given.grid;
  auto [blockX, blockY, blockZ] = given.block;
  KernelLaunch launch{copy,
                      given.kernel,
                      {{gridX, gridY, gridZ},
                       {blockX, blockY, blockZ},
                       given.sharedMemoryBytes},
                      {values.begin(), values.end()},
                      joinOverlapping(std::move(extents)),
                      given.hasRunBefore != 0};
  Verifier verifier(*program, std::move(options));
  if (Error error = verifier.observe(
          launch, [&] { return check(given.run(given.data)); }))
    return error;
  return verifier.summary();
}

hsaco_result *hsaco_verify(hsaco_compiler *compiler, const hsaco_source *source,
                           const hsaco_verified_launch *launch) {
  return Call::run(compiler, source, [&](Call &call) -> Expected<std::string> {
    if (!launch || !launch->kernel || !launch->copy || !launch->run)
      return makeError("hsaco_verify was given a null pointer");
    return verify(call, *launch);
  });
}
