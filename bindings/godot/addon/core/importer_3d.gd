@tool
extends RefCounted
# Makes nodes and resources of a scene file.

const Solid := preload("solid_3d.gd")
const Values := preload("values.gd")

# A shape and a node's transform stand for these.
const SOLID_KEYS := [
	"shape", "to", "size", "rotation", "normal", "scale", "points", "mesh", "heights", "radius"
]


static func import_into(world: VoleryNode3D, file: String) -> Error:
	var engine := Values.new_engine()
	var items: Variant = engine.read_scene(ProjectSettings.globalize_path(file)) if engine else null
	if not items:
		push_error(engine.error() if engine else "Volery has no library for this platform.")
		return ERR_PARSE_ERROR
	if "%dD" % items.world.size.size() != "3D":
		push_error("%s is not a 3D scene." % file)
		return ERR_INVALID_DATA
	var nodes := []
	for path: String in items.keys().slice(1):
		if path.begins_with("cues."):
			push_warning("%s is left out. Animate the nodes with an AnimationPlayer." % path)
		else:
			nodes.append(_node_for(path, items[path], world.unit))
	var old := world.get_children().filter(func(node: Node) -> bool: return node is VoleryNode3D)
	if Engine.is_editor_hint():
		_replace_with_undo(world, old, nodes, items.world)
	else:
		_replace(world, old, nodes, items.world)
		for node: Node in old:
			node.queue_free()
	return OK


static func _replace_with_undo(
	world: VoleryNode3D, old: Array, new: Array, keys: Dictionary
) -> void:
	var history: Object = Engine.get_singleton(&"EditorInterface").get_editor_undo_redo()
	history.create_action("Import a Volery scene", UndoRedo.MERGE_DISABLE, world)
	history.add_do_method(VoleryWorld3D.Importer, &"_replace", world, old, new, keys)
	history.add_undo_method(VoleryWorld3D.Importer, &"_replace", world, new, old, world.keys)
	for node: Node in new:
		history.add_do_reference(node)
	for node: Node in old:
		history.add_undo_reference(node)
	history.commit_action()


static func _replace(world: VoleryNode3D, old: Array, new: Array, keys: Dictionary) -> void:
	var root := world.owner if world.owner else world
	for node: Node in old:
		# A node that leaves the tree loses its owner, and so would not be saved after an undo.
		node.set_meta(
			&"_owned",
			node.find_children("*", "", true, true).filter(
				func(each: Node) -> bool: return each.owner == root
			)
		)
		world.remove_child(node)
	for node: Node in new:
		world.add_child(node, true)
		for each: Node in [node] + node.get_meta(&"_owned", []):
			each.owner = root
		node.remove_meta(&"_owned")
	world.keys = keys
	world.restart()


static func _node_for(path: String, keys: Dictionary, unit: float) -> VoleryNode3D:
	var section := path.get_slice(".", 0)
	var at: Vector3 = Values.typed(keys.get("at", keys.get("spawn.at")), TYPE_VECTOR3)
	var node: VoleryNode3D
	match section:
		"species":
			node = _flock_for(keys)
		"obstacles":
			node = _obstacle_for(keys, unit)
		"perches":
			node = VoleryPerch3D.new()
			if "to" in keys:
				keys.to = Values.typed(keys.to, TYPE_VECTOR3) - at
		"goals":
			node = VoleryGoal3D.new()
		"formations":
			node = _formation_for(keys, unit)
		"emitters":
			node = VoleryEmitter3D.new()
		"sinks":
			node = VolerySink3D.new()
		"observers":
			node = VoleryObserver3D.new()
	if section != "obstacles" or not node.shape:
		node.position = at * unit
	keys.erase("at")
	keys.erase("spawn.at")
	node.keys = keys
	node.name = path.trim_prefix(section + ".")
	return node


# Takes the species' own keys out of `keys`.
static func _flock_for(keys: Dictionary) -> VoleryFlock3D:
	var flock := VoleryFlock3D.new()
	var own := {}
	for key: String in keys.keys():
		if key != "count" and not key.begins_with("spawn."):
			own[key] = keys[key]
			keys.erase(key)
	flock.species = _filled(VolerySpecies.new(), own)
	return flock


static func _filled(resource: VoleryResource, keys: Dictionary) -> VoleryResource:
	var kinds := {
		"states": VoleryState,
		"triggers": VoleryTrigger,
		"flees": VoleryFlee,
		"chases": VoleryChase,
		"pairs": VoleryPairRule
	}
	var own := {}
	var parts := {}
	for key: String in keys:
		var words := key.split(".", true, 2)
		if words[0] not in kinds:
			own[key] = keys[key]
			continue
		var within: Dictionary = parts.get_or_add([words[0], words[1]], {})
		if words.size() > 2:
			within[words[2]] = keys[key]
	resource.keys = own
	for table: Array in parts:
		var part := _filled(kinds[table[0]].new(), parts[table])
		part.name = table[1]
		resource.get(table[0]).append(part)
	return resource


static func _formation_for(keys: Dictionary, unit: float) -> VoleryFormation3D:
	var formation := VoleryFormation3D.new()
	var scale: Vector3 = Values.typed(keys.get("scale", 1.0), TYPE_VECTOR3)
	formation.transform = Solid.place_from(keys).scaled_local(
		scale * (unit if "mesh" in keys else 1.0)
	)
	if "mesh" in keys:
		var surface := SurfaceTool.new()
		surface.begin(Mesh.PRIMITIVE_TRIANGLES)
		for corner: Variant in keys.mesh:
			surface.add_vertex(corner)
		formation.mesh = surface.commit()
	for key: String in ["mesh", "rotation", "scale"]:
		keys.erase(key)
	return formation


static func _obstacle_for(keys: Dictionary, unit: float) -> VoleryObstacle3D:
	var obstacle := VoleryObstacle3D.new()
	var made := Solid.shape_from(keys)
	if made[0]:
		obstacle.shape = made[0]
		obstacle.transform = made[1].scaled(Vector3.ONE * unit)
		for key: String in SOLID_KEYS:
			keys.erase(key)
	keys.erase("shape")
	return obstacle
