// What the shaders of bodies, models and points share: the way back to the start of the last step.
#pragma once

#include <string>

#include "draw/gl.hpp"
#include "draw/studio.hpp"

namespace volery::draw {

inline constexpr VertexArray::Field kFourBytes{4, GL_UNSIGNED_BYTE};

/// Adds the air's functions and `place_of` to a vertex shader.
std::string interpolating(const std::string& source);

/// Also adds the attributes of a `BodyInstance`, at the locations from 0 to 7, and `rotation_now`.
std::string instanced(const char* source);
void attach_instances(VertexArray& array, const Buffer& instances);

void use_interpolating(const Program& program, const Studio& studio);

}  // namespace volery::draw
