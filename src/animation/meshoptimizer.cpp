// Compiles the parts of meshoptimizer that Volery uses.
// This first name is only for cmake/Unity.cmake, which then compiles the file alone.
#define MESHOPTIMIZER_IMPLEMENTATION
// Its SIMD filters round differently from one processor to the next.
#define MESHOPTIMIZER_NO_SIMD
#ifndef NDEBUG
#define NDEBUG
#endif

#include "animation/meshoptimizer.hpp"

// NOLINTBEGIN(bugprone-suspicious-include)
#include <indexcodec.cpp>
#include <indexgenerator.cpp>
#include <simplifier.cpp>
#include <vertexcodec.cpp>
#include <vertexfilter.cpp>
// NOLINTEND(bugprone-suspicious-include)
