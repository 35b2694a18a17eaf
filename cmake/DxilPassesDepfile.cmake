# A step of dxil_compile: turns OUTPUT.includes, which dxc -MF wrote, into the
# depfile OUTPUT.d. dxc puts each path on a line of its own, and escapes nothing.

function(escape_for_make variable)
  string(REGEX REPLACE "([ #])" "\\\\\\1" text "${${variable}}")
  string(REPLACE "$" "$$" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

file(READ "${OUTPUT}.includes" rule)
file(REMOVE "${OUTPUT}.includes")

# The rule is "SOURCE: SOURCE", and then the headers. Its first line goes.
string(FIND "${rule}" "\n" end_of_line)
string(SUBSTRING "${rule}" ${end_of_line} -1 headers)
string(REGEX REPLACE "( \\\\)?\r?\n ?" "\n" headers "${headers}")
string(STRIP "${headers}" headers)
if(CMAKE_HOST_WIN32)
  string(REPLACE "\\" "/" headers "${headers}")
endif()

set(target "${OUTPUT}")
escape_for_make(target)
escape_for_make(headers)
string(REPLACE "\n" " \\\n " headers "${headers}")
file(WRITE "${OUTPUT}.d" "${target}: ${headers}\n")
