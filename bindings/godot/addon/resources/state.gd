@tool
@icon("../icons/species.svg")
class_name VoleryState
extends VoleryResource
## A mood of a species. What it doesn't set is the species'.

## What triggers, goals and scripts call it.
@export var name := "":
	set(value):
		name = value
		resource_name = value
		_table.touch()

## The flocks that it flees.
@export var flees: Array[VoleryFlee] = []:
	set(value):
		flees = value
		_table.touch()

## The flocks that it chases.
@export var chases: Array[VoleryChase] = []:
	set(value):
		chases = value
		_table.touch()

## Its own rules, for a pull and an alignment by distance.
@export var pairs: Array[VoleryPairRule] = []:
	set(value):
		pairs = value
		_table.touch()

# The build adds a property for each key here.


func _section() -> String:
	return "states"


func _parts() -> Array:
	return [] + flees + chases + pairs
