@tool
@abstract
extends RefCounted
# A flock's MultiMesh, and the buffer that the engine writes for it.

# As the flock's `culling`.
enum Culling { AUTO, ALWAYS, NEVER }
# As the engine's InstanceOrder.
enum Order { ANY, BY_ID, ALL_BY_ID }

const Interpolator := preload("interpolator.gd")
const Values := preload("values.gd")

const COLOR_BY := ["species", "boid", "heading", "speed", "state"]
# A model that is bent reaches at most this many times as far from its origin.
const BENT_REACH := 1.5

var multimesh := MultiMesh.new()
# The flock's name in the engine, or nothing while it isn't running.
var species := ""
# Its place among the flocks that the engine draws.
var index := 0
var scale := 1.0
var culling := Culling.AUTO
# Whether a script has the view, and so may read or change it at any time.
var is_view_shared := false
# Whether what was last uploaded changes between steps.
var is_moving := false

var _view: Node
var _interpolator := Interpolator.new()
var _has_own_materials := false
# How far the shader may move the whole model, in units.
var _lift := 0.0
var _buffer := PackedFloat32Array()
var _stride: int
var _holds_motion := false

# All that draw the instances, with null for a surface that has none.
@abstract func _materials() -> Array

@abstract func _casts_shadows() -> bool

@abstract func _set_box(box: AABB) -> void


func _init(view: Node, flat: bool) -> void:
	_view = view
	multimesh.transform_format = MultiMesh.TRANSFORM_2D if flat else MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = true
	_stride = 12 if flat else 16


# The members of the engine's DrawSettings, in their order.
func settings() -> Array:
	var body := multimesh.mesh.get_aabb() if multimesh.mesh else AABB()
	var radius := (
		BENT_REACH * absf(scale) * body.position.abs().max(body.end.abs()).length() + _lift
	)
	var is_alive := is_instance_valid(_view)
	return [
		species,
		scale,
		radius,
		culling == Culling.ALWAYS or (culling == Culling.AUTO and not is_view_shared),
		is_alive and _view.is_visible_in_tree(),
		is_alive and _casts_shadows(),
		multimesh.use_colors
	]


# With `wants_motion`, the shaders interpolate if they can. `keeps_indices` leaves no boid out.
func upload(engine: RefCounted, rewind: float, wants_motion: bool, keeps_indices: bool) -> void:
	is_moving = false
	if not is_instance_valid(_view):
		return
	_holds_motion = _can_interpolate() and wants_motion
	var order := Order.ALL_BY_ID if keeps_indices else _order()
	var motion: Variant = null
	if _holds_motion:
		motion = _interpolator.motion
	var filled: Variant = engine.fill(index, _buffer, motion, order)
	var count: int = filled[0] if filled else 0
	if count > 0:
		if multimesh.instance_count * _stride != _buffer.size():
			multimesh.visible_instance_count = 0
			multimesh.instance_count = roundi(_buffer.size() / float(_stride))
		# Without a box Godot would go through all instances to find one.
		_set_box(AABB(filled[1], filled[2] - filled[1]))
		multimesh.buffer = _buffer
		if _holds_motion:
			_interpolator.upload()
		_interpolator.rewind(rewind if _holds_motion else 0.0)
		is_moving = not filled[3]
	if multimesh.visible_instance_count != count:
		multimesh.visible_instance_count = count


# Shows another moment of the same step. Returns false if that takes an upload.
func rewind(share: float) -> bool:
	if not _holds_motion or ((_has_own_materials or is_view_shared) and not _can_interpolate()):
		return false
	_interpolator.rewind(share)
	return true


# The Compatibility renderer multiplies a vertex's color by its instance's whenever there is custom
# data. So a mesh with colors needs white instances, which take four more floats each.
func _set_use_colors(use_colors: bool) -> void:
	if multimesh.use_colors == use_colors:
		return
	multimesh.visible_instance_count = 0
	multimesh.instance_count = 0
	multimesh.use_colors = use_colors
	_stride += 4 if use_colors else -4
	_buffer.clear()


func _can_interpolate() -> bool:
	if (_has_own_materials or is_view_shared) and is_instance_valid(_view):
		_interpolator.set_materials(_materials())
	return _interpolator.is_usable()


# The order in which boids overlap shows in 2D, and may in a material that isn't the add-on's.
func _order() -> Order:
	if culling == Culling.NEVER:
		return Order.ALL_BY_ID
	if (
		culling == Culling.AUTO
		and (is_view_shared or _has_own_materials and _interpolator.has_shaders)
	):
		return Order.ALL_BY_ID
	var is_flat := multimesh.transform_format == MultiMesh.TRANSFORM_2D
	return Order.BY_ID if is_flat or _has_own_materials or is_view_shared else Order.ANY


# A user's own model keeps its colors unless the species has been given some.
static func material_for(shader: Shader, kind: VolerySpecies, is_default: bool) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	var colors := (
		kind.look_color
		if is_default or "look.color" in kind.keys
		else PackedColorArray([Color.WHITE])
	)
	material.set_shader_parameter(&"color_count", colors.size())
	material.set_shader_parameter(&"color_by", COLOR_BY.find(kind.look_color_by))
	material.set_shader_parameter(&"state_count", maxi(kind.states.size(), 1))
	material.set_shader_parameter(&"colors", colors)
	return material
