@tool
@icon("../icons/flock_3d.svg")
class_name VoleryFlock3D
extends VoleryNode3D
## Boids of one species, drawn as one MultiMesh.
##
## Under a [VoleryWorld3D] it shares that world with other flocks. Anywhere else it has a world of
## its own, whose box stays around the node. Points and distances in its methods and signals are
## global, and a boid's id is never used again.

## An emitter has borne a boid.
signal born(id: int, emitter: Node, at: Vector3)
## A sink has removed one.
signal removed(id: int, sink: Node, at: Vector3)
## One has caught the boid [param prey], which is gone.
signal caught(id: int, prey: int, at: Vector3)
## A trigger has put one into a state.
signal state_changed(id: int, state: String, at: Vector3)
## One has landed on a perch, an obstacle or a collider, or with null on the box's floor.
signal landed(id: int, on: Node, at: Vector3)
## One has left the ground or its perch.
signal took_off(id: int, at: Vector3)
## One has come within a goal's [member VoleryGoal3D.arrive].
signal arrived(id: int, goal: Node, at: Vector3)
## One has run into an obstacle or a collider.
signal hit(id: int, obstacle: Node, at: Vector3)
## One has come into a monitorable area that is on a layer of the world's mask.
signal entered_area(id: int, area: Area3D, at: Vector3)

## How the add-on's shader bends a model.
enum Motion { NONE, WINGS, FINS, LEGS }

## When boids that no camera sees are left out of the MultiMesh.
enum Culling {
	AUTO,  ## Unless a script has called [method get_view]. A shader of your own gets all or none.
	ALWAYS,  ## The instances are then those that may be seen.
	NEVER,  ## For a camera that isn't a node.
}

#region flat
## Whether a texture or sprite turns with its boid, or stays upright and flips to face left.
enum Facing {
	AUTO,  ## Sprite frames stay upright, and a texture turns.
	TURN,
	UPRIGHT,
}

#endregion
const Areas := preload("../core/areas_3d.gd")
const Model := preload("../core/model_3d.gd")
const Painter := preload("../core/painter_3d.gd")

# The pull toward home, in top speeds per second.
const _HOME_RATE := 2.0
# In the order of the engine's events.
const _SIGNALS: Array[StringName] = [
	&"born", &"removed", &"caught", &"state_changed", &"landed", &"took_off", &"arrived", &"hit"
]
# Where the name that comes with an event is looked up.
const _SECTIONS := {
	&"born": ["emitters."],
	&"removed": ["sinks."],
	&"landed": ["perches.", "obstacles."],
	&"arrived": ["goals."],
	&"hit": ["obstacles."],
}

## How the boids behave. Without one, they take the defaults.
@export var species: VolerySpecies:
	set(value):
		species = value
		_table.touch()

#region spatial
## An animated model, such as an imported glTF. It keeps its materials, is scaled to
## [member VolerySpecies.look_size], and plays [member VolerySpecies.look_clip]. It takes the place
## of [member mesh].
@export var model_scene: PackedScene:
	set(value):
		model_scene = value
		_set_model(value)

## Boids farther from every camera than this many times their size take a simpler mesh of
## [member model_scene]. With 0, none do.
@export_range(0, 200, 1, "or_greater") var far_mesh_distance := 25.0:
	set(value):
		far_mesh_distance = value
		_table.touch()

#endregion
#region flat
## Animated sprites that face +X. A state plays the animation of its own name, or else its
## [member VoleryState.look_clip]. They take the place of [member texture].
@export var sprite_frames: SpriteFrames:
	set(value):
		sprite_frames = value
		_set_model(value)

## Whether a texture or sprite turns with its boid.
@export var facing := Facing.AUTO:
	set(value):
		facing = value
		_table.touch()

#endregion
## A boid's model, which faces +Z. Without one, the species'
## [member VolerySpecies.look_shape] is drawn.
@export var mesh: Mesh:
	set(value):
		_watch(mesh, value)
		mesh = value

## Scales that model.
@export_range(0.01, 10, 0.001, "or_greater", "exp") var mesh_scale := 1.0:
	set(value):
		mesh_scale = value
		_table.touch()

## Bends that model in time with each boid's beat or stride.
@export var motion := Motion.NONE:
	set(value):
		motion = value
		_table.touch()

