@tool
@icon("../icons/world_3d.svg")
class_name VoleryWorld3D
extends VoleryNode3D
## A box in which flocks live together, and in which the level's colliders stop them.
##
## Put [VoleryFlock3D] nodes under it. It takes fixed steps of [member dt] and draws between them,
## so it is smooth with or without physics interpolation, and follows pausing and the time scale.
## Points and distances in its methods are global.

const Importer := preload("../core/importer_3d.gd")
const Level := preload("../core/level_3d.gd")
const Members := preload("../core/members_3d.gd")
const Simulation := preload("../core/simulation.gd")

# A machine that can't keep up gets a slow flock, and not ever longer frames.
const _MOST_STEPS := 4
const _SCARE := "obstacles.:scare "

## The physics layers whose bodies and maps are obstacles.
@export_flags_3d_physics var collision_mask := 1

## How many of Godot's meters or pixels make one unit of length, "u".
@export_range(0.001, 100, 0.001, "or_greater", "exp") var unit := Space.UNIT:
	set(value):
		unit = maxf(value, 1e-6)
		_table.touch()

## How many cores share a step, or 0 for all. It counts from the next start.
@export_range(0, 16, 1, "or_greater") var threads := 1

## Steps on another thread while the frame is drawn. Boids are then shown a frame later, and a
## method of this world or its flocks waits for the step.
@export var in_background := false

@export_tool_button("Restart the preview", "Reload") var _restart_button := restart
@export_tool_button("Import a scene file…", "Load") var _import_button := _ask_for_file.bind(true)
@export_tool_button("Export a scene file…", "Save") var _export_button := _ask_for_file.bind(false)

# The build adds a property for each key here.

var _simulation := Simulation.new()
var _level := Level.new(_simulation)
var _members := Members.new(self, _simulation)
var _revision := -1
var _reach := PackedVector3Array()
var _has_stepped := false
# For the path of each, the seconds that it has left.
var _scares := {}
var _scare_count := 0


func _init() -> void:
	_table.changed.connect(_set_defaults)
	_set_defaults()


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			get_tree().node_added.connect(_add_collider)
			get_tree().node_removed.connect(_level.remove)
			for node in get_viewport().find_children("*", "Node3D", true, false):
				if node.is_inside_tree():
					_add_collider(node)
			set_process_internal(true)
		NOTIFICATION_EXIT_TREE:
			get_tree().node_added.disconnect(_add_collider)
			get_tree().node_removed.disconnect(_level.remove)
			_simulation.engine()
			_level.clear()
			_members.release()
		NOTIFICATION_INTERNAL_PROCESS:
			_take_frame(get_process_delta_time())


## Starts over, with the boids that the flocks' counts ask for.
func restart() -> void:
	_simulation.stop()
	_has_stepped = false
	_table.touch()


## Takes steps at once, such as to let flocks form before the player sees them.
func step(steps := 1) -> void:
	_present()
	if is_inside_tree():
		_follow_nodes()
	if _ask(&"step", [steps]):
		_fill(_simulation.engine(), _painters())
		_has_stepped = true
		_present()


## The simulated seconds.
func get_time() -> float:
	return _ask(&"time", [], 0.0)


## What a ray, or a ball of some radius, first meets on its way. The result is empty, or has
## [code]position[/code], [code]normal[/code], [code]node[/code] (a flock, an obstacle or a
## collider) and [code]boid[/code] (an id, or -1). Without [param solids] it meets only boids.
func cast(from: Vector3, to: Vector3, radius := 0.0, solids := true) -> Dictionary:
	var hit: Variant = _ask(
		&"cast", [_to_scene() * from, _to_scene() * to, _in_units(radius), solids]
	)
	if not hit:
		return {}
	return {
		"node": _node_of(hit[0]),
		"boid": hit[1],
		"position": _to_global() * hit[2],
		"normal": Space.direction(_to_global(), hit[3]).normalized(),
	}


