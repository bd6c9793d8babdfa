@tool
@icon("../icons/world_3d.svg")
class_name VoleryWorld3D
extends VoleryNode3D
## A box in which flocks live together, and in which the level's colliders stop them.
##
## Put [VoleryFlock3D] nodes under it. It takes fixed steps of [member dt] and draws between them,
## so it is smooth with or without physics interpolation, and follows pausing and the time scale.
## Points and distances in its methods are global.

const Drawing := preload("../core/drawing.gd")
const Importer := preload("../core/importer_3d.gd")
const Level := preload("../core/level_3d.gd")
const Members := preload("../core/members_3d.gd")
const Sight := preload("../core/sight_3d.gd")
const Simulation := preload("../core/simulation.gd")
const Stepping := preload("../core/stepping.gd")

const _CAMERA := "observers.:camera "
# Interpolating in the shader pays once a step lasts this many frames.
const _LONG_STEP := 1.4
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

## Computes each step ahead of time on another thread, once there are 500 boids. A change then shows
## at once, but steers the boids one step later.
@export var in_background := true

## Whether the cameras that show this world are observers, from whom a species'
## [member VolerySpecies.lod_near] and [member VolerySpecies.lod_far] are measured. Turn it off
## where peers must agree, and add [VoleryObserver3D] nodes.
@export var cameras_observe := true

@export_tool_button("Restart the preview", "Reload") var _restart_button := restart
@export_tool_button("Import a scene file…", "Load") var _import_button := _ask_for_file.bind(true)
@export_tool_button("Export a scene file…", "Save") var _export_button := _ask_for_file.bind(false)

# The build adds a property for each key here.

var _simulation := Simulation.new()
var _level := Level.new(_simulation)
var _members := Members.new(self, _simulation)
var _stepping := Stepping.new(_simulation.engine())
var _sight := Sight.new(self)
var _drawing := Drawing.new(_simulation.engine(), _sight)
var _revision := -1
var _reach := PackedVector3Array()
var _has_lod := false
var _camera_count := 0
# The nodes are followed once for each step, and whenever a script asks for anything.
var _is_behind := false
var _is_followed_for_step := false
var _frames_since_looking := 0
# For the path of each, the seconds that it has left.
var _scares := {}
var _scare_count := 0


func _init() -> void:
	_table.changed.connect(_set_defaults)
	_set_defaults()
	set_notify_transform(true)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_INTERNAL_PROCESS:
			_take_frame(get_process_delta_time())
		NOTIFICATION_TRANSFORM_CHANGED:
			_place_views()
		NOTIFICATION_ENTER_TREE:
			get_tree().node_added.connect(_add_node)
			get_tree().node_removed.connect(_remove_node)
			# A camera may still move after this node's turn in the frame, or during a pause.
			RenderingServer.frame_pre_draw.connect(_update_drawing)
			var top := get_viewport() if Engine.is_editor_hint() else get_tree().root
			for node in [top] + top.find_children("*", "", true, false):
				if node.is_inside_tree():
					_add_node(node)
			set_process_internal(true)
		NOTIFICATION_EXIT_TREE:
			get_tree().node_added.disconnect(_add_node)
			get_tree().node_removed.disconnect(_remove_node)
			RenderingServer.frame_pre_draw.disconnect(_update_drawing)
			_level.clear()
			_sight.clear()
			_members.release()


## Starts over, with the boids that the flocks' counts ask for.
func restart() -> void:
	_simulation.stop()
	_table.touch()


## Takes steps at once, such as to let flocks form before the player sees them. They follow all
## changes so far, also with [member in_background].
func step(steps := 1) -> void:
	_look_around(1)
	_is_behind = true
	if _ask_halted(&"step", [steps]):
		_stepping.interpolation = _simulation.engine().interpolation()
		_place_views()
		_present(true)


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
	return _ask_halted(&"checksum", [], 0)


## All boids, with their states and timers, for a saved game.
func save_boids() -> PackedByteArray:
	return _ask_halted(&"save", [], PackedByteArray())


## Puts back what [method save_boids] gave. The nodes and the level stay as they are, and flocks
## are matched by their names.
func load_boids(bytes: PackedByteArray) -> Error:
	if not _ask_halted(&"load", [bytes]):
		return ERR_INVALID_DATA
	_drawing.is_edited = true
	step(0)
	return OK


## Replaces this world's keys, and the Volery nodes right under it, with those of a scene file or of
## a built-in scene such as "pigeons". A file in an exported game's pack can't be read.
func import_scene(file: String) -> Error:
	return Importer.import_into(self, file)


## Writes a scene file of this world as it is now, with the level's colliders but not its cameras.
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


func _add_node(node: Node) -> void:
	if node is Node3D and node.get_viewport() == get_viewport():
		_level.add(node)
	if not Engine.is_editor_hint():
		_sight.add(node)


