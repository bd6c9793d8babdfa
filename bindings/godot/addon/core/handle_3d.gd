@tool
extends RefCounted
# One handle in the editor. It drags a side of a world's box, or a radius, along one axis. Its
# points are in the node's space.

const RADII: Array[StringName] = [
	&"spawn_radius", &"home_radius", &"radius", &"inner_radius", &"arrive"
]
# In units. A radius of 0 would lose its handle.
const MIN_LENGTH := 0.01

var node: VoleryNode3D
var property: StringName
var axis := 0


static func all_of(node: VoleryNode3D) -> Array:
	#region spatial
	const AXES := [0, 1, 2]
	#endregion
	#region flat
	const AXES := [0, 1]
	#endregion
	if node is VoleryWorld3D:
		return AXES.map(func(each: int) -> RefCounted: return new(node, &"size", each))
	return (
		RADII
		. filter(func(each: StringName) -> bool: return _has_radius(node, each))
		. map(func(each: StringName) -> RefCounted: return new(node, each, 0))
	)


func _init(of_node: VoleryNode3D, of_property: StringName, along: int) -> void:
	node = of_node
	property = of_property
	axis = along


func point() -> Vector3:
	var place := Vector3.ZERO
	if node is VoleryWorld3D:
		place = node.origin + node.size / 2
		place[axis] += node.size[axis] / 2
	else:
		place[axis] = node.get(property)
	return place * node._unit


func drag_to(place: Vector3) -> void:
	var reached := place[axis] / node._unit
	if node is not VoleryWorld3D:
		node.set(property, _rounded(reached))
		return
	# Unless its origin is set, a box grows to both sides of its node along some axes.
	var is_centered: bool = "origin" not in node.keys and node.origin[axis] != 0
	var size: Vector3 = node.size
	size[axis] = _rounded(2 * reached if is_centered else reached - node.origin[axis])
	node.size = size


func commit(before: Variant) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set " + property)
	history.add_do_property(node, property, node.get(property))
	history.add_undo_property(node, property, before)
	history.commit_action()


static func _rounded(length: float) -> float:
	return maxf(snappedf(length, MIN_LENGTH), MIN_LENGTH)


static func _has_radius(of_node: VoleryNode3D, radius: StringName) -> bool:
	if radius not in of_node or of_node._table.is_hidden(radius) or of_node.get("shape") is Shape3D:
		return false
	return is_finite(of_node.get(radius)) and of_node.get(radius) > 0
