@tool
extends RefCounted
# Keeps a world's nodes in the scene.

const Names := preload("names.gd")
const Simulation := preload("simulation.gd")

# These act wherever they are. The others must be in a world's box.
const UNBOUNDED := ["goals", "obstacles", "observers", "formations"]


class Member:
	var node: VoleryNode3D
	var name: StringName
	var path := ""
	# Whether it may be placed by another node than itself.
	var has_leader := false
	var version := 0
	var keys := {}
	var anchor: Transform3D
	var warnings := PackedStringArray()


var flocks: Array[VoleryNode3D] = []

var _world: VoleryNode3D
var _simulation: Simulation
var _by_path := {}
var _paths := {}
var _to_scene: Transform3D
var _names := Names.new(_find_others)
# The keys of the whole scene, on which defaults depend.
var _context := {}
# For the path of each goal that stands for another node, where it was put.
var _target_places := {}
# For each name that was sought among the groups, how many nodes that group had.
var _group_sizes := {}


func _init(world: VoleryNode3D, simulation: Simulation) -> void:
	_world = world
	_simulation = simulation


func node_of(path: String) -> VoleryNode3D:
	var member: Member = _by_path.get(path)
	return member.node if member and is_instance_valid(member.node) else null


func path_of(node: VoleryNode3D) -> String:
	return _paths.get(node, "")


# Whether a node that has just come or is about to go may change what a name means.
func is_named(node: Node) -> bool:
	if node in _names.targets or node.name in _names.missing:
		return true
	if _names.missing.is_empty():
		return false
	return node.get_groups().any(func(group: StringName) -> bool: return group in _names.missing)


# Godot tells no one when a node joins or leaves a group.
func have_groups_changed() -> bool:
	for group: String in _group_sizes:
		if _world.get_tree().get_node_count_in_group(group) != _group_sizes[group]:
			return true
	return false


# Where a save has no sure path for a flock, it goes by the flock's own name. Godot makes up paths
# with an @, and the first release's saves have only names. Returns whether any flock was matched
# so.
func take_names(saved: Array) -> bool:
	var unmatched := saved.filter(
		func(each: String) -> bool:
			return "species." + each not in _by_path and ("@" in each or ":" not in each)
	)
	var before := unmatched.size()
	for flock in flocks:
		var old: String = _paths[flock]
		var is_namesake := func(each: String) -> bool:
			var own := each.rsplit(":", true, 1)[-1]
			return own == flock.name or own.trim_prefix(flock.name + " ").is_valid_int()
		var index := -1 if old.get_extension() in saved else unmatched.find_custom(is_namesake)
		if index >= 0:
			_by_path["species." + unmatched.pop_at(index)] = _by_path[old]
			_by_path.erase(old)
			_simulation.drop(old)
	return unmatched.size() < before


# Whether any boid may walk or perch.
func has_landers() -> bool:
	return _context.keys().any(func(key: String) -> bool: return key.ends_with(".gait"))


# Takes all nodes anew. `reach` is the box's two corners, or empty for all of space.
func describe(to_scene: Transform3D, reach: PackedVector3Array) -> void:
	_to_scene = to_scene
	_enroll(_nodes_in(reach))
	# With a solid in it, the keys of avoidance have their effect and their defaults.
	_context = {"obstacles.:any": {}}
	for path: String in _by_path:
		var member: Member = _by_path[path]
		if path != "world":
			_context[path] = {}
		member.path = path
		member.has_leader = member.node._has_leader()
		member.node._unit = _world.unit
		_describe(member)
		for key: Variant in member.keys:
			if path.begins_with("species.") and str(key).get_basename() == "states":
				_names.keep(key)
	for member: Member in _by_path.values():
		_resolve(member)
	for path: String in _target_places.keys():
		_simulation.drop(path)
	_target_places.clear()
	_place_targets()


# Takes only the nodes of which a value has been set, and returns them.
func refresh() -> Array[VoleryNode3D]:
	var edited: Array[VoleryNode3D] = []
	for member: Member in _by_path.values():
		if member.version != member.node._version():
			_describe(member)
			_resolve(member)
			edited.append(member.node)
	return edited


