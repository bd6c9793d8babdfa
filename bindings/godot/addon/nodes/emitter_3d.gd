@tool
@icon("../icons/emitter_3d.svg")
class_name VoleryEmitter3D
extends VoleryNode3D
## A sphere in which boids spawn. Under a flock, it spawns boids of that flock.

# The build adds a property for each key here.


func _init() -> void:
	_table.defaults = {"limit": 1000}


func _section() -> String:
	return "emitters"


func _described(context: Dictionary, path: String, faults: PackedStringArray) -> Dictionary:
	_table.defaults.erase("species")
	if _flock_name():
		_table.defaults.species = _flock_name()
	return super(context, path, faults)


func _placed(place: Transform3D) -> Dictionary:
	return {
		"at": place.origin,
		"heading": Space.direction(place, heading) if "heading" in keys else null
	}


func _outline() -> PackedVector3Array:
	return (
		Space.ball(radius) + PackedVector3Array([Vector3.ZERO, heading.normalized() * 2 * radius])
	)
