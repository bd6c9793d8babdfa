@tool
extends "instances.gd"
# Dresses a 3D flock.

const BODY := preload("../shaders/body.gdshader")
const MODEL := preload("../shaders/model_3d.gdshader")
const CUTOUT_MODEL := preload("../shaders/model_3d_cutout.gdshader")
const BLENDED_MODEL := preload("../shaders/model_3d_blended.gdshader")
# The properties of a model's material that the add-on's shader takes over, under the same names.
const KEPT_PROPERTIES: Array[StringName] = [
	&"albedo_color",
	&"albedo_texture",
	&"roughness",
	&"metallic",
	&"alpha_scissor_threshold",
	&"vertex_color_use_as_albedo",
	&"vertex_color_is_srgb",
]


func _init(view: MultiMeshInstance3D) -> void:
	super(view, false)
	# A static mesh is baked into lightmaps, VoxelGI and SDFGI, where it would leave its shadow.
	view.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC


# Returns a warning, or nothing.
func dress(flock: Node3D, kind: VolerySpecies, unit: float) -> String:
	var mesh: Mesh = flock.mesh
	var is_empty := mesh and mesh.get_surface_count() == 0
	_view.multimesh = multimesh
	_view.material_override = flock.boid_material
	if not mesh or is_empty:
		scale = kind.look_size
		_lift = kind.body_radius
		multimesh.mesh = _default_body(kind)
	else:
		scale = flock.mesh_scale / unit
		multimesh.mesh = _animated(mesh, flock.motion, kind) if flock.motion else mesh
	_set_use_colors(mesh != null and not is_empty and _reads_colors(mesh))
	_has_own_materials = flock.boid_material or (mesh and not is_empty and not flock.motion)
	_interpolator.set_materials(_materials())
	return "The mesh has no surfaces, so the default body is drawn." if is_empty else ""


func _materials() -> Array:
	var materials := []
	if _view.material_override:
		materials.append(_view.material_override)
	elif multimesh.mesh:
		for surface in multimesh.mesh.get_surface_count():
			materials.append(multimesh.mesh.surface_get_material(surface))
	if _view.material_overlay:
		materials.append(_view.material_overlay)
	# The loop goes on to the passes that it adds.
	for material: Material in materials:
		if material and material.next_pass and material.next_pass not in materials:
			materials.append(material.next_pass)
	return materials


func _casts_shadows() -> bool:
	return _view.cast_shadow != GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func _set_box(box: AABB) -> void:
	multimesh.custom_aabb = box


static func _default_body(kind: VolerySpecies) -> Mesh:
	var body: Variant = Values.new_engine().body(kind.look_shape, false)
	if not body:
		return null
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
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {}, format)

	var material := material_for(BODY, kind, true)
	material.set_shader_parameter(&"has_legs", body.walks)
	material.set_shader_parameter(&"gloss", body.gloss)
	material.set_shader_parameter(
		&"lift", body.legs - kind.body_radius / maxf(kind.look_size, 1e-9)
	)
	mesh.surface_set_material(0, material)
	return mesh


# A copy whose surfaces have the add-on's shader, with their own colors, texture and alpha.
static func _animated(mesh: Mesh, motion: int, kind: VolerySpecies) -> Mesh:
	var copy: Mesh = mesh.duplicate()
	for surface in copy.get_surface_count():
		var own := mesh.surface_get_material(surface) as BaseMaterial3D
		var material := material_for(_shader_for(own), kind, false)
		material.set_shader_parameter(&"motion", motion)
		material.set_shader_parameter(&"middle", mesh.get_aabb().get_center())
		material.set_shader_parameter(&"extent", mesh.get_aabb().size.maxf(1e-6) / 2)
		if own:
			for property in KEPT_PROPERTIES:
				material.set_shader_parameter(property, own.get(property))
		copy.surface_set_material(surface, material)
	return copy


static func _shader_for(own: BaseMaterial3D) -> Shader:
	if not own or own.transparency == BaseMaterial3D.TRANSPARENCY_DISABLED:
		return MODEL
	var is_cutout := own.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	return CUTOUT_MODEL if is_cutout else BLENDED_MODEL


static func _reads_colors(mesh: Mesh) -> bool:
	for surface in mesh.get_surface_count():
		var own := mesh.surface_get_material(surface) as BaseMaterial3D
		if own and own.vertex_color_use_as_albedo:
			return true
		if mesh is ArrayMesh and mesh.surface_get_format(surface) & Mesh.ARRAY_FORMAT_COLOR:
			return true
	return false
