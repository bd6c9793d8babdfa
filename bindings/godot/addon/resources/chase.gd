@tool
@icon("../icons/species.svg")
class_name VoleryChase
extends VoleryResource
## An urge toward the nearest boid of another flock, which it may catch, or toward a goal, an
## obstacle or any other node.

## The name of that node, or of a group that it is in.
@export var name := "":
	set(value):
		name = value
		resource_name = value
		_table.touch()

# The build adds a property for each key here.


func _section() -> String:
	return "chases"
