add_executable(scene_reference EXCLUDE_FROM_ALL scene_reference.cpp)
target_link_libraries(scene_reference PRIVATE volery volery_options)

add_custom_target(reference
  COMMAND scene_reference ${PROJECT_SOURCE_DIR}/docs/reference/scene-keys.md
  COMMENT "Writing docs/reference/scene-keys.md"
  VERBATIM)
