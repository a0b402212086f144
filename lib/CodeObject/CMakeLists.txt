# LLVM's own package has found both libraries.
hsaco_add_library(HsacoCodeObject
  Bundle.cpp
  CodeObject.cpp
  ElfFile.cpp
  Grids.cpp
  Image.cpp
  JsonListing.cpp
  KernargLayout.cpp
  Kernel.cpp
  Listing.cpp
  LoaderChecks.cpp
  Metadata.cpp
  MsgPackCursor.cpp
  Signature.cpp
  Source.cpp
  TextListing.cpp
  LINK HsacoTarget ZLIB::ZLIB zstd::libzstd_shared)
