// The methods of VoleryEngine that help to follow a large level without a long frame.
#pragma once

#include "methods.hpp"

namespace volery::godot {

/// Takes the changes that make a scene, and returns the ticket of a job that bakes its solids.
Variant start_bake(Host& host, Arguments given);
/// Takes a ticket, and whether to wait for its job.
Variant is_baked(Host& host, Arguments given);
/// Takes a ticket whose solids a world now has, or no longer wants.
Variant release_bake(Host& host, Arguments given);

/// Takes 3D points, and returns the two corners of the box around them.
Variant corners_around(Host& host, Arguments given);

/// Takes two byte arrays of cells, and the bytes of one cell. Returns the cells that only one has.
Variant differing_cells(Host& host, Arguments given);

}  // namespace volery::godot