## Replaces the boids' material. In a shader, INSTANCE_CUSTOM holds a boid's phase, effort, state
## and own number. One that doesn't use interpolation.gdshaderinc costs an upload in each frame.
@export var boid_material: Material:
	set(value):
		boid_material = value
		_table.touch()

## When boids that no camera sees, and whose shadows none sees, are left out of the MultiMesh.
@export var culling := Culling.AUTO:
	set(value):
		culling = value
		_painter.culling = value as Painter.Culling
		_redraw()

## Boids that are farther than this from the node turn back toward it, and spawn within it. With 0
## they roam freely.
@export_range(0, 200, 0.1, "or_greater") var home_radius := 0.0:
	set(value):
		home_radius = value
		_table.touch()
		_place_home()

## Whether the flock moves in the editor.
@export var preview := true:
	set(value):
		preview = value
		_table.touch()

# The build adds a property for each key here.

var _view := MultiMeshInstance3D.new()
var _painter := Painter.new(_view)
var _default_species := VolerySpecies.new()
var _own_world: VoleryWorld3D
# Its boids while it is switched off, as the engine's `copy_boids` gives them.
var _stored_boids := []
var _home: VoleryGoal3D
var _is_shown := true
var _areas := Areas.new()
var _model: Model
var _outfit := []
var _outfit_warning := ""


func _init() -> void:
	# The engine has interpolated already.
	_view.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	#region spatial
	# An interpolated parent would still shake it.
	_view.top_level = true
	#endregion
	add_child(_view, false, INTERNAL_MODE_BACK)
	_view.visibility_changed.connect(_redraw)
	set_notify_transform(true)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED:
		_place_view()
	if what == NOTIFICATION_INTERNAL_PHYSICS_PROCESS and has_connections(&"entered_area"):
		for entry: Array in _areas.find_entries(self):
			# An earlier receiver may have freed the area.
			if is_instance_valid(entry[1]):
				entered_area.emit(entry[0], entry[1], entry[2])
	if what != NOTIFICATION_ENTER_TREE:
		return
	set_physics_process_internal(not Engine.is_editor_hint())
	var is_alone := super._host() == null
	if is_alone and not _own_world:
		_own_world = VoleryWorld3D.new()
		_own_world.name = "World"
		if not Engine.is_editor_hint():
			_own_world.top_level = true
			_own_world._carrier = VoleryWorld3D.Carrier.new(_own_world, self)
		add_child(_own_world, false, INTERNAL_MODE_BACK)
		_place_home()
	elif _own_world and not is_alone:
		_own_world.free()
		_own_world = null


func _get_configuration_warnings() -> PackedStringArray:
	var all := (
		super()
		+ (
			_own_world._get_configuration_warnings()
			if _own_world and enabled
			else PackedStringArray()
		)
	)
	return all + PackedStringArray([_outfit_warning] if _outfit_warning else [])


## The world that it lives in, which may be its own. Null before it is in the tree.
func get_world() -> VoleryWorld3D:
	return _host()


## The node that draws the boids, such as for setting its layers. See [member culling].
func get_view() -> MultiMeshInstance3D:
	if not _painter.is_view_shared:
		_painter.is_view_shared = true
		_redraw()
		if is_inside_tree() and get_world():
			get_world()._update_drawing()
	return _view


## How many boids there are now.
func get_boid_count() -> int:
	return _ask(&"count", [], 0)


## The boids' ids, in rising order. That is also the order of the MultiMesh's instances, unless
## [member culling] is Always.
func get_ids() -> PackedInt64Array:
	return _ask(&"ids", [], PackedInt64Array())


## Where the boids are drawn, in the order of [method get_ids].
func get_positions() -> PackedVector3Array:
	var positions: PackedVector3Array = _ask(&"positions", [], PackedVector3Array())
	return get_world()._to_global() * positions if positions else positions


## A boid's [code]position[/code], [code]velocity[/code] and [code]state[/code] after the last step.
## The result is empty if this flock has no such boid.
func get_boid(id: int) -> Dictionary:
	var engine := get_world()._current_engine() if is_inside_tree() else null
	var boid: Variant = engine.boid(id) if engine else null
	if not boid or boid[0] != _painter.species:
		return {}
	var to_global := get_world()._to_global()
	return {
		"position": to_global * boid[1],
		"velocity": Space.direction(to_global, boid[2]),
		"state": boid[3]
	}


