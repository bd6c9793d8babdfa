@tool
extends RefCounted
# Gives a model's own 3D materials a vertex shader that moves it. Godot tells no script the code of
# a standard material, so surface.gdshaderinc stands in for that.

# They are preloaded so that an export has them.
const CLIPS := preload("../shaders/clips.gdshaderinc")
const SURFACE := preload("../shaders/surface.gdshaderinc")

# The properties of a standard material that the add-on's shader takes over, under the same names.
const KEPT_PROPERTIES: Array[StringName] = [
	&"albedo_color",
	&"albedo_texture",
	&"vertex_color_use_as_albedo",
	&"vertex_color_is_srgb",
	&"alpha_scissor_threshold",
	&"roughness",
	&"roughness_texture",
	&"roughness_texture_channel",
	&"metallic",
	&"metallic_specular",
	&"metallic_texture",
	&"metallic_texture_channel",
	&"orm_texture",
	&"emission",
	&"emission_energy_multiplier",
	&"emission_operator",
	&"emission_texture",
	&"normal_scale",
	&"normal_texture",
	&"ao_light_affect",
	&"ao_texture",
	&"ao_texture_channel",
	&"rim",
	&"rim_tint",
	&"backlight",
	&"grow_amount",
	&"uv1_scale",
	&"uv1_offset",
]
# These flags become defines of the same names, in capitals.
const FEATURES: Array[String] = [
	"emission_enabled", "normal_enabled", "ao_enabled", "rim_enabled", "backlight_enabled", "grow"
]
# For each of these properties, the render mode of each of its values.
const RENDER_MODES := {
	"blend_mode": ["blend_mix", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"],
	"diffuse_mode": ["diffuse_burley", "diffuse_lambert", "diffuse_lambert_wrap", "diffuse_toon"],
	"specular_mode": ["specular_schlick_ggx", "specular_toon", "specular_disabled"],
	"shading_mode": ["unshaded", "", "vertex_lighting"],
}
const CULL_MODES: Array[String] = ["cull_back", "cull_front", "cull_disabled"]
const FILTERS: Array[String] = [
	"nearest",
	"linear",
	"nearest_mipmap",
	"linear_mipmap",
	"nearest_mipmap_anisotropic",
	"linear_mipmap_anisotropic"
]
const POSING := "\n\tpose_vertex(VERTEX, NORMAL, VERTEX_ID, INSTANCE_ID);"

# By their code. They are weak references.
static var _shaders := {}


# A model that `is_posed` plays clips, and any other is bent. `own` may be null.
static func shader_for(own: Material, is_posed: bool) -> Shader:
	var is_custom: bool = own is ShaderMaterial and own.shader
	if is_custom and "clips.gdshaderinc" in own.shader.code:
		return own.shader
	var code := (
		_posed_code(own.shader) if is_custom else _standard_code(own as BaseMaterial3D, is_posed)
	)
	var shader: Shader = _shaders[code].get_ref() if code in _shaders else null
	if not shader:
		shader = Shader.new()
		shader.code = code
		_shaders[code] = weakref(shader)
	return shader


static func copy_parameters(own: Material, material: ShaderMaterial) -> void:
	if own:
		material.render_priority = own.render_priority
	if own is BaseMaterial3D:
		for property in KEPT_PROPERTIES:
			material.set_shader_parameter(property, own.get(property))
	elif own is ShaderMaterial and own.shader:
		for uniform: Dictionary in own.shader.get_shader_uniform_list():
			var value: Variant = own.get_shader_parameter(uniform.name)
			if value != null:
				material.set_shader_parameter(uniform.name, value)


# These two take parts of what the engine's `model` gives.
static func texture_of(image: Dictionary) -> Texture2D:
	var made := Image.create_from_data(
		image.width, image.height, false, Image.FORMAT_RGBA8, image.pixels
	)
	made.fix_alpha_edges()
	made.generate_mipmaps()
	return ImageTexture.create_from_image(made)


static func of_part(part: Dictionary, textures: Array) -> Material:
	var material := StandardMaterial3D.new()
	var color: PackedFloat32Array = part.color
	material.albedo_color = Color(color[0], color[1], color[2], color[3]).linear_to_srgb()
	material.albedo_texture = textures[part.image] if part.image >= 0 else null
	material.vertex_color_use_as_albedo = true
	material.texture_repeat = part.repeats
	if part.nearest:
		material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS
	if part.double_sided:
		material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.alpha_scissor_threshold = part.alpha_cutoff
	material.transparency = [
		BaseMaterial3D.TRANSPARENCY_DISABLED,
		BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR,
		BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS
	][part.alpha_mode]
	return material


static func _standard_code(own: BaseMaterial3D, is_posed: bool) -> String:
	if not own:
		own = StandardMaterial3D.new()
	# Bending shows the backs of thin wings.
	var modes := [CULL_MODES[own.cull_mode] if is_posed else "cull_disabled"]
	for property: String in RENDER_MODES:
		modes.append(RENDER_MODES[property][own.get(property)])
	modes.erase("")
	var repeat := "enable" if own.texture_repeat else "disable"
	var defines := ["SAMPLING filter_%s, repeat_%s" % [FILTERS[own.texture_filter], repeat]]
	for feature in FEATURES:
		if own.get(feature):
			defines.append(feature.to_upper())
	if is_posed:
		defines.append("IS_POSED")
	if own is ORMMaterial3D:
		defines.append("IS_ORM")
	if own.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
		defines.append("IS_CUTOUT")
	elif own.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
		defines.append("IS_BLENDED")
		modes.append("depth_prepass_alpha")
	var code := "shader_type spatial;\nrender_mode %s;\n" % ", ".join(modes)
	return code + "#define %s\n" % "\n#define ".join(defines) + _include(SURFACE)


# The same shader, whose vertex function starts from the posed vertex.
static func _posed_code(shader: Shader) -> String:
	# The copy has no folder for a relative include to start from.
	var relative := RegEx.create_from_string('(#include\\s+")(?!\\w+://)')
	var code := relative.sub(shader.code, "$1%s/" % shader.resource_path.get_base_dir(), true)
	var opening := RegEx.create_from_string("(?m)^\\s*void\\s+vertex\\s*\\(\\s*\\)\\s*\\{")
	var vertex := opening.search(code)
	if not vertex:
		return "%s\n%svoid vertex() {%s\n}\n" % [code, _include(CLIPS), POSING]
	return code.insert(vertex.get_end(), POSING).insert(vertex.get_start(), "\n" + _include(CLIPS))


static func _include(file: ShaderInclude) -> String:
	return '#include "%s"\n' % file.resource_path
