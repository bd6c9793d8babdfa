@tool
@icon("../icons/goal_3d.svg")
class_name VoleryGoal3D
extends VoleryNode3D
## A point that pulls boids, or with a negative weight pushes them. Under a flock, it acts on that
## flock alone. With a [member width], boids stream along the [Path3D] that it follows.

## A node to stay with, or a [Path3D] to travel along. Without one, the goal is where this node is.
@export var follow: Node3D:
	set(value):
		_watch(follow if is_instance_valid(follow) else null, value, &"curve_changed")
		_watch(follow if is_instance_valid(follow) else null, value, &"tree_exited")
		follow = value
		_was_following = value != null

# The build adds a property for each key here.

var _was_following := false


func _section() -> String:
	return "goals"


func _anchor() -> Transform3D:
	return follow.global_transform if _is_following() else global_transform


func _has_leader() -> bool:
	return is_instance_valid(follow)


func _described(context: Dictionary, item: String, faults: PackedStringArray) -> Dictionary:
	_table.defaults = {"species": [_flock_name()]} if _flock_name() else {}
	if _was_following and not _is_following():
		faults.append("The node that it follows is gone, so the goal is where this node is.")
	return super(context, item, faults)


func _placed(place: Transform3D) -> Dictionary:
	if _is_following() and follow is Path3D and follow.curve and follow.curve.point_count > 1:
		return {"path": place * follow.curve.tessellate()}
	return {"path": _in_scene(place, path)} if "path" in keys else super(place)


func _outline() -> PackedVector3Array:
	var inner := arrive if arrive else maxf(inner_radius, 0.3)
	return Space.ball(inner) + Space.ball(radius) + Space.lines_through(path)


func _is_following() -> bool:
	return is_instance_valid(follow) and follow.is_inside_tree()