## Where a boid is drawn, and which way it faces, without any scale of its model. For an id that
## this flock lacks, the result is this node's own transform.
func get_boid_transform(id: int) -> Transform3D:
	var columns: Variant = _ask(&"transform", [id], false)
	if not columns:
		return global_transform
	return (get_world()._to_global() * Space.from_columns(columns)).orthonormalized()


## The mean of where its boids are drawn or, without any, this node's position.
func get_center() -> Vector3:
	var center: Variant = _ask(&"center", [], false)
	return global_position if center is bool else get_world()._to_global() * center


## Hides a boid that goes on flocking, such as to draw a node of your own at
## [method get_boid_transform], or shows it again.
func set_boid_visible(id: int, is_drawn: bool) -> void:
	if is_drawn:
		_painter.hidden.erase(id)
	else:
		_painter.hidden[id] = true
	_redraw()


## The ids of this flock's boids within a radius, the closest first.
func find_within(point: Vector3, radius: float) -> PackedInt64Array:
	if not is_inside_tree():
		return []
	return _ask(
		&"within",
		[get_world()._to_scene() * point, get_world()._in_units(radius)],
		PackedInt64Array()
	)


## The ids of this flock's closest boids, the closest first.
func find_nearest(point: Vector3, how_many := 1) -> PackedInt64Array:
	if not is_inside_tree():
		return []
	return _ask(&"nearest", [get_world()._to_scene() * point, how_many], PackedInt64Array())


## Adds a boid, and returns its id, or -1 if it is refused.
func add_boid(at: Vector3, velocity := Vector3.ZERO) -> int:
	if not is_inside_tree():
		return -1
	var to_scene := get_world()._to_scene()
	var id: int = _ask(&"add", [to_scene * at, Space.direction(to_scene, velocity)], -1)
	get_world()._drawing.is_edited = true
	return id


## Removes boids, or none if one of them is gone already.
func remove_boids(ids: PackedInt64Array) -> Error:
	return _change(&"remove", [ids])


## Puts boids into a state, and starts their time in it anew.
func set_state(ids: PackedInt64Array, state: String) -> Error:
	return _change(&"set_state", [ids, state])


## Gives boids their own values of a key such as "speed.max". NAN is their species' again.
func set_trait(key: String, ids: PackedInt64Array, values: PackedFloat32Array) -> Error:
	return _change(&"set_trait", [key, ids, values])


## Takes over boids from other flocks of its world. Their ids last.
func adopt(ids: PackedInt64Array) -> Error:
	get_boid_count()
	return _change(&"set_species", [ids, _painter.species])


## Drives this flock's boids away from a point for a while. With a [param state], those within the
## radius also enter that.
func scare(point: Vector3, radius: float, seconds := 1.0, state := "") -> void:
	var ids := find_within(point, radius)
	if _painter.species:
		get_world()._scare(point, radius, seconds, {"species": _painter.species})
	if state:
		set_state(ids, state)


func _section() -> String:
	return "species"


func _host() -> Node3D:
	return _own_world if _own_world else super()


func _place_home() -> void:
	if _home and not _has_home():
		_home.free()
		_home = null
	elif _has_home():
		if not _home:
			_home = VoleryGoal3D.new()
			_home.name = "HomeRange"
			add_child(_home, false, INTERNAL_MODE_BACK)
		_home.inner_radius = home_radius
	#region flat
	if _own_world:
		_own_world._center_box(_has_home())
	#endregion


func _has_home() -> bool:
	return home_radius > 0 and is_finite(home_radius)


func _switch_off() -> void:
	if _painter.species and not Engine.is_editor_hint():
		_stored_boids = _ask(&"copy_boids", [], [])


func _version() -> int:
	return maxi(super(), _kind()._version())


func _kind() -> VolerySpecies:
	return species if species else _default_species


func _described(context: Dictionary, path: String, faults: PackedStringArray) -> Dictionary:
	_kind()._table.defaults = {"look.shape": Space.SHAPE}
	var own := _kind()._described(context, path, faults).merged(super(context, path, faults), true)
	var of_model := _model.keys_for(own, faults) if _model else {}
	for key: String in of_model:
		context["%s.%s" % [path, key]] = of_model[key]
	if _home:
		_tune_home()
	return own.merged(of_model, true)


# A goal's usual weight follows the fastest flock of the world, and is too gentle for a fence.
func _tune_home() -> void:
	var weight := _HOME_RATE * minf(_kind().speed_max, 1e8)
	if _home.keys.get("weight") != weight:
		_home.weight = weight


