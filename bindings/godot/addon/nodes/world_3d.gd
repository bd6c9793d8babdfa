@tool
@icon("../icons/world_3d.svg")
class_name VoleryWorld3D
extends VoleryNode3D
## A box in which flocks live together, and in which the level's colliders stop them.
##
## Put [VoleryFlock3D] nodes under it. It takes fixed steps of [member dt] and draws between them,
## so it is smooth with or without physics interpolation, and follows pausing and the time scale.
## Points and distances in its methods are global.

const Carrier := preload("../core/carrier_3d.gd")
const Drawing := preload("../core/drawing.gd")
const Importer := preload("../core/importer_3d.gd")
const Members := preload("../core/members_3d.gd")
const Saves := preload("../core/saves_3d.gd")
const Sight := preload("../core/sight_3d.gd")
const Simulation := preload("../core/simulation.gd")
const Stepping := preload("../core/stepping.gd")
const Surroundings := preload("../core/surroundings_3d.gd")

const _CAMERA := "observers.:camera "
# Interpolating in the shader pays once a step lasts this many frames.
const _LONG_STEP := 1.4
const _ALL_LAYERS := 0xFFFFFFFF
# A box that moves takes in the level this many units around it.
const _SLACK := 8.0
const _SCARE := "obstacles.:scare "

static var _has_told_of_platform := false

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
var _surroundings := Surroundings.new(_simulation)
var _members := Members.new(self, _simulation)
var _stepping := Stepping.new(_simulation.engine())
var _sight := Sight.new(self)
var _drawing := Drawing.new(_simulation.engine(), _sight)
# It is null unless this is a lone flock's own world, in a game.
var _carrier: Carrier
# These are `Table`'s counts, and the version of its own table, when the nodes were last described.
var _revision := -1
var _structure := -1
var _own_version := -1
# The box as the keys have it, or null if it is open.
var _box: Variant = null
# The box that the engine was last given, which a lone flock carries along.
var _placed_box: Variant = null
#region flat
# Whether the node is at the center of the box by default, and not at its corner.
var _is_centered := false
#endregion
var _has_lod := false
var _has_run := false
var _camera_count := 0
# The nodes are followed once for each step, and whenever a script asks for anything.
var _is_behind := false
var _is_followed_for_step := false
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
			if not Engine.is_editor_hint():
				_sight.add(get_tree().root)
			for type: String in [] if Engine.is_editor_hint() else _sight.types():
				for node in get_tree().root.find_children("*", type, true, false):
					if node.is_inside_tree():
						_sight.add(node)
			set_process_internal(true)
		NOTIFICATION_EXIT_TREE:
			get_tree().node_added.disconnect(_add_node)
			get_tree().node_removed.disconnect(_remove_node)
			RenderingServer.frame_pre_draw.disconnect(_update_drawing)
			_surroundings.clear()
			_sight.clear()
			_members.release()


## Starts over, with the boids that the flocks' counts ask for.
func restart() -> void:
	_simulation.stop()
	_table.touch()


## Takes steps at once, such as to let flocks form before the player sees them. They follow all
## changes so far, also with [member in_background].
func step(steps := 1) -> void:
	_surroundings.look_around(1)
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
## collider) and [code]boid[/code] (an id, or -1). Without [param solids] it meets only boids. It
## passes through the nodes in [param exclude], and through colliders that are on no layer of
## [param mask] or that it starts in, as Godot's rays do.
func cast(
	from: Vector3,
	to: Vector3,
	radius := 0.0,
	solids := true,
	mask := _ALL_LAYERS,
	exclude: Array[Node] = []
) -> Dictionary:
	var way := [_to_scene() * from, _to_scene() * to, _in_units(radius), solids]
	if solids and _current_engine():
		_finish_bakes(AABB(way[0], Vector3.ZERO).expand(way[1]).grow(way[2] + 0.01))
	var ignored := []
	var hit: Variant = _ask(&"cast", way + [ignored])
	while hit and _is_passed(hit[0], hit[4], mask, exclude):
		ignored.append(hit[0])
		hit = _ask(&"cast", way + [ignored])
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


## All boids, with their states and timers, for a saved game. For a rollback that goes on with the
## same bits, save [param with_level], which holds the colliders' meshes too.
func save_boids(with_level := false) -> PackedByteArray:
	return Saves.save_boids(self, with_level)


## Puts back what [method save_boids] gave. The nodes and the level stay as they are, and flocks
## are matched by their paths from this node.
func load_boids(bytes: PackedByteArray) -> Error:
	return Saves.load_boids(self, bytes)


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
	_placed_box = _carried_box()
	return {"origin": _placed_box.position, "size": _placed_box.size} if _placed_box != _box else {}


func _carried_box() -> Variant:
	if not _carrier or _box == null:
		return _box
	var lowering := Vector3.UP * _carrier.depth
	return AABB(_box.position + _carrier.offset - lowering, _box.size + lowering)


func _is_passed(path: String, distance: float, mask: int, exclude: Array[Node]) -> bool:
	var node := _node_of(path)
	if node in exclude:
		return true
	var layers: Variant = node.get("collision_layer") if node else null
	return (
		path.begins_with(Surroundings.PREFIX) and (distance == 0 or (layers and layers & mask == 0))
	)


func _outline() -> PackedVector3Array:
	return Space.box(origin, origin + size)


func _set_defaults() -> void:
	var box: Vector3 = Values.typed(keys.get("size", Space.SIZE), TYPE_VECTOR3)
	_table.defaults = {"size": Space.SIZE, "origin": Space.origin_for(box), "edges": "steer"}
	#region flat
	if _is_centered:
		_table.defaults.origin = -box / 2


func _center_box(is_centered: bool) -> void:
	if is_centered != _is_centered:
		_is_centered = is_centered
		_table.touch()
	#endregion


