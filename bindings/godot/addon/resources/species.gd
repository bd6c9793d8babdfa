@tool
@icon("../icons/species.svg")
class_name VolerySpecies
extends VoleryResource
## How a kind of boid behaves, for a flock in 2D or 3D.
##
## After changing one of its arrays from a script, assign that array again.

## Its moods, each of which may override any key.
@export var states: Array[VoleryState] = []:
	set(value):
		states = value
		_table.touch()

## What leads from one state to another.
@export var triggers: Array[VoleryTrigger] = []:
	set(value):
		triggers = value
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
	return ""


func _parts() -> Array:
	return [] + flees + chases + pairs + states + triggers
