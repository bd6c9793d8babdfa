@tool
extends EditorNode3DGizmoPlugin
# Shows the handles of 3D nodes in the editor.

const Handle := preload("handle_3d.gd")

const HOLDER := "VoleryHandles3D"


# The add-on has no plugin to enable, so the first node in the editor calls this.
static func install() -> void:
	var editor := EditorInterface.get_base_control()
	if editor.has_node(HOLDER):
		return
	var holder := EditorPlugin.new()
	var handles: EditorNode3DGizmoPlugin = new()
	holder.name = HOLDER
	editor.add_child(holder)
	holder.add_node_3d_gizmo_plugin(handles)
	holder.tree_exiting.connect(holder.remove_node_3d_gizmo_plugin.bind(handles))


func _init() -> void:
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return "Volery"


func _has_gizmo(node: Node3D) -> bool:
	return node is VoleryNode3D


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var points := Handle.all_of(gizmo.get_node_3d()).map(
		func(handle: Handle) -> Vector3: return handle.point()
	)
	if points:
		gizmo.add_handles(points, get_material("handles", gizmo), [])


func _get_handle_name(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> String:
	return _handle_of(gizmo, id).property.capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(_handle_of(gizmo, id).property)


func _set_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, at: Vector2
) -> void:
	var handle := _handle_of(gizmo, id)
	var to_node := handle.node.global_transform.affine_inverse()
	var eye := to_node * camera.project_ray_origin(at)
	var look := (to_node.basis * camera.project_ray_normal(at)).normalized()
	# This is the plane through the handle's axis that faces the camera most squarely.
	var normal := look.slide(Basis.IDENTITY[handle.axis]).normalized()
	var point: Variant = Plane(normal, handle.point()).intersects_ray(eye, look) if normal else null
	if point != null:
		handle.drag_to(point)


func _commit_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, before: Variant, cancel: bool
) -> void:
	var handle := _handle_of(gizmo, id)
	if cancel:
		handle.node.set(handle.property, before)
	else:
		handle.commit(before)


static func _handle_of(gizmo: EditorNode3DGizmo, id: int) -> Handle:
	return Handle.all_of(gizmo.get_node_3d())[id]
