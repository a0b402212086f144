// The state in which the hardware starts a wave, from the kernel descriptor.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Exec/WaveStart.h"
#include "Decode/CodeCache.h"
#include "Decode/OperationTable.h"
#include "Memory/Addressing.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::amdhsa;
using namespace hsaco;
using namespace hsaco::emulator;

static bool readDevice(RegionCache &regions, uint64_t address, void *to,
                       size_t size) {
  const MemoryRegion *region = regions.find(address);
  if (!region || size > region->size - (address - region->address))
    return false;
  std::memcpy(to, region->bytes + (address - region->address), size);
  return true;
}

template <unsigned Lanes>
static HSACO_INLINE void setRegistersOf(Wave &wave, const uint32_t *sgprs,
                                        const uint32_t *ids,
                                        unsigned dimensions, bool isPacked) {
  // The registers from `discard` on need no first value.
  static_assert(sgpr::discard % chunkLanes == 0);
  for (unsigned i = 0; i < sgpr::discard / chunkLanes; ++i)
    chunks(wave.sgprs)[i] = chunks(sgprs)[i];
  HSACO_ONE_COPY
  for (unsigned i = 1, count = wave.vgprCount; i < count; ++i)
    fillRow<Lanes>(wave.vgprs[i], poisonWord);
  HSACO_ONE_COPY
  for (unsigned i = 0, count = wave.agprCount; i < count; ++i)
    fillRow<Lanes>(wave.vgprs[vgpr::firstAgpr + i], poisonWord);
  uint32_t mask = maskTrailingOnes<uint32_t>(isPacked ? 10 * dimensions : 10);
  for (unsigned i = 0; i < (isPacked ? 1 : dimensions); ++i)
    for (unsigned chunk = 0; chunk < Lanes / chunkLanes; ++chunk)
      chunks(wave.vgprs[i])[chunk] = chunks(ids)[chunk] >> 10 * i & mask;
}

void WaveStart::setUserSgprs(const Dispatch &dispatch) {
  std::fill_n(sgprs.begin(), sgpr::scc, poisonWord);
  auto setPair = [&](unsigned index, uint64_t value) {
    std::memcpy(&sgprs[index], &value, sizeof(value));
  };
  setPair(sgpr::sharedBase, Make_64(sharedApertureHigh, 0));
  setPair(sgpr::sharedLimit, Make_64(sharedApertureHigh, ~0u));
  setPair(sgpr::privateBase, Make_64(privateApertureHigh, 0));
  setPair(sgpr::privateLimit, Make_64(privateApertureHigh, ~0u));

  userSgprs = 0;
  auto give = [&](unsigned enable, uint64_t value, unsigned words = 2) {
    if (!(descriptor.kernel_code_properties & enable))
      return;
    std::memcpy(&sgprs[userSgprs], &value, 4 * words);
    userSgprs += words;
  };
  // A swizzled buffer without a limit, to whose index each lane adds its
  // number.
  constexpr uint64_t swizzle = uint64_t(1) << 63, addLane = uint64_t(1) << 55;
  give(KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER,
       scratchBufferBase | swizzle);
  give(KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER,
       UINT32_MAX | addLane);
  give(KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, dispatch.packetAddress);
  give(KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, dispatch.queueAddress);
  give(KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR,
       dispatch.kernargAddress);
  give(KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID, dispatch.dispatchId);
  give(KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT, scratchBufferBase);
  give(KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE,
       alignTo(dispatch.privateBytes, 4), 1);
}

