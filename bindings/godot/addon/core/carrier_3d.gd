@tool
extends RefCounted
# Keeps a lone flock's box around its node, while the boids stay where they are.

# The ground is sought at this many points along each side of the box.
const PROBES := 7

# How far the node is from the world's origin, in the scene's axes.
var offset := Vector3.ZERO
# How far the box reaches below its usual floor, in units.
var depth := 0.0

var _world: Node3D
var _flock: Node3D
# The offset, and the count of solids that had come in, when the ground was last sought.
var _probed_at := Vector3.INF
var _arrivals := 0
# The physics frame by which those solids are sure to be in Godot's own space, or 0 once it is past.
var _due_frame := 0


func _init(world: Node3D, flock: Node3D) -> void:
	_world = world
	_flock = flock


# Returns whether the box has moved.
func follow(is_running: bool) -> bool:
	if not is_running:
		offset = Vector3.ZERO
		if _world.global_transform == _flock.global_transform:
			return false
		_world.global_transform = _flock.global_transform
		return true
	var to_global: Transform3D = _world._to_global()
	var wanted := to_global.affine_inverse() * _flock.global_position
	if _flock.global_position.is_equal_approx(to_global * offset):
		return false
	# After a jump the walls would squash the flock, so it jumps along.
	if wanted.distance_to(offset) > _shortest_side() / 2:
		_move_world_to_flock()
	else:
		offset = wanted
	return true


# Moves the world so that the node has this offset in it. Returns whether it had another.
func move_box(new_offset: Vector3) -> bool:
	if new_offset.is_equal_approx(offset):
		return false
	offset = new_offset
	_move_world_to_flock()
	return true


#region spatial
# Lowers the floor to under the lowest ground in the box. Returns whether that has changed it.
func find_ground(arrivals: int) -> bool:
	if arrivals != _arrivals:
		_due_frame = Engine.get_physics_frames() + 2
	elif _due_frame > 0 and Engine.get_physics_frames() >= _due_frame:
		_due_frame = 0
	elif offset.distance_to(_probed_at) < _shortest_side() / PROBES:
		return false
	# Only physics frames may ask a space that runs on its own thread.
	if ProjectSettings.get_setting("physics/3d/run_on_separate_thread") or "origin" in _world.keys:
		return false
	_probed_at = offset
	_arrivals = arrivals
	var size: Vector3 = _world.size
	var to_global: Transform3D = _world._to_global().translated_local(_world.origin + offset)
	var to_box := to_global.affine_inverse()
	var space := _world.get_world_3d().direct_space_state
	var lowest := 0.0
	for row in PROBES:
		for column in PROBES:
			var top := size * Vector3(column / (PROBES - 1.0), 1, row / (PROBES - 1.0))
			var bottom := top - Vector3(0, 2 * size.y, 0)
			var ray := PhysicsRayQueryParameters3D.create(
				to_global * top, to_global * bottom, _world.collision_mask
			)
			var hit := space.intersect_ray(ray)
			lowest = minf(lowest, (to_box * hit.position).y if hit else 0.0)
	# The ground may dip further between the probes.
	var before := depth
	depth = ceilf(maxf(-1.25 * lowest - 0.01, 0))
	return depth != before


#endregion
func _shortest_side() -> float:
	var size: Vector3 = _world.size
	return size[size.min_axis_index()]


# Moves the world, and so the boids, until the node is at `offset` in it.
func _move_world_to_flock() -> void:
	_world.global_position += _flock.global_position - _world._to_global() * offset
