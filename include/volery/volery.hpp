#pragma once

#include "volery/baked_model.hpp"
#include "volery/debug.hpp"
#include "volery/events.hpp"
#include "volery/keys.hpp"
#include "volery/measures.hpp"
#include "volery/scene.hpp"
#include "volery/tree.hpp"
#include "volery/world.hpp"
