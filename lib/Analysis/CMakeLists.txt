hsaco_add_library(HsacoAnalysis IndexRange.cpp Launches.cpp Uniformity.cpp
  LINK HsacoTarget HsacoMLIR)
