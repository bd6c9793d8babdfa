@tool
@abstract class_name VoleryResource
extends Resource
## The base of a species and its parts. Lengths are in the world's unit.

const Table := preload("../core/table.gd")

## The keys that have been set, by their names in a scene file. Only these are saved. To unset one,
## assign a dictionary without it.
@export_storage var keys := {}:
	get:
		return _table.given
	set(value):
		_table.given = value

var _table := Table.new(
	_properties(), "species.this" + (".%s.this" % _section() if _section() else "")
)

@abstract func _section() -> String

@abstract func _properties() -> Dictionary


func _init() -> void:
	_table.changed.connect(emit_changed)
	_table.choice_changed.connect(notify_property_list_changed)


func _property_can_revert(property: StringName) -> bool:
	return _table.has_property(property)


func _property_get_revert(property: StringName) -> Variant:
	return _table.default_of(property) if _table.has_property(property) else null


func _validate_property(property: Dictionary) -> void:
	if _table.is_hidden(property.name):
		property.usage = PROPERTY_USAGE_NONE


# The states, triggers, pursuits and pair rules within it.
func _parts() -> Array:
	return []


# It grows whenever a value of its own or of a part is set.
func _version() -> int:
	var latest := _table.version
	for part: VoleryResource in _parts():
		latest = maxi(latest, part._version() if part else 0)
	return latest


# Its keys with those of its parts. `context` and `path` say where their defaults come from.
func _described(context: Dictionary, path: String, faults: PackedStringArray) -> Dictionary:
	_table.attach(context, path)
	var all := _table.all_keys()
	for part: VoleryResource in _parts().filter(is_instance_valid):
		var table := "%s.%s" % [part._section(), part.name]
		if not part.name or "." in part.name or table in all:
			faults.append(
				(
					'Each of %s needs a name of its own, with no dot; not "%s".'
					% [part._section(), part.name]
				)
			)
			continue
		all[table] = {}
		context["%s.%s" % [path, table]] = {}
		var within := part._described(context, "%s.%s" % [path, table], faults)
		for key: Variant in within:
			all["%s.%s" % [table, key]] = within[key]
	return all
