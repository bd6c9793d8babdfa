# meshoptimizer decodes and simplifies meshes, and its release carries cgltf, which parses glTF.
# Both are compiled in from their sources.
volery_use_headers(volery_dependencies meshoptimizer extern/cgltf.h
  URL https://github.com/zeux/meshoptimizer/archive/refs/tags/v0.22.tar.gz
  SHA256 e296cf0685b6421f84bd8a44d0a3cca82a219500f11c793dfbb6087ec86bb1a3)

# Many a game links copies of its own, so this header gives our copies' symbols a prefix.
file(READ ${meshoptimizer_headers}/extern/cgltf.h cgltf_source)
file(READ ${meshoptimizer_headers}/src/meshoptimizer.h meshoptimizer_source)
string(REGEX MATCHALL "cgltf_[a-z0-9_]+\\(" cgltf_symbols "${cgltf_source}")
string(REGEX MATCHALL "meshopt_[A-Za-z]+" meshoptimizer_symbols "${meshoptimizer_source}")
# The simplifier defines one function that the header lacks.
set(renames meshopt meshopt_simplifyEdge ${cgltf_symbols} ${meshoptimizer_symbols})
list(REMOVE_DUPLICATES renames)
list(TRANSFORM renames REPLACE "([A-Za-z0-9_]+)\\(?" "#define \\1 volery_\\1\n")
list(JOIN renames "" renames)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/headers/prefixes/volery_prefixes.h CONTENT "${renames}")

# What is shipped carries the licenses of meshoptimizer and, from its header, of cgltf and its jsmn.
file(READ ${meshoptimizer_headers}/LICENSE.md notice)
string(REGEX MATCHALL "Copyright[^\n]*" holders "${cgltf_source}")
list(JOIN holders "\n" holders)
set(VOLERY_MESHOPTIMIZER_NOTICE ${CMAKE_BINARY_DIR}/meshoptimizer-notice.txt CACHE INTERNAL "")
file(WRITE ${VOLERY_MESHOPTIMIZER_NOTICE} "${notice}\nThe same terms hold for cgltf and jsmn:\n${holders}\n")

target_include_directories(volery_dependencies SYSTEM INTERFACE ${meshoptimizer_headers}/src
  ${meshoptimizer_headers}/extern ${PROJECT_BINARY_DIR}/headers/prefixes)
