# Writes the definition of built_in_scenes().
# Usage: cmake -DSCENES=FOLDER -DOUTPUT=FILE.cpp -P EmbedScenes.cmake

# A C++ literal with every byte escaped, so that no compiler's idea of an encoding matters.
function(to_literal text result)
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(REPLACE "\\x0a" "\\n\"\n       \"" escaped "${escaped}")
  set(${result} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

file(GLOB names RELATIVE "${SCENES}" "${SCENES}/*.toml")
list(TRANSFORM names REPLACE "\\.toml$" "")
list(SORT names)

set(rows "")
foreach(name IN LISTS names)
  file(READ "${SCENES}/${name}.toml" text)
  if(NOT text MATCHES "^# *([^\r\n]+)")
    message(FATAL_ERROR "${SCENES}/${name}.toml must start with a comment that describes it")
  endif()
  to_literal("${CMAKE_MATCH_1}" description)
  to_literal("${text}" text)
  string(APPEND rows "      {\"${name}\",\n       ${description},\n       ${text}},\n")
endforeach()

file(WRITE "${OUTPUT}" "// Written by cmake/EmbedScenes.cmake.
#include \"scene/built_in.hpp\"

const std::vector<volery::BuiltInScene>& volery::built_in_scenes() {
  static const std::vector<BuiltInScene> scenes{
${rows}  };
  return scenes;
}
")
