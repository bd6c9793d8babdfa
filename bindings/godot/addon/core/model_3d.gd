@tool
extends "model.gd"
# A scene goes to the engine through Godot's own glTF export. Its materials stay here, and the export
# has only their names.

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
	_prepare(root, {})
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	var is_read := document.append_from_scene(holder, state) == OK
	var bytes := document.generate_buffer(state) if is_read and materials else PackedByteArray()
	holder.free()
	if bytes:
		_uri = "data:model/gltf-binary;base64," + Marshalls.raw_to_base64(bytes)
	else:
		_fault = "The model's scene has no visible MeshInstance3D that Godot can export as glTF."


# `stand_ins` has a plain material for each of the scene's own.
func _prepare(node: Node, stand_ins: Dictionary, is_shown := true) -> void:
	is_shown = is_shown and (node is not Node3D or node.visible)
	if node is MeshInstance3D and not is_shown:
		node.mesh = null
	elif node is MeshInstance3D and node.mesh:
		var own: Array[Material] = []
		for surface: int in node.mesh.get_surface_count():
			own.append(node.get_active_material(surface))
		node.material_override = null
		for surface in own.size():
			if own[surface] not in stand_ins:
				var stand_in := StandardMaterial3D.new()
				stand_in.resource_name = "volery_material_%d" % stand_ins.size()
				stand_ins[own[surface]] = stand_in
				materials[stand_in.resource_name] = own[surface]
			node.set_surface_override_material(surface, stand_ins[own[surface]])
	for child in node.get_children():
		_prepare(child, stand_ins, is_shown)
