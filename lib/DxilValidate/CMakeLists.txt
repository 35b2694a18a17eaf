dxc_add_library(DxilValidate DxilIO)

# writeShader is DxilIO's to its users, and validates what it signs.
target_link_libraries(DxilIO INTERFACE DxilValidate)
