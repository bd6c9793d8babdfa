@tool
@icon("../icons/formation_3d.svg")
class_name VoleryFormation3D
extends VoleryNode3D
## A spot for each boid: on a [member mesh], at [member points], or on the track of the node that
## [member behind] names. Under a flock, it takes that flock alone.

const Solid := preload("../core/solid_3d.gd")

const _MOST_DRAWN := 2000

## The spots are spread over its surface, and follow this node's transform.
@export var mesh: Mesh:
	set(value):
		_watch(mesh, value)
		mesh = value

# The build adds a property for each key here.

# The corners of the mesh's triangles. Their type is the same in every kind of world.
var _faces: Variant = null


func _section() -> String:
	return "formations"


func _described(context: Dictionary, item: String, faults: PackedStringArray) -> Dictionary:
	_table.defaults = {"species": [_flock_name()]} if _flock_name() else {}
	_faces = mesh.get_faces() if mesh else null
	return super(context, item, faults)


func _placed(place: Transform3D) -> Dictionary:
	if "behind" in keys:
		return {}
	if _faces != null:
		return Solid.placing_keys(place).merged({"mesh": _faces, "points": null})
	return Solid.placing_keys(place.scaled_local(Vector3.ONE * _unit))


func _outline() -> PackedVector3Array:
	var lines := PackedVector3Array()
	var mark := Space.box(Vector3.ONE * -0.05, Vector3.ONE * 0.05)
	var spots := PackedVector3Array() if mesh else points.slice(0, _MOST_DRAWN)
	for corner: Variant in _faces.slice(0, _MOST_DRAWN) if _faces else []:
		spots.append(type_convert(corner, TYPE_VECTOR3) / _unit)
	for spot in spots:
		lines += Transform3D.IDENTITY.translated(spot) * mark
	return lines
