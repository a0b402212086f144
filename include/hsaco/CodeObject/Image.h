// Finds the code objects in whatever holds them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef HSACO_CODEOBJECT_IMAGE_H
#define HSACO_CODEOBJECT_IMAGE_H

#include "hsaco/CodeObject/Bundle.h"

namespace hsaco {

// An image is a code object, one or more bundles in a row, or a host program
// or library with a `.hip_fatbin` section. Its objects are visited one bundle
// at a time, so memory does not grow with the image.

/// Whether `bytes` starts like an image.
bool isImage(llvm::StringRef bytes);

/// Calls `visit` with the AMDGPU code objects of each bundle; a bare object is
/// a bundle of one entry with no id. Host entries, bitcode and SPIR-V are left
/// out. Fails if there is no object at all.
llvm::Error forEachBundle(
    llvm::StringRef image,
    llvm::function_ref<llvm::Error(llvm::ArrayRef<BundleEntry>)> visit);

/// Calls `visit` with the object of each bundle that fits `device` best. If
/// none fits in any, the error names the image's targets and the device's.
llvm::Error
forEachObjectFor(const TargetId &device, llvm::StringRef image,
                 llvm::function_ref<llvm::Error(llvm::StringRef)> visit);

/// The size of the code object or bundle at the start of `prefix`, according to
/// its headers. Fails if they reach past what is readable.
llvm::Expected<uint64_t> measureImage(ReadablePrefix prefix);

} // namespace hsaco

#endif // HSACO_CODEOBJECT_IMAGE_H
