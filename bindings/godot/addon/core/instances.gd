@tool
@abstract
extends RefCounted
# Has the engine write a flock's instances, and uploads them.

# As the flock's `culling`.
enum Culling { AUTO, ALWAYS, NEVER }
# As the engine's InstanceOrder.
enum Order { ANY, BY_ID, ALL_BY_ID }

const Batch := preload("batch.gd")
const Values := preload("values.gd")

const COLOR_BY := ["species", "boid", "heading", "speed", "state"]
# A model that is bent reaches at most this many times as far from its origin.
const BENT_REACH := 1.5
# As in boid.gdshaderinc.
const COLORS_PER_STATE := 8

var multimesh: MultiMesh
# The flock's name in the engine, or nothing while it isn't running.
var species := ""
# Its place among the flocks that the engine draws.
var index := 0
var scale := 1.0
var culling := Culling.AUTO
# Its keys are the ids of the boids that aren't drawn.
var hidden := {}
# Whether a script has the view, and so may read or change it at any time.
var is_view_shared := false
# Whether what was last uploaded changes between steps.
var is_moving := false

var _view: Node
# The second batch has the boids that are far away, if the flock has a simpler mesh for them.
var _near: Batch
var _far: Batch
var _has_own_materials := false
# What the engine's `looks` gives for the species, and for each state.
var _look := {}
var _state_looks := []
var _state_scales := PackedFloat32Array()
var _holds_motion := false

# All that draw the instances, with null for a surface that has none.
@abstract func _materials() -> Array

@abstract func _casts_shadows() -> bool


func _init(view: Node, flat: bool) -> void:
	_view = view
	_near = Batch.new(flat)
	_far = Batch.new(flat)
	multimesh = _near.multimesh


func set_looks(looks: Array) -> void:
	_look = looks[0]
	_state_looks = looks.slice(1)
	_state_scales = _state_looks.map(func(look: Dictionary) -> float: return look.size / _look.size)
	if _state_scales.count(1) == _state_scales.size():
		_state_scales.clear()


# The members of the engine's DrawSettings, in their order.
func settings() -> Array:
	var body := multimesh.mesh.get_aabb() if multimesh.mesh else AABB()
	if multimesh.mesh is ArrayMesh and multimesh.mesh.custom_aabb:
		body = multimesh.mesh.custom_aabb
	var largest: float = absf(scale) * (Array(_state_scales).max() if _state_scales else 1.0)
	# A shader may lift or lower the whole model by as much as a body's radius.
	var lift: float = _state_looks.map(func(look: Dictionary) -> float: return look.radius).max()
	var is_alive := is_instance_valid(_view)
	return [
		species,
		scale,
		BENT_REACH * largest * body.position.abs().max(body.end.abs()).length() + lift,
		culling == Culling.ALWAYS or (culling == Culling.AUTO and not is_view_shared),
		is_alive and _view.is_visible_in_tree(),
		is_alive and _casts_shadows(),
		multimesh.use_colors,
		_far_distance(),
		_state_scales,
		PackedInt64Array(hidden.keys())
	]


# With `wants_motion`, the shaders interpolate if they can. `keeps_indices` leaves no boid out.
func upload(engine: RefCounted, rewind: float, wants_motion: bool, keeps_indices: bool) -> void:
	is_moving = false
	if not is_instance_valid(_view):
		return
	_holds_motion = _can_interpolate() and wants_motion
	var arguments := [index, Order.ALL_BY_ID if keeps_indices else _order()]
	for batch: Batch in [_near, _far]:
		arguments.append_array([batch.buffer, null, null])
		if _holds_motion:
			arguments[-2] = batch.interpolator.motion
		if _near.interpolator.poses:
			arguments[-1] = batch.interpolator.clips
	var filled: Variant = engine.callv(&"fill", arguments)
	if not filled:
		filled = [0, 0, Vector3.ZERO, Vector3.ZERO, true]
	var box := AABB(filled[2], filled[3] - filled[2])
	_near.upload(filled[0], box, _holds_motion, rewind if _holds_motion else 0.0)
	_far.upload(filled[1], box, _holds_motion, rewind if _holds_motion else 0.0)
	if filled[0] + filled[1] > 0:
		_set_box(box)
		is_moving = not filled[4]


# Shows another moment of the same step. Returns false if that takes an upload.
func rewind(share: float) -> bool:
	if not _holds_motion or ((_has_own_materials or is_view_shared) and not _can_interpolate()):
		return false
	_near.interpolator.rewind(share)
	_far.interpolator.rewind(share)
	return true


# In units. With 0, all boids are in the near batch.
func _far_distance() -> float:
	return 0


func _set_box(_box: AABB) -> void:
	pass


func _can_interpolate() -> bool:
	if (_has_own_materials or is_view_shared) and is_instance_valid(_view):
		_near.interpolator.set_materials(_materials())
	return _near.interpolator.is_usable()


# The order in which boids overlap shows in 2D, and may in a material that isn't the add-on's.
func _order() -> Order:
	if culling == Culling.NEVER:
		return Order.ALL_BY_ID
	if (
		culling == Culling.AUTO
		and (is_view_shared or _has_own_materials and _near.interpolator.has_shaders)
	):
		return Order.ALL_BY_ID
	var is_flat := multimesh.transform_format == MultiMesh.TRANSFORM_2D
	return Order.BY_ID if is_flat or _has_own_materials or is_view_shared else Order.ANY


# A user's own model keeps its colors unless the species or the state has been given some.
func _material_for(shader: Shader, is_default: bool) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	var colors := _colors_of(_look, is_default)
	material.set_shader_parameter(&"colors", colors)
	material.set_shader_parameter(&"color_count", colors.size())
	material.set_shader_parameter(&"color_by", COLOR_BY.find(_look.color_by))
	material.set_shader_parameter(&"state_count", _state_looks.size())
	var state_colors := PackedColorArray()
	var colorings := PackedVector2Array()
	for look: Dictionary in _state_looks:
		var own := _colors_of(look, is_default)
		var is_same_look: bool = own == colors and look.color_by == _look.color_by
		colorings.append(Vector2(0 if is_same_look else own.size(), COLOR_BY.find(look.color_by)))
		own.resize(COLORS_PER_STATE)
		state_colors.append_array(own)
	material.set_shader_parameter(&"state_colors", state_colors)
	material.set_shader_parameter(&"state_colorings", colorings)
	return material


# For each value that `key_of` gives for a state's look, the bits of the states that have it.
func _states_by(key_of: Callable) -> Dictionary:
	var masks := {}
	for state in _state_looks.size():
		var key: Variant = key_of.call(_state_looks[state])
		masks[key] = masks.get(key, 0) | 1 << state
	return masks


static func _colors_of(look: Dictionary, is_default: bool) -> PackedColorArray:
	if is_default or look.has_color:
		return Values.typed(look.color, TYPE_PACKED_COLOR_ARRAY)
	return [Color.WHITE]
