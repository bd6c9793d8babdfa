@tool
extends "instances.gd"
# Dresses a 3D flock.

const BODY := preload("../shaders/body.gdshader")
const Materials := preload("materials.gd")
# As in clips.gdshaderinc.
const POSE_WIDTH := 4096

# In lengths of the model.
var far_mesh_distance := 0.0

var _far_view: MultiMeshInstance3D


func _init(view: MultiMeshInstance3D) -> void:
	super(view, false)
	# A static mesh is baked into lightmaps, VoxelGI and SDFGI, where it would leave its shadow.
	view.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC


# `model` is what the engine has baked, or else empty. Returns a warning, or nothing.
func dress(flock: Node3D, model: Dictionary) -> String:
	var mesh: Mesh = null if model else flock.mesh
	var is_empty := mesh and mesh.get_surface_count() == 0
	if is_empty:
		mesh = null
	_view.multimesh = multimesh
	_view.material_override = flock.boid_material
	scale = flock.mesh_scale / flock._unit if mesh else _look.size
	_near.interpolator.poses = null
	_far.multimesh.mesh = null
	if model:
		_dress_model(model, flock._model.materials if flock._model else {})
	elif mesh:
		multimesh.mesh = _animated(mesh, flock.motion) if flock.motion else mesh
	else:
		multimesh.mesh = _default_body()
	for batch: Batch in [_near, _far]:
		batch.set_use_colors(not model.is_empty() or (mesh and _reads_colors(mesh)))
	_has_own_materials = flock.boid_material or (mesh and not flock.motion)
	_near.interpolator.set_materials(_materials())
	_far.interpolator.set_materials(_passes(_surface_materials(_far.multimesh.mesh)))
	return "The mesh has no surfaces, so the default body is drawn." if is_empty else ""


func _materials() -> Array:
	var override: Material = _view.material_override
	var materials := [override] if override else _surface_materials(multimesh.mesh)
	return _passes(materials + ([_view.material_overlay] if _view.material_overlay else []))


func _casts_shadows() -> bool:
	return _view.cast_shadow != GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


# What a script sets on the view or on `boid_material` wouldn't reach the far one.
func _far_distance() -> float:
	var splits := _far.multimesh.mesh and not is_view_shared and not _has_own_materials
	return far_mesh_distance * scale if splits else 0.0


# Each shape is a surface, which shows only the boids in the states that have it.
func _default_body() -> Mesh:
	var mesh := ArrayMesh.new()
	var masks := _states_by(func(look: Dictionary) -> String: return look.shape)
	for shape: String in masks:
		var body: Dictionary = Values.new_engine().body(shape, false)
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = body.points
		arrays[Mesh.ARRAY_NORMAL] = body.normals
		arrays[Mesh.ARRAY_INDEX] = body.corners
		var format := 0
		for i in 4:
			arrays[Mesh.ARRAY_CUSTOM0 + i] = [body.swing, body.paint, body.fold, body.step][i]
			var type := Mesh.ARRAY_CUSTOM_RGBA_FLOAT if i < 2 else Mesh.ARRAY_CUSTOM_RGB_FLOAT
			format |= type << (Mesh.ARRAY_FORMAT_CUSTOM_BASE + i * Mesh.ARRAY_FORMAT_CUSTOM_BITS)
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {}, format)

		var lifts: PackedFloat32Array = _state_looks.map(
			func(look: Dictionary) -> float: return body.legs - look.radius / look.size
		)
		var material := _material_for(BODY, true)
		material.set_shader_parameter(&"shown_states", masks[shape])
		material.set_shader_parameter(&"has_legs", body.walks)
		material.set_shader_parameter(&"gloss", body.gloss)
		material.set_shader_parameter(&"lifts", lifts)
		mesh.surface_set_material(mesh.get_surface_count() - 1, material)
	return mesh


# A copy whose surfaces bend.
func _animated(mesh: Mesh, motion: int) -> Mesh:
	var copy: Mesh = mesh.duplicate()
	for surface in copy.get_surface_count():
		var own := mesh.surface_get_material(surface) as BaseMaterial3D
		var material := _material_for(Materials.shader_for(own, false), false)
		Materials.copy_parameters(own, material)
		material.set_shader_parameter(&"motion", motion)
		material.set_shader_parameter(&"middle", mesh.get_aabb().get_center())
		material.set_shader_parameter(&"extent", mesh.get_aabb().size.maxf(1e-6) / 2)
		copy.surface_set_material(surface, material)
	return copy


# `own_materials` are those of the flock's scene. A model from a scene file brings its own.
func _dress_model(model: Dictionary, own_materials: Dictionary) -> void:
	var height: int = model.poses.size() / (16 * POSE_WIDTH)
	var poses := Image.create_from_data(POSE_WIDTH, height, false, Image.FORMAT_RGBAF, model.poses)
	_near.interpolator.poses = ImageTexture.create_from_image(poses)
	_far.interpolator.poses = _near.interpolator.poses
	var textures: Array = model.images.map(Materials.texture_of)
	var materials: Array = model.parts.map(
		func(part: Dictionary) -> Material:
			if part.material in own_materials:
				return own_materials[part.material]
			return Materials.of_part(part, textures)
	)
	multimesh.mesh = _posed_mesh(model, "indices", materials)
	_far.multimesh.mesh = _posed_mesh(model, "far_indices", materials)
	if not _far_view:
		_far_view = MultiMeshInstance3D.new()
		_far_view.gi_mode = _view.gi_mode
		_far_view.multimesh = _far.multimesh
		_view.add_child(_far_view, false, Node.INTERNAL_MODE_BACK)


# Every surface has all vertices, so that VERTEX_ID is an index in a baked frame.
func _posed_mesh(model: Dictionary, indices: String, materials: Array) -> Mesh:
	var mesh := ArrayMesh.new()
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = model.points
	arrays[Mesh.ARRAY_NORMAL] = model.normals
	arrays[Mesh.ARRAY_TEX_UV] = model.uvs
	arrays[Mesh.ARRAY_COLOR] = model.colors.to_color_array()
	for i in materials.size():
		arrays[Mesh.ARRAY_INDEX] = model.parts[i][indices]
		if arrays[Mesh.ARRAY_INDEX]:
			mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
			mesh.surface_set_material(mesh.get_surface_count() - 1, _posed_material(materials[i]))
	mesh.custom_aabb = AABB(model.low, model.high - model.low)
	return mesh


func _posed_material(own: Material) -> ShaderMaterial:
	var material := _material_for(Materials.shader_for(own, true), false)
	Materials.copy_parameters(own, material)
	if own and own.next_pass:
		material.next_pass = _posed_material(own.next_pass)
	return material


static func _surface_materials(mesh: Mesh) -> Array:
	return range(mesh.get_surface_count()).map(mesh.surface_get_material) if mesh else []


static func _passes(materials: Array) -> Array:
	# The loop goes on to the passes that it adds.
	for material: Material in materials:
		if material and material.next_pass and material.next_pass not in materials:
			materials.append(material.next_pass)
	return materials


static func _reads_colors(mesh: Mesh) -> bool:
	for surface in mesh.get_surface_count():
		var own := mesh.surface_get_material(surface) as BaseMaterial3D
		if own and own.vertex_color_use_as_albedo:
			return true
		if mesh is ArrayMesh and mesh.surface_get_format(surface) & Mesh.ARRAY_FORMAT_COLOR:
			return true
	return false
