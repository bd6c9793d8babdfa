#pragma once

#include "volery/measures.hpp"
#include "volery/scene.hpp"
#include "volery/tree.hpp"
#include "volery/world.hpp"
