@tool
extends EditorNode3DGizmoPlugin
# The handles with which a world's size and the radii of 3D nodes are dragged in the editor.

const RADII: Array[StringName] = [
	&"spawn_radius", &"home_radius", &"radius", &"inner_radius", &"arrive"
]
# In units. A radius of 0 would lose its handle.
const MIN_LENGTH := 0.01
const HOLDER := "VoleryHandles"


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


# A world's handle is numbered by its axis, and another node's by its place in `RADII`.
func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node: VoleryNode3D = gizmo.get_node_3d()
	var ids := PackedInt32Array()
	var points := PackedVector3Array()
	for id in 3 if node is VoleryWorld3D else RADII.size():
		if node is VoleryWorld3D or _has_radius(node, RADII[id]):
			ids.append(id)
			points.append(_point_of(node, id) * node._unit)
	if points:
		gizmo.add_handles(points, get_material("handles", gizmo), ids)


func _get_handle_name(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> String:
	return _property_of(gizmo.get_node_3d(), id).capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(_property_of(gizmo.get_node_3d(), id))


func _set_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, at: Vector2
) -> void:
	var node: VoleryNode3D = gizmo.get_node_3d()
	var to_units := node.global_transform.scaled_local(Vector3.ONE * node._unit).affine_inverse()
	var eye := to_units * camera.project_ray_origin(at)
	var look := (to_units.basis * camera.project_ray_normal(at)).normalized()
	var axis := id if node is VoleryWorld3D else Vector3.AXIS_X
	var handle := _point_of(node, id)
	# This is the plane through the handle's axis that faces the camera most squarely.
	var normal := look.slide(Basis.IDENTITY[axis]).normalized()
	var point: Variant = Plane(normal, handle).intersects_ray(eye, look) if normal else null
	if point == null:
		return
	var reached: float = point[axis]
	if node is not VoleryWorld3D:
		node.set(RADII[id], maxf(snappedf(reached, MIN_LENGTH), MIN_LENGTH))
		return
	# Unless its origin is set, a box grows to both sides of its node, but only upward.
	var is_centered := "origin" not in node.keys and axis != Vector3.AXIS_Y
	var size: Vector3 = node.size
	size[axis] = maxf(
		snappedf(2 * reached if is_centered else reached - node.origin[axis], MIN_LENGTH),
		MIN_LENGTH
	)
	node.size = size


func _commit_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, before: Variant, cancel: bool
) -> void:
	var node: VoleryNode3D = gizmo.get_node_3d()
	var property := _property_of(node, id)
	if cancel:
		node.set(property, before)
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set " + property)
	history.add_do_property(node, property, node.get(property))
	history.add_undo_property(node, property, before)
	history.commit_action()


static func _has_radius(node: VoleryNode3D, property: StringName) -> bool:
	if property not in node or node._table.is_hidden(property) or node.get("shape") is Shape3D:
		return false
	return is_finite(node.get(property)) and node.get(property) > 0


static func _property_of(node: VoleryNode3D, id: int) -> StringName:
	return &"size" if node is VoleryWorld3D else RADII[id]


# In units, in the node's space.
static func _point_of(node: VoleryNode3D, id: int) -> Vector3:
	if node is not VoleryWorld3D:
		return Vector3(node.get(RADII[id]), 0, 0)
	return node.origin + node.size * (Vector3.ONE + Basis.IDENTITY[id]) / 2
