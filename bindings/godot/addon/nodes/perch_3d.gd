@tool
@icon("../icons/perch_3d.svg")
class_name VoleryPerch3D
extends VoleryNode3D
## Spots for boids whose gait is "perch": in a line from this node to [member to], at
## [member points], along a path, or [member on] obstacles.

const _MOST_DRAWN := 2000

## A path to put the spots on, [member spacing] apart.
@export var along: Path3D:
	set(value):
		_watch(along if is_instance_valid(along) else null, value, &"curve_changed")
		along = value

# The build adds a property for each key here.


func _init() -> void:
	_table.defaults = {"to": Vector3.RIGHT * 5}


func _section() -> String:
	return "perches"


func _anchor() -> Transform3D:
	return along.global_transform if _has_path() else global_transform


func _has_leader() -> bool:
	return is_instance_valid(along)


func _placed(place: Transform3D) -> Dictionary:
	if not _has_path() and "points" not in keys:
		if not on.is_empty():
			return {"to": null}
		return {"at": place.origin, "to": _in_scene(place, [to])[0]}
	return {"to": null, "spacing": null, "points": _in_scene(place, _spots())}


func _outline() -> PackedVector3Array:
	var lines := PackedVector3Array()
	var mark := Space.box(Vector3.ONE * -0.05, Vector3.ONE * 0.05)
	for spot in PackedVector3Array() if _has_path() else points.slice(0, _MOST_DRAWN):
		lines += Transform3D.IDENTITY.translated(spot) * mark
	return lines if lines or on or _has_path() else PackedVector3Array([Vector3.ZERO, to])


func _has_path() -> bool:
	return (
		is_instance_valid(along)
		and along.is_inside_tree()
		and along.curve
		and along.curve.point_count > 1
	)


func _spots() -> PackedVector3Array:
	if not _has_path():
		return points
	var spots := PackedVector3Array()
	var length := along.curve.get_baked_length()
	var gap := maxf(spacing * _unit, length / 1e5)
	for i in floori(length / gap) + 1:
		spots.append(along.curve.sample_baked(i * gap) / _unit)
	return spots
