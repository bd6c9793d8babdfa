@tool
extends RefCounted
# Gives a flock's materials what interpolation.gdshaderinc and clips.gdshaderinc need.

const BYTES_PER_BOID := 32
const TEXELS_PER_BOID := 2
const BOIDS_PER_ROW := 1024

# For the id of each material that interpolates, the number of flocks that it draws.
static var _users := {}

# The engine writes these two.
var motion := PackedByteArray()
var clips := PackedByteArray()
# The vertex animation texture of the flock's model, if it has one.
var poses: Texture2D:
	set(value):
		poses = value
		_is_bound = false
# Whether any material is a ShaderMaterial, which may go by INSTANCE_ID.
var has_shaders := false

var _motion_texture := ImageTexture.new()
var _clip_texture := ImageTexture.new()
var _signature := []
var _all_interpolate := false
var _ids := PackedInt64Array()
var _rids: Array[RID] = []
var _is_bound := false


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		# No method can be called any more.
		for id in _ids:
			_users[id] -= 1
			if _users[id] == 0:
				_users.erase(id)


# Null stands for a surface with no material.
func set_materials(materials: Array) -> void:
	var signature := []
	for material: Material in materials:
		signature.append(material)
		signature.append(material.shader if material is ShaderMaterial else null)
	if signature == _signature and not Engine.is_editor_hint():
		return
	_signature = signature
	_count_users(_ids, -1)
	_ids.clear()
	_rids.clear()
	_is_bound = false
	_all_interpolate = true
	has_shaders = false
	for material: Material in materials:
		has_shaders = has_shaders or material is ShaderMaterial
		if not _interpolates(material):
			_all_interpolate = false
		elif material.get_instance_id() not in _ids:
			_ids.append(material.get_instance_id())
			_rids.append(material.get_rid())
	_count_users(_ids, 1)


# A material has room for the motion of only one flock.
func is_usable() -> bool:
	for id in _ids:
		if _users[id] > 1:
			_is_bound = false
			return false
	return _all_interpolate


# What is set through the server isn't saved with a user's material.
func upload(has_motion: bool) -> void:
	if has_motion:
		_fill(_motion_texture, motion)
	if poses:
		_fill(_clip_texture, clips)
	if _is_bound:
		return
	_is_bound = true
	for rid in _rids:
		RenderingServer.material_set_param(rid, &"step_motion", _motion_texture.get_rid())
		if poses:
			RenderingServer.material_set_param(rid, &"step_clips", _clip_texture.get_rid())
			RenderingServer.material_set_param(rid, &"baked_poses", poses.get_rid())


# `share` is how much of the step's motion is taken back, from 0 to 1.
func rewind(share: float) -> void:
	for rid in _rids:
		RenderingServer.material_set_param(rid, &"step_rewind", share)


static func _fill(texture: ImageTexture, bytes: PackedByteArray) -> void:
	var boids := roundi(bytes.size() / float(BYTES_PER_BOID))
	var size := Vector2i(
		TEXELS_PER_BOID * mini(boids, BOIDS_PER_ROW), ceili(boids / float(BOIDS_PER_ROW))
	)
	var image := Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBAF, bytes)
	if Vector2i(texture.get_size()) == size:
		texture.update(image)
	else:
		texture.set_image(image)


static func _interpolates(material: Material) -> bool:
	if material is not ShaderMaterial or not material.shader:
		return false
	return material.shader.get_shader_uniform_list().any(
		func(uniform: Dictionary) -> bool: return uniform.name == "step_rewind"
	)


static func _count_users(ids: PackedInt64Array, change: int) -> void:
	for id in ids:
		_users[id] = _users.get(id, 0) + change
		if _users[id] == 0:
			_users.erase(id)