func _remove_node(node: Node) -> void:
	_level.remove(node)
	_sight.remove(node)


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


# The same for a call that is about the step on show, and not the one that is under way.
func _ask_halted(method: StringName, arguments: Array, otherwise: Variant = null) -> Variant:
	if _simulation.running:
		_stepping.halt()
	return _ask(method, arguments, otherwise)


func _current_engine() -> RefCounted:
	if (_revision != Table.revision or _is_behind) and is_inside_tree():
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
	_is_behind = true
	_frames_since_looking += 1
	var is_due := not _simulation.running or not enabled or _stepping.is_due_within(seconds)
	# In the background the nodes are followed a frame early, and the level is searched in the frames
	# before that, so that the frame with the upload has no more to do.
	var follows := is_due
	if _stepping.is_in_background and enabled:
		follows = not _is_followed_for_step and _stepping.is_due_within(2 * seconds)
	if not (is_due or follows) or _stepping.dt < 3 * seconds or not enabled:
		_look_around(_frames_since_looking)
	if follows or _revision != Table.revision:
		_follow_nodes()
	_is_followed_for_step = _is_followed_for_step or follows
	if not _simulation.running or not enabled or (Engine.is_editor_hint() and not _has_preview()):
		_update_drawing()
		return
	if not _scares.is_empty():
		_age_scares(seconds)
	var has_stepped := _stepping.advance(seconds, in_background) > 0
	_is_followed_for_step = _is_followed_for_step and not has_stepped
	_drawing.are_steps_long = _stepping.dt > _LONG_STEP * seconds
	_present(has_stepped)


func _look_around(frames: int) -> void:
	_frames_since_looking = 0
	_level.look_around(frames)


func _has_preview() -> bool:
	return _members.flocks.any(func(flock: Node3D) -> bool: return flock.preview)


func _age_scares(seconds: float) -> void:
	for path: String in _scares.keys():
		_scares[path] -= seconds
		if _scares[path] <= 0:
			_scares.erase(path)
			_simulation.drop(path)


func _follow_nodes() -> void:
	# A transform that is scaled to nothing has no inverse.
	if Space.is_flat(global_transform):
		return
	var edited := _revision != Table.revision
	var to_scene := _to_scene()
	if edited:
		_reach = [] if "open" in edges else [origin, origin + size]
		_members.describe(to_scene, _reach)
		_has_lod = _members.flocks.any(func(flock: Node3D) -> bool: return flock._has_lod())
		_revision = Table.revision
	else:
		_members.follow(to_scene)
	_level.follow(collision_mask, to_scene, _reach)
	_is_behind = false
	_follow_cameras()
	var was_running := _simulation.running
	if _members.flocks.is_empty():
		_simulation.stop()
	elif _simulation.flush(threads):
		edited = true
	if _simulation.running and not was_running:
		_stepping.reset()
		edited = true
	if not edited:
		return
	for flock in _members.flocks:
		var path := _members.path_of(flock)
		flock._dress(path.trim_prefix("species.") if _simulation.has(path) else "")
	_drawing.set_painters(
		_members.flocks.map(func(flock: Node3D) -> RefCounted: return flock._painter)
	)
	if _simulation.running:
		_stepping.dt = _simulation.engine().dt()
	_members.report(_messages(Engine.is_editor_hint() or not was_running))


# A world with no level of detail has no use for observers, and its checksum stays free of them.
func _follow_cameras() -> void:
	var eyes := _sight.eyes() if _has_lod and cameras_observe else []
	for i in maxi(eyes.size(), _camera_count):
		if i < eyes.size():
			_simulation.put(_CAMERA + str(i), {"at": eyes[i]})
		else:
			_simulation.drop(_CAMERA + str(i))
	_camera_count = eyes.size()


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


func _place_views() -> void:
	for flock: Variant in _members.flocks:
		if is_instance_valid(flock):
			flock._place_view()


func _update_drawing(has_stepped := false) -> void:
	if _simulation.running and is_inside_tree() and not Space.is_flat(global_transform):
		_drawing.update(_stepping.interpolation, has_stepped)


func _present(has_stepped: bool) -> void:
	_update_drawing(has_stepped)
	if has_stepped and not Engine.is_editor_hint():
		_emit_signals()


func _emit_signals() -> void:
	var engine := _simulation.engine()
	var kinds := 0
	var happened: Variant = engine.event_kinds()
	for species: String in happened if happened else {}:
		var flock := _members.node_of("species." + species)
		if flock and flock.is_inside_tree():
			kinds |= flock._kinds_listened_to(happened[species])
	if happened != null and kinds == 0:
		return
	var events: Variant = engine.events(kinds)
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
