@tool
extends "model.gd"
# A scene goes to the engine through Godot's own glTF export. Its materials stay here, and the
# export has only their names.

const Keyframes := preload("keyframes.gd")

# By the names that the baked parts have.
var materials := {}


static func of(source: Resource) -> RefCounted:
	var known := _known_for(source)
	return known if known else new(source)


func _read() -> void:
	materials = {}
	var scene := _source as PackedScene
	var root := scene.instantiate() if scene.can_instantiate() else null
	if not root:
		_fault = "The model's scene is empty."
		return
	# The export leaves out a root's own transform in some modes, but never a child's.
	var holder := Node3D.new()
	holder.add_child(root, true)
	var clip_names := {}
	for player: AnimationPlayer in holder.find_children("*", "AnimationPlayer", true, false):
		Keyframes.prepare_for_export(player, clip_names)
	_prepare(root, {})
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	var is_read := document.append_from_scene(holder, state) == OK
	var bytes := document.generate_buffer(state) if is_read and materials else PackedByteArray()
	holder.free()
	if bytes:
		_uri = (
			"data:model/gltf-binary;base64," + Marshalls.raw_to_base64(_renamed(bytes, clip_names))
		)
	else:
		_fault = "The model's scene has no visible MeshInstance3D that Godot can export as glTF."


# `stand_ins` has a plain material for each of the scene's own.
func _prepare(node: Node, stand_ins: Dictionary, is_shown := true) -> void:
	is_shown = is_shown and (node is not Node3D or node.visible)
	for child in node.get_children():
		_prepare(child, stand_ins, is_shown)
	if node is MeshInstance3D and not (is_shown and node.mesh):
		var empty := Node3D.new()
		empty.name = node.name
		empty.transform = node.transform
		node.replace_by(empty)
		node.free()
	elif node is MeshInstance3D:
		var own: Array[Material] = []
		for surface: int in node.mesh.get_surface_count():
			own.append(node.get_active_material(surface))
		node.material_override = null
		for surface in own.size():
			if own[surface] not in stand_ins:
				var stand_in := StandardMaterial3D.new()
				stand_in.resource_name = "volery_material_%d" % stand_ins.size()
				stand_ins[own[surface]] = stand_in
				materials[stand_in.resource_name] = (
					own[surface] if own[surface] else _default_material()
				)
			node.set_surface_override_material(surface, stand_ins[own[surface]])


# A GLB's header has its whole size at byte 8, and at byte 12 the size of the JSON that follows.
static func _renamed(glb: PackedByteArray, names: Dictionary) -> PackedByteArray:
	const HEADER_BYTES := 20
	var end := HEADER_BYTES + glb.decode_u32(12)
	var text := glb.slice(HEADER_BYTES, end).get_string_from_utf8()
	for stand_in: String in names:
		text = text.replace(JSON.stringify(stand_in), JSON.stringify(names[stand_in]))
	var json := text.to_utf8_buffer()
	json += " ".repeat(posmod(-json.size(), 4)).to_utf8_buffer()
	var renamed := glb.slice(0, HEADER_BYTES) + json + glb.slice(end)
	renamed.encode_u32(8, renamed.size())
	renamed.encode_u32(12, json.size())
	return renamed


# It is what Godot draws a surface with that has none.
static func _default_material() -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = Color(0.6, 0.6, 0.6).linear_to_srgb()
	material.roughness = 0.8
	material.metallic = 0.2
	return material
