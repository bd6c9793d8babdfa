@tool
extends RefCounted
# Saves a world's boids, and fits its nodes to a save when that is loaded.

const Table := preload("table.gd")


static func save_boids(world: VoleryWorld3D, with_level: bool) -> PackedByteArray:
	var resting := _switch_on_flocks(world, true)
	var bytes: PackedByteArray = world._ask_halted(&"save", [with_level], PackedByteArray())
	_switch_off(resting)
	return bytes


static func load_boids(world: VoleryWorld3D, bytes: PackedByteArray) -> Error:
	var resting := _switch_on_flocks(world, false)
	var outline: Variant = world._ask_halted(&"open_save", [bytes])
	if outline and _fit_nodes(world, outline[0], outline[1]):
		Table.touch_all()
	var is_loaded: bool = outline and world._ask_halted(&"take_save", [], false)
	if is_loaded:
		world._drawing.is_edited = true
		world.step(0)
	_switch_off(resting)
	return OK if is_loaded else ERR_INVALID_DATA


# Gives the flocks the names, and a lone flock's box the place, that a save has. Returns whether
# that has changed anything.
static func _fit_nodes(world: VoleryWorld3D, species: Array, far_corner: Vector3) -> bool:
	var has_moved: bool = (
		world._carrier
		and world._box != null
		and world._carrier.move_box(far_corner - world._box.end)
	)
	return world._members.take_names(species) or has_moved


# Lets flocks that are switched off take part in a save or a load, and returns them.
static func _switch_on_flocks(world: VoleryWorld3D, only_with_boids: bool) -> Array[Node]:
	var resting: Array[Node] = []
	if not world.is_inside_tree():
		return resting
	for node: VoleryNode3D in world.get_tree().get_nodes_in_group(VoleryNode3D._GROUP):
		if not node.enabled and node._section() == "species" and node._host() == world:
			if node._stored_boids or not only_with_boids:
				resting.append(node)
				node.enabled = true
	return resting


static func _switch_off(flocks: Array[Node]) -> void:
	for flock in flocks:
		flock.enabled = false