func _set_model(source: Resource) -> void:
	_model = Model.of(source) if source else null
	_table.touch()


func _placed(place: Transform3D) -> Dictionary:
	var placed := {}
	if "spawn.radius" in keys and is_finite(spawn_radius):
		placed["spawn.at"] = place.origin
	elif _home and "spawn.radius" not in keys:
		placed["spawn.at"] = place.origin
		placed["spawn.radius"] = home_radius
	#region spatial
	elif _own_world and _own_world._carrier and _kind().keys.get("gait") == "walk":
		# Dropped from anywhere in the box, some would land under a slope. The center is well above
		# the ground on which the node stands.
		placed["spawn.at"] = place.origin + Vector3.UP * 1.5
		placed["spawn.radius"] = _own_world.size.x / 2
	#endregion
	if "spawn.heading" in keys:
		placed["spawn.heading"] = Space.direction(place, spawn_heading)
	return placed


func _outline() -> PackedVector3Array:
	return Space.ball(spawn_radius)


func _leave(world: int) -> void:
	super(world)
	_show_view(false)


func _ask(method: StringName, arguments: Array, otherwise: Variant) -> Variant:
	if (
		not is_inside_tree()
		or not enabled
		or not get_world()._current_engine()
		or not _painter.species
	):
		return otherwise
	return get_world()._ask(method, [_painter.species] + arguments, otherwise)


func _change(method: StringName, arguments: Array) -> Error:
	if not is_inside_tree():
		return ERR_UNCONFIGURED
	get_world()._drawing.is_edited = true
	return OK if get_world()._ask(method, arguments) else ERR_INVALID_PARAMETER


# `species_name` is empty if the engine has refused the flock.
func _dress(species_name: String) -> void:
	_painter.species = species_name
	_show_view(species_name != "" and (preview or not Engine.is_editor_hint()))
	if not species_name:
		return
	var engine := get_world()._simulation.engine()
	if _stored_boids and not engine.replace_boids(species_name, _stored_boids[0], _stored_boids[1]):
		push_error(engine.error())
	_stored_boids = []
	var model_id: Variant = engine.model_id(species_name)
	if model_id == null:
		push_error(engine.error())
	var looks: Array = engine.looks(species_name)
	var outfit := [mesh, mesh_scale, motion, boid_material, _unit, looks, model_id]
	outfit += [_model, _model.revision] if _model else []
	#region spatial
	_painter.far_mesh_distance = far_mesh_distance
	#endregion
	#region flat
	outfit.append(facing)
	#endregion
	if outfit != _outfit or (Engine.is_editor_hint() and not model_id):
		_outfit = outfit
		_painter.set_looks(looks)
		_outfit_warning = _painter.dress(self, engine.model(species_name) if model_id else {})
	_place_view()


# A view that a script has hidden stays so while the flock goes on running.
func _show_view(is_shown: bool) -> void:
	if is_shown != _is_shown:
		_is_shown = is_shown
		_view.visible = is_shown


func _has_lod() -> bool:
	return "lod.near" in _kind().keys or "lod.far" in _kind().keys


func _redraw() -> void:
	if is_inside_tree() and get_world():
		get_world()._drawing.are_settings_stale = true


# The instances are in the scene's axes, wherever this node is.
func _place_view() -> void:
	var world := get_world() if _view.is_inside_tree() else null
	if world and world.is_inside_tree() and not Space.is_flat(global_transform):
		_view.global_transform = world._to_global()
		#region spatial
		# The view would tell the server only in the next frame. Forcing its update would break the list
		# of moved nodes, if Godot is going through that.
		RenderingServer.instance_set_transform(_view.get_instance(), _view.global_transform)
		#endregion


# Takes and returns the bits of kinds of events.
func _kinds_listened_to(among: int) -> int:
	var kinds := 0
	for kind in _SIGNALS.size():
		if among >> kind & 1 and has_connections(_SIGNALS[kind]):
			kinds |= 1 << kind
	return kinds


func _tell(kind: int, id: int, other: int, about: String, at: Vector3) -> void:
	match _SIGNALS[kind]:
		&"caught":
			caught.emit(id, other, at)
		&"state_changed":
			state_changed.emit(id, about, at)
		&"took_off":
			took_off.emit(id, at)
		var event:
			var node: Node = null
			for section: String in _SECTIONS[event]:
				node = node if node or not get_world() else get_world()._node_of(section + about)
			emit_signal(event, id, node, at)
