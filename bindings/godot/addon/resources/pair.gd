@tool
@icon("../icons/species.svg")
class_name VoleryPairRule
extends VoleryResource
## A pull and an alignment that are functions of the distance to other boids.

## What the species' states call it, to change it.
@export var name := "":
	set(value):
		name = value
		resource_name = value
		_table.touch()

# The build adds a property for each key here.


func _section() -> String:
	return "pairs"
