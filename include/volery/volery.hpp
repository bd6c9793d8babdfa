#pragma once

#include "volery/scene.hpp"
#include "volery/tree.hpp"
#include "volery/world.hpp"
