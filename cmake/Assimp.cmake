# assimp reads glTF. It is large, so a project that embeds Volery gets it only by
# asking, and so do the shared library and the Python wheel, which are shipped to other machines.
set(with_assimp ${VOLERY_WITH_ASSIMP})
if(NOT DEFINED VOLERY_WITH_ASSIMP AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  find_library(VOLERY_ASSIMP_LIBRARY assimp)
  find_path(VOLERY_NLOHMANN_INCLUDE_DIR nlohmann/json.hpp)
  if(VOLERY_ASSIMP_LIBRARY AND VOLERY_NLOHMANN_INCLUDE_DIR)
    set(with_assimp ON)
  endif()
endif()

if(with_assimp)
  find_library(VOLERY_ASSIMP_LIBRARY assimp REQUIRED)
  volery_use_headers(volery_dependencies assimp assimp/Importer.hpp)
  volery_use_headers(volery_dependencies nlohmann nlohmann/json.hpp)
endif()
