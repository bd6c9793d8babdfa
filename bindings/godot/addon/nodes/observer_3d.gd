@tool
@icon("../icons/observer_3d.svg")
class_name VoleryObserver3D
extends VoleryNode3D
## A place near which boids stay awake, as they do near a camera.
##
## A species' [member VolerySpecies.lod_near] and [member VolerySpecies.lod_far] are measured from
## the nearest observer.


func _section() -> String:
	return "observers"


func _properties() -> Dictionary:
	return {}


func _outline() -> PackedVector3Array:
	return Space.ball(0.3)
