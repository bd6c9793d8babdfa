// cgltf's header, with the names that our copy of it has.
#pragma once

#include <volery_prefixes.h>
// The header above must come first.
#include <cgltf.h>
