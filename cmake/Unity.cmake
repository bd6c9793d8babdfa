# Compiles each folder's sources as one file, for all targets in `directory` and below. Most of a
# small file's time goes on the standard library's templates, which a folder then pays for once.
# The price: two files in one folder can't give the same name to different things of their own.
function(volery_unite_folders directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
      cmake_path(GET source PARENT_PATH folder)
      # The subfolders of one folder of src share their headers, so they stay together.
      string(REGEX REPLACE "(/src/(io|world|solid))/[a-z]+$" "\\1" folder ${folder})
      cmake_path(GET folder FILENAME group)
      get_source_file_property(generated ${source} DIRECTORY ${directory} GENERATED)
      if(NOT generated)
        # A kernel includes itself once per SIMD target, windows.h defines everyday words, and a
        # library is compiled its own way.
        file(STRINGS ${source} alone REGEX "^#(include <hwy/foreach_target|include <windows|define .*_IMPLEMENTATION)")
        if(NOT alone)
          set_source_files_properties(${source} DIRECTORY ${directory}
            PROPERTIES UNITY_GROUP ${group})
        endif()
      endif()
    endforeach()
  endforeach()

  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    volery_unite_folders(${child})
  endforeach()
endfunction()
