// The rest of ROCr's functions, which all fail.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A client that binds its symbols at load needs every one of them. None reads
// its arguments, so the HSA headers, which lack the newer ones, stay out.

#define UNSUPPORTED(NAME)                                                      \
  extern "C" int NAME() { return /*HSA_STATUS_ERROR*/ 0x1000; }

// Images and samplers.
UNSUPPORTED(hsa_amd_image_create)
UNSUPPORTED(hsa_amd_image_get_info_max_dim)
UNSUPPORTED(hsa_ext_image_clear)
UNSUPPORTED(hsa_ext_image_copy)
UNSUPPORTED(hsa_ext_image_create)
UNSUPPORTED(hsa_ext_image_create_with_layout)
UNSUPPORTED(hsa_ext_image_data_get_info)
UNSUPPORTED(hsa_ext_image_data_get_info_with_layout)
UNSUPPORTED(hsa_ext_image_destroy)
UNSUPPORTED(hsa_ext_image_export)
UNSUPPORTED(hsa_ext_image_get_capability)
UNSUPPORTED(hsa_ext_image_get_capability_with_layout)
UNSUPPORTED(hsa_ext_image_import)
UNSUPPORTED(hsa_ext_sampler_create)
UNSUPPORTED(hsa_ext_sampler_destroy)

// Memory that is shared with other processes or APIs.
UNSUPPORTED(hsa_amd_interop_map_buffer)
UNSUPPORTED(hsa_amd_interop_unmap_buffer)
UNSUPPORTED(hsa_amd_ipc_memory_attach)
UNSUPPORTED(hsa_amd_ipc_memory_create)
UNSUPPORTED(hsa_amd_ipc_memory_detach)
UNSUPPORTED(hsa_amd_ipc_signal_attach)
UNSUPPORTED(hsa_amd_ipc_signal_create)
UNSUPPORTED(hsa_amd_portable_close_dmabuf)
UNSUPPORTED(hsa_amd_portable_export_dmabuf)

// SVM and virtual memory.
UNSUPPORTED(hsa_amd_memory_migrate)
UNSUPPORTED(hsa_amd_memory_pool_can_migrate)
UNSUPPORTED(hsa_amd_svm_attributes_get)
UNSUPPORTED(hsa_amd_svm_attributes_set)
UNSUPPORTED(hsa_amd_svm_prefetch_async)
UNSUPPORTED(hsa_amd_vmem_address_free)
UNSUPPORTED(hsa_amd_vmem_address_reserve)
UNSUPPORTED(hsa_amd_vmem_address_reserve_align)
UNSUPPORTED(hsa_amd_vmem_export_shareable_handle)
UNSUPPORTED(hsa_amd_vmem_get_access)
UNSUPPORTED(hsa_amd_vmem_get_alloc_properties_from_handle)
UNSUPPORTED(hsa_amd_vmem_handle_create)
UNSUPPORTED(hsa_amd_vmem_handle_release)
UNSUPPORTED(hsa_amd_vmem_import_shareable_handle)
UNSUPPORTED(hsa_amd_vmem_map)
UNSUPPORTED(hsa_amd_vmem_retain_alloc_handle)
UNSUPPORTED(hsa_amd_vmem_set_access)
UNSUPPORTED(hsa_amd_vmem_unmap)

// HSAIL and its code objects.
UNSUPPORTED(hsa_code_object_get_info)
UNSUPPORTED(hsa_code_object_get_symbol)
UNSUPPORTED(hsa_code_object_get_symbol_from_name)
UNSUPPORTED(hsa_code_object_iterate_symbols)
UNSUPPORTED(hsa_code_object_serialize)
UNSUPPORTED(hsa_code_symbol_get_info)
UNSUPPORTED(hsa_executable_iterate_program_symbols)
UNSUPPORTED(hsa_executable_load_program_code_object)

// Signal groups, soft queues, counters and seldom used queries.
UNSUPPORTED(hsa_agent_get_exception_policies)
UNSUPPORTED(hsa_amd_agent_set_async_scratch_limit)
UNSUPPORTED(hsa_amd_coherency_get_type)
UNSUPPORTED(hsa_amd_coherency_set_type)
UNSUPPORTED(hsa_amd_deregister_deallocation_callback)
UNSUPPORTED(hsa_amd_enable_logging)
UNSUPPORTED(hsa_amd_profiling_convert_tick_to_system_domain)
UNSUPPORTED(hsa_amd_queue_cu_get_mask)
UNSUPPORTED(hsa_amd_queue_get_info)
UNSUPPORTED(hsa_amd_register_deallocation_callback)
UNSUPPORTED(hsa_amd_spm_acquire)
UNSUPPORTED(hsa_amd_spm_release)
UNSUPPORTED(hsa_amd_spm_set_dest_buffer)
UNSUPPORTED(hsa_extension_get_name)
UNSUPPORTED(hsa_isa_get_exception_policies)
UNSUPPORTED(hsa_isa_get_round_method)
UNSUPPORTED(hsa_memory_assign_agent)
UNSUPPORTED(hsa_signal_group_create)
UNSUPPORTED(hsa_signal_group_destroy)
UNSUPPORTED(hsa_signal_group_wait_any_relaxed)
UNSUPPORTED(hsa_signal_group_wait_any_scacquire)
UNSUPPORTED(hsa_soft_queue_create)
UNSUPPORTED(hsa_system_get_extension_table)