std::string WaveStart::prepare(const Dispatch &dispatch,
                               const ChipTraits &newTraits,
                               RegionCache &regions) {
  traits = &newTraits;
  const Chip *chip = traits->chip;
  if (dispatch.kernelObject % 64 ||
      !readDevice(regions, dispatch.kernelObject, &descriptor,
                  sizeof(descriptor)))
    return formatv("there is no kernel descriptor at {0:x}",
                   dispatch.kernelObject);
  uint32_t rsrc1 = descriptor.compute_pgm_rsrc1,
           rsrc2 = descriptor.compute_pgm_rsrc2;
  lanes = descriptor.kernel_code_properties &
                  KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32
              ? 32
              : 64;
  if (!chip->supportsWaveSize(lanes))
    return formatv(
        "the kernel descriptor asks for wave32, which {0} does not have",
        chip->name);

  if (dispatch.ldsBytes > chip->maxLdsBytes() ||
      dispatch.privateBytes > chip->maxPrivateBytes(lanes))
    return formatv(
        "{0} bytes of LDS and {1} of private memory are more than {2} has",
        dispatch.ldsBytes, dispatch.privateBytes, chip->name);
  entry = dispatch.kernelObject + descriptor.kernel_code_entry_byte_offset;
  scratchBytes = rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT
                     ? alignTo(dispatch.privateBytes, 4)
                     : 0;
  mode = rsrc1 >> COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32_SHIFT & 0xff;
  if (rsrc1 & COMPUTE_PGM_RSRC1_GFX9_PLUS_FP16_OVFL)
    mode |= Mode::halfOverflowBit;
  if (traits->hasIeeeMode)
    mode |=
        (rsrc1 & COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP
             ? Mode::dx10ClampBit
             : 0) |
        (rsrc1 & COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE ? Mode::ieeeBit
                                                               : 0);

  unsigned granule = lanes == 32 ? 8 : traits->wave64VgprGranule;
  unsigned registers =
      (AMDHSA_BITS_GET(rsrc1,
                       COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) +
       1) *
      granule;
  unsigned firstAgpr = (AMDHSA_BITS_GET(descriptor.compute_pgm_rsrc3,
                                        COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET) +
                        1) *
                       4;
  bool isUnified = traits->agprs == ChipTraits::Agprs::Unified;
  vgprCount = std::min(registers, isUnified ? firstAgpr : 256);
  agprCount = isUnified ? std::min(registers - vgprCount, 256u)
              : traits->agprs == ChipTraits::Agprs::Separate ? vgprCount
                                                             : 0;
  HostIsa host = dispatch.program->impl().table.host;
  setRegisters = lanes == 32 ? HostVariants<setRegistersOf<32>>::pick(host)
                             : HostVariants<setRegistersOf<64>>::pick(host);

  setUserSgprs(dispatch);
  unsigned declared =
      AMDHSA_BITS_GET(rsrc2, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  unsigned preloaded =
      AMDHSA_BITS_GET(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH);
  if (userSgprs + preloaded > declared)
    return formatv(
        "the kernel descriptor enables {0} user SGPRs but declares {1}",
        userSgprs + preloaded, declared);
  uint64_t from = dispatch.kernargAddress +
                  4 * AMDHSA_BITS_GET(descriptor.kernarg_preload,
                                      KERNARG_PRELOAD_SPEC_OFFSET);
  if (preloaded) {
    if (!readDevice(regions, from, &sgprs[userSgprs], 4 * preloaded))
      return formatv(
          "the preloaded kernel arguments at {0:x} are not in an allocation",
          from);
    // The first bytes load the same registers on firmware that cannot.
    entry += 256;
  }
  userSgprs = declared;
  return {};
}

void WaveStart::setSystemSgprs(Wave &wave, std::array<uint32_t, 3> groupId,
                               unsigned waves) const {
  uint32_t rsrc2 = descriptor.compute_pgm_rsrc2;
  uint32_t *next = &wave.sgprs[userSgprs];
  if (traits->hasWorkgroupIdsInTtmps) {
    bool hasZ = rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z;
    wave.sgprs[sgpr::ttmp + 9] = groupId[0];
    wave.sgprs[sgpr::ttmp + 7] =
        hasZ ? (groupId[1] & 0xffff) | groupId[2] << 16 : groupId[1];
    wave.sgprs[sgpr::ttmp + 8] = wave.id << 25;
  } else {
    for (unsigned i = 0; i < 3; ++i)
      if (rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X << i)
        *next++ = groupId[i];
  }
  if (rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO)
    *next++ = uint32_t(wave.id == 0) << 31 |
              (traits->hasWaveIdInWorkgroupInfo ? wave.id << 20 : 0) | waves;
  // Each wave has its private memory to itself, so its offset there is 0.
  if (traits->hasScratchWaveOffset &&
      (rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT))
    *next = 0;
}

void WaveStart::listWorkItems(std::array<uint32_t, 3> size) {
  listedSize = size;
  workItems.fill(poisonWord);
  uint32_t *next = workItems.data();
  for (uint32_t z = 0; z < size[2]; ++z)
    for (uint32_t y = 0; y < size[1]; ++y)
      for (uint32_t x = 0; x < size[0]; ++x)
        *next++ = x | y << 10 | z << 20;
}

void WaveStart::initialize(Wave &wave, std::array<uint32_t, 3> groupId,
                           std::array<uint32_t, 3> size) {
  if (size != listedSize)
    listWorkItems(size);
  unsigned threads = size[0] * size[1] * size[2], first = wave.id * lanes;
  wave.lanes = lanes;
  wave.halves = lanes / 32;
  wave.absentLanes = lanes == 32 ? ~0u : 0;
  wave.vgprCount = vgprCount;
  wave.agprCount = agprCount;
  wave.exceptionFlags = 0;
  wave.setMode(mode);
  unsigned dimensions =
      AMDHSA_BITS_GET(descriptor.compute_pgm_rsrc2,
                      COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID) +
      1;
  setRegisters(wave, sgprs.data(), &workItems[first], std::min(dimensions, 3u),
               traits->packsWorkItemIds);
  // In wave32 the high half is 0, and the device libs count on that.
  wave.setScalar(sgpr::exec, allLanes(std::min(lanes, threads - first)));
  setSystemSgprs(wave, groupId, (threads + lanes - 1) >> countr_zero(lanes));
}