## Drives all boids away from a point for a while.
func scare(point: Vector3, radius: float, seconds := 1.0) -> void:
	_scare(point, radius, seconds, {})


## Of the simulation alone, for peers to compare. No drawing or reading changes it.
func get_checksum() -> int:
	return _ask(&"checksum", [], 0)


## All boids, with their states and timers, for a saved game.
func save_boids() -> PackedByteArray:
	return _ask(&"save", [], PackedByteArray())


## Puts back what [method save_boids] gave. The nodes and the level stay as they are, and flocks
## are matched by their names.
func load_boids(bytes: PackedByteArray) -> Error:
	if not _ask(&"load", [bytes]):
		return ERR_INVALID_DATA
	step(0)
	return OK


## Replaces this world's keys, and the Volery nodes right under it, with those of a scene file or of
## a built-in scene such as "pigeons". A file in an exported game's pack can't be read.
func import_scene(file: String) -> Error:
	return Importer.import_into(self, file)


## Writes a scene file of this world as it is now, with the level's colliders in it.
func export_scene(file: String) -> Error:
	var text: Variant = _ask(&"toml", [])
	if text == null:
		return ERR_UNCONFIGURED
	var out := FileAccess.open(file, FileAccess.WRITE)
	if not out:
		return FileAccess.get_open_error()
	return OK if out.store_string(text) else ERR_FILE_CANT_WRITE


## What has gone wrong in the run, such as a goal that can't be reached.
func get_run_warnings() -> PackedStringArray:
	return Array(_ask(&"run_warnings", [], [])).map(_with_node_names)


## The seconds in each phase of the step since the last call. The first call gives zeros.
func get_profile() -> Dictionary:
	return _ask(&"profile", [], {})


func _section() -> String:
	return "world"


func _placed(_place: Transform3D) -> Dictionary:
	return {}


func _outline() -> PackedVector3Array:
	return Space.box(origin, origin + size)


func _set_defaults() -> void:
	var box: Vector3 = Values.typed(keys.get("size", Space.SIZE), TYPE_VECTOR3)
	_table.defaults = {"size": Space.SIZE, "origin": Space.origin_for(box), "edges": "steer"}


func _add_collider(node: Node) -> void:
	if node is Node3D and node.get_viewport() == get_viewport():
		_level.add(node)


func _to_global() -> Transform3D:
	return global_transform.scaled_local(Vector3.ONE * unit)


func _to_scene() -> Transform3D:
	return _to_global().affine_inverse()


func _in_units(length: float) -> float:
	return length / Space.direction(_to_global(), Vector3.RIGHT).length()


func _node_of(path: String) -> Node:
	return _level.node_of(path) if path.begins_with(Level.PREFIX) else _members.node_of(path)


# Calls the engine, after starting it if need be. A refusal is reported, and gives `otherwise`.
func _ask(method: StringName, arguments: Array, otherwise: Variant = null) -> Variant:
	var engine := _current_engine()
	var result: Variant = engine.callv(method, arguments) if engine else null
	if result == null and engine:
		push_error("%s: %s" % [name, engine.error()])
	return otherwise if result == null else result


func _current_engine() -> RefCounted:
	if _revision != Table.revision and is_inside_tree():
		_follow_nodes()
	return _simulation.engine()


func _scare(point: Vector3, radius: float, seconds: float, more: Dictionary) -> void:
	_scare_count += 1
	var path := _SCARE + str(_scare_count)
	_scares[path] = seconds
	_simulation.put(
		path,
		more.merged({"shape": "point", "at": _to_scene() * point, "radius": _in_units(radius)})
	)


