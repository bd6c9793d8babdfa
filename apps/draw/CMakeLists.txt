# The picture, shared by the window, `volery render`, the exports and the browser.
add_library(volery_glm INTERFACE)
volery_use_headers(volery_glm glm glm/glm.hpp)

# What needs no OpenGL: looks, bodies, the camera, the pointer's tools and the overlays.
add_library(volery_studio STATIC bodies.cpp camera.cpp drawn_boid.cpp flock_batches.cpp
  history.cpp look.cpp lowering.cpp overlays.cpp pointer.cpp scene_cache.cpp sketch.cpp
  solid_mesh.cpp studio.cpp studio_edits.cpp trails.cpp why.cpp)
target_include_directories(volery_studio PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(volery_studio PUBLIC volery volery_options volery_glm)

# The painters. Outside a browser, libepoxy looks up OpenGL's functions for them.
if(EMSCRIPTEN OR TARGET PkgConfig::epoxy)
  add_library(volery_draw STATIC air.cpp boid_shaders.cpp flock_painter.cpp gl.cpp
    model_painter.cpp painter.cpp solid_painter.cpp trail_painter.cpp)
  target_link_libraries(volery_draw PUBLIC volery_studio $<TARGET_NAME_IF_EXISTS:PkgConfig::epoxy>)
endif()