func _add_node(node: Node) -> void:
	if _members.is_named(node):
		Table.touch_all()
	if not Engine.is_editor_hint():
		_sight.add(node)


func _remove_node(node: Node) -> void:
	if _members.is_named(node):
		Table.touch_all()
	_sight.remove(node)


func _to_global() -> Transform3D:
	return global_transform.scaled_local(Vector3.ONE * unit)


func _to_scene() -> Transform3D:
	# A script may have just moved a lone flock, and its points have to land in the box as it will be.
	if _carrier and _carrier.follow(_simulation.running):
		_is_behind = true
	return _to_global().affine_inverse()


func _in_units(length: float) -> float:
	return length / Space.direction(_to_global(), Vector3.RIGHT).length()


func _node_of(path: String) -> Node:
	return (
		_surroundings.node_of(path)
		if path.begins_with(Surroundings.PREFIX)
		else _members.node_of(path)
	)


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
		_current_engine()
		_finish_bakes(null)
	return _ask(method, arguments, otherwise)


# Waits for the solids that reach into a box in the scene's axes, or with null for all.
func _finish_bakes(box: Variant) -> void:
	_surroundings.wait_for_bakes(box)
	if _simulation.running and _simulation.flush(threads):
		Table.touch_all()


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
	var is_due := not _simulation.running or not enabled or _stepping.is_due_within(seconds)
	# In the background the nodes are followed a frame early, and the level is searched in the frames
	# before that, so that the frame with the upload has no more to do.
	var follows := is_due
	if _stepping.is_in_background and enabled:
		follows = not _is_followed_for_step and _stepping.is_due_within(2 * seconds)
	if not (is_due or follows) or _stepping.dt < 3 * seconds or not enabled:
		_surroundings.look_around(0)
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


func _has_preview() -> bool:
	return _members.flocks.any(func(flock: Node3D) -> bool: return flock.preview)


func _age_scares(seconds: float) -> void:
	for path: String in _scares.keys():
		_scares[path] -= seconds
		if _scares[path] <= 0:
			_scares.erase(path)
			_simulation.drop(path)


func _follow_nodes() -> void:
	if _carrier:
		_carrier.follow(_simulation.running)
	# A transform that is scaled to nothing has no inverse.
	if Space.is_flat(global_transform):
		return
	if _members.have_groups_changed():
		Table.touch_all()
	var is_all_new := _structure != Table.structure or _own_version != _table.version
	var edited := _follow_members(is_all_new)
	_follow_level()
	_is_behind = false
	_follow_cameras()
	var was_running := _simulation.running
	if _members.flocks.is_empty():
		_simulation.stop()
	elif _simulation.flush(threads):
		is_all_new = true
	if _simulation.running and not was_running:
		_stepping.reset()
		_has_run = true
		is_all_new = true
	if is_all_new or edited:
		_dress(_members.flocks if is_all_new else edited.filter(_members.flocks.has))
		var messages := _messages(Engine.is_editor_hint() or not was_running)
		_members.report(messages, [] if is_all_new or Engine.is_editor_hint() else edited)


# Unless all are new, it returns the nodes of which a value has been set.
func _follow_members(is_all_new: bool) -> Array:
	var edited := []
	if is_all_new:
		_box = null if "open" in edges else AABB(origin, size)
		var box: Variant = _carried_box()
		_members.describe(_to_scene(), [box.position, box.end] if box else [])
	else:
		edited = _members.refresh() if _revision != Table.revision else []
		_members.follow(_to_scene())
	if is_all_new or edited.any(_members.flocks.has):
		_has_lod = _members.flocks.any(func(flock: Node3D) -> bool: return flock._has_lod())
		_surroundings.has_landers = _members.has_landers()
	_revision = Table.revision
	_structure = Table.structure
	_own_version = _table.version
	return edited


func _follow_level() -> void:
	var slack := _SLACK if _carrier and _carrier.offset else 0.0
	_surroundings.bakes_ahead = _simulation.running and enabled and not Engine.is_editor_hint()
	_surroundings.follow(self, _to_scene(), _carried_box(), slack)
	#region spatial
	if _carrier and _carrier.find_ground(_surroundings.arrivals):
		_surroundings.follow(self, _to_scene(), _carried_box(), slack)
	#endregion
	_surroundings.take_bakes(not _stepping.follows_the_clock)
	if _carrier and _carried_box() != _placed_box:
		_members.place_world()


func _dress(flocks: Array) -> void:
	if _simulation.running:
		_stepping.dt = _simulation.engine().dt()
	for flock: Node3D in flocks:
		var path := _members.path_of(flock)
		flock._dress(path.trim_prefix("species.") if _simulation.has(path) else "")
	if flocks or _members.flocks.is_empty():
		_drawing.set_painters(
			_members.flocks.map(func(flock: Node3D) -> RefCounted: return flock._painter)
		)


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
		if _has_told_of_platform and not Engine.is_editor_hint():
			return []
		_has_told_of_platform = true
		return ["Volery has no library for this platform, so its flocks are empty."]
	if _members.flocks.is_empty():
		var is_intended := _has_run and not Engine.is_editor_hint()
		return [] if is_intended else ["This world has no boids. Add a VoleryFlock3D under it."]
	var messages := _simulation.faults.values()
	if _simulation.running and with_advice:
		for advice: String in _simulation.engine().scene_warnings():
			if not advice.begins_with(Surroundings.PREFIX) and not advice.begins_with("goals.:"):
				messages.append(advice)
	return messages.map(_with_node_names)


func _with_node_names(message: String) -> String:
	var found := RegEx.create_from_string(r"obstacles\.:[-:\w]+").search(message)
	var node := _surroundings.node_of(found.get_string()) if found else null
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
