hsaco_generate_passes(HsacoTransformsIncGen Passes.h.inc Transform)
