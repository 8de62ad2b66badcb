# A folder may use only those before it.
add_subdirectory(support)
add_subdirectory(mir)
add_subdirectory(amdgpu/object)
add_subdirectory(amdgpu/isa)
