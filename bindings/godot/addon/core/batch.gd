@tool
extends RefCounted
# A MultiMesh, and the arrays that the engine writes for it.

const Interpolator := preload("interpolator.gd")

var multimesh := MultiMesh.new()
var interpolator := Interpolator.new()
var buffer := PackedFloat32Array()

var _stride: int


func _init(flat: bool) -> void:
	multimesh.transform_format = MultiMesh.TRANSFORM_2D if flat else MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = true
	_stride = 12 if flat else 16


# The Compatibility renderer multiplies a vertex's color by its instance's whenever there is custom
# data. So a mesh with colors needs white instances, which take four more floats each.
func set_use_colors(use_colors: bool) -> void:
	if multimesh.use_colors == use_colors:
		return
	multimesh.visible_instance_count = 0
	multimesh.instance_count = 0
	multimesh.use_colors = use_colors
	_stride += 4 if use_colors else -4
	buffer.clear()


# Uploads what the engine has written. `rewind` is 0 unless that has motion.
func upload(count: int, box: AABB, has_motion: bool, rewind: float) -> void:
	if count > 0:
		if multimesh.instance_count * _stride != buffer.size():
			multimesh.visible_instance_count = 0
			multimesh.instance_count = roundi(buffer.size() / float(_stride))
		# Without a box Godot would go through all instances to find one.
		multimesh.custom_aabb = box
		multimesh.buffer = buffer
		interpolator.upload(has_motion)
		interpolator.rewind(rewind)
	if multimesh.visible_instance_count != count:
		multimesh.visible_instance_count = count