func _take_frame(seconds: float) -> void:
	_present()
	if not is_inside_tree():
		return  # a signal's receiver has removed it
	_follow_nodes()
	var shown := _members.flocks.any(func(flock: Node3D) -> bool: return flock.preview)
	if not _simulation.running or not enabled or (Engine.is_editor_hint() and not shown):
		return
	for path: String in _scares.keys():
		_scares[path] -= seconds
		if _scares[path] <= 0:
			_scares.erase(path)
			_simulation.drop(path)
	_has_stepped = true
	if in_background:
		_simulation.in_background(_advance, [seconds, _painters()])
	else:
		_advance(_simulation.engine(), seconds, _painters())
		_present()


func _follow_nodes() -> void:
	# A transform that is scaled to nothing has no inverse.
	if Space.is_flat(global_transform):
		return
	var edited := _revision != Table.revision
	if edited:
		_reach = [] if "open" in edges else [origin, origin + size]
		_members.describe(_to_scene(), _reach)
		_revision = Table.revision
	else:
		_members.follow(_to_scene())
	_level.follow(collision_mask, _to_scene(), _reach)
	var was_running := _simulation.running
	if _members.flocks.is_empty():
		_simulation.stop()
	elif _simulation.flush(threads):
		edited = true
	if not edited:
		return
	for flock in _members.flocks:
		var path := _members.path_of(flock)
		flock._dress(path.trim_prefix("species.") if _simulation.has(path) else "", _reach)
	_members.report(_messages(Engine.is_editor_hint() or not was_running))


func _messages(with_advice: bool) -> PackedStringArray:
	if not _simulation.engine():
		return ["Volery has no library for this platform."]
	if _members.flocks.is_empty():
		return ["This world has no boids. Add a VoleryFlock3D under it."]
	var messages := _simulation.faults.values()
	if _simulation.running and with_advice:
		for advice: String in _simulation.engine().scene_warnings():
			if not advice.begins_with(Level.PREFIX):
				messages.append(advice)
	return messages.map(_with_node_names)


func _with_node_names(message: String) -> String:
	var found := RegEx.create_from_string(r"obstacles\.:[-:\w]+").search(message)
	var node := _level.node_of(found.get_string()) if found else null
	return message.replace(found.get_string(), "the collider of " + node.name) if node else message


func _painters() -> Array:
	return _members.flocks.map(func(flock: Node3D) -> RefCounted: return flock._painter)


func _present() -> void:
	if not _has_stepped:
		return
	_has_stepped = false
	var engine := _simulation.engine()
	var kinds := 0
	for flock: Variant in _members.flocks:
		if is_instance_valid(flock) and flock.is_inside_tree():
			flock._show(_to_global())
			kinds |= flock._kinds_listened_to()
	var events: Variant = engine.events(kinds) if kinds else []
	if events == null:
		push_error("%s: %s" % [name, engine.error()])
		return
	var to_global := _to_global()
	for event: Array in events:
		var flock := _members.node_of("species." + event[1])
		if flock:
			flock._tell(event[0], event[2], event[3], event[4], to_global * event[5])


func _ask_for_file(to_import: bool) -> void:
	var dialog := FileDialog.new()
	dialog.access = FileDialog.ACCESS_FILESYSTEM
	dialog.file_mode = (
		FileDialog.FILE_MODE_OPEN_FILE if to_import else FileDialog.FILE_MODE_SAVE_FILE
	)
	dialog.add_filter("*.toml", "Volery scenes")
	dialog.file_selected.connect(import_scene if to_import else _export_or_complain)
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	Engine.get_singleton(&"EditorInterface").popup_dialog_centered_ratio(dialog, 0.5)


func _export_or_complain(file: String) -> void:
	var error := export_scene(file)
	if error:
		push_error("Can't write %s: %s" % [file, error_string(error)])


static func _advance(engine: RefCounted, seconds: float, painters: Array) -> void:
	if engine.advance(seconds, _MOST_STEPS * ceili(maxf(Engine.time_scale, 1))) == null:
		push_error(engine.error())
	_fill(engine, painters)


static func _fill(engine: RefCounted, painters: Array) -> void:
	for painter: RefCounted in painters:
		painter.fill(engine)
