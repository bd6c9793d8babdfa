@tool
@icon("../icons/species.svg")
class_name VoleryFlee
extends VoleryResource
## An urge away from another flock, a goal or an obstacle.

## The name of that node.
@export var name := "":
	set(value):
		name = value
		resource_name = value
		_table.touch()

# The build adds a property for each key here.


func _section() -> String:
	return "flees"