func follow(to_scene: Transform3D) -> void:
	var world_moved := to_scene != _to_scene
	_to_scene = to_scene
	for member: Member in _by_path.values():
		var anchor := member.node._anchor() if member.has_leader else member.node.global_transform
		if world_moved or anchor != member.anchor:
			_place(member)
	_place_targets()


func place_world() -> void:
	_place(_by_path.world)


# Each of the engine's messages goes to the node that it names. With `only`, the others hear
# nothing.
func report(messages: PackedStringArray, only := []) -> void:
	var by_path := {}
	for message in messages:
		var path := Simulation.item_named_in(message, _by_path.keys())
		by_path.get_or_add(path, PackedStringArray()).append(message)
	for path: String in only.map(path_of) if only else _by_path.keys():
		var warnings: PackedStringArray = (
			_by_path[path].warnings + by_path.get(path, PackedStringArray())
		)
		_by_path[path].node._report(_world.get_instance_id(), warnings)


func release() -> void:
	for member: Member in _by_path.values():
		if is_instance_valid(member.node):
			member.node._leave(_world.get_instance_id())


func _nodes_in(reach: PackedVector3Array) -> Array[Node]:
	return _world.get_tree().get_nodes_in_group(VoleryNode3D._GROUP).filter(
		func(node: VoleryNode3D) -> bool:
			if (
				node._section() == "world"
				or not node.enabled
				or node.get_viewport() != _world.get_viewport()
			):
				return false
			if node._host():
				return node._host() == _world
			var at := _to_scene * node._anchor().origin
			return node._section() in UNBOUNDED or not reach or at.clamp(reach[0], reach[1]) == at
	)


# A node keeps its path while it keeps its name, whichever others of that name come and go.
func _enroll(nodes: Array[Node]) -> void:
	_names = Names.new(_find_others)
	_group_sizes.clear()
	var former := _by_path
	var paths := {}
	for path: String in former:
		var member: Member = former[path]
		if (
			is_instance_valid(member.node)
			and member.node.name == member.name
			and member.node in nodes
		):
			paths[member.node] = path
			_names.keep(path)
	_by_path = {"world": _member_for(_world)}
	_paths = {_world: "world"}
	flocks.clear()
	for node: VoleryNode3D in nodes:
		_paths[node] = (
			paths[node] if node in paths else _names.claim(node._section(), _name_of(node))
		)
		_by_path[_paths[node]] = _member_for(node)
		_names.add_node(node, _paths[node])
		if node._section() == "species":
			flocks.append(node)
	for path: String in former:
		if path not in _by_path:
			_simulation.drop(path)
			if is_instance_valid(former[path].node):
				former[path].node._leave(_world.get_instance_id())


# A flock's name in the scene has to be the same in a saved game, in whatever order the level is
# built.
func _name_of(node: VoleryNode3D) -> String:
	var is_nested := node._section() == "species" and _world.is_ancestor_of(node)
	return str(_world.get_path_to(node)).replace("/", ":") if is_nested else str(node.name)


func _find_others(wanted: String) -> Array:
	_group_sizes[wanted] = _world.get_tree().get_node_count_in_group(wanted)
	var viewport := _world.get_viewport()
	var found := viewport.find_children(wanted, "Node3D", true, false)
	return (found + _world.get_tree().get_nodes_in_group(wanted)).filter(
		func(node: Node) -> bool:
			return node is Node3D and node is not VoleryNode3D and node.get_viewport() == viewport
	)


func _describe(member: Member) -> void:
	member.version = member.node._version()
	member.warnings.clear()
	member.keys = member.node._described(_context, member.path, member.warnings)


func _resolve(member: Member) -> void:
	member.keys = _names.resolved(member.keys, member.node, member.warnings)
	_place(member)


func _place_targets() -> void:
	for node: Node3D in _names.targets:
		var path: String = _names.targets[node]
		var at := _to_scene * node.global_position
		if _target_places.get(path) != at:
			_target_places[path] = at
			_simulation.put(path, {"at": at, "weight": 0})


func _place(member: Member) -> void:
	member.anchor = member.node._anchor()
	var placed := member.node._placed(_to_scene * member.anchor)
	var keys := member.keys.merged(placed, true)
	for key: String in placed:
		if placed[key] == null:
			keys.erase(key)
	_simulation.put(member.path, keys)


static func _member_for(node: VoleryNode3D) -> Member:
	var member := Member.new()
	member.node = node
	member.name = node.name
	return member
