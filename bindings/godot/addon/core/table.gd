@tool
extends RefCounted
# The keys that the user has set on one node or resource, and the defaults of the others.

signal changed
signal choice_changed

const Values := preload("values.gd")

# Counts the edits of all tables, so that worlds need not listen to each resource.
static var revision := 0
# Counts only those that may change which nodes a world has, or what they are called.
static var structure := 0

# The revision at which one of its own values was last set.
var version := 0

var given: Dictionary:
	get:
		return _given
	set(keys):
		_replace(keys)
		touch()

# Where the add-on's default is not the engine's.
var defaults := {}

var _given := {}
# For each property: its key, its type, and whether another choice may hide it.
var _properties: Dictionary
# The keys of the whole scene, on which defaults depend, and where this table is in it.
var _context: Dictionary
var _prefix: String


func _init(properties: Dictionary, path: String) -> void:
	_properties = properties
	attach({"world.size": Vector3(50, 25, 50), "world.edges": "steer", path: {}}, path)


func attach(context: Dictionary, path: String) -> void:
	_context = context
	_prefix = path + "."
	_join_context()


static func touch_all() -> void:
	revision += 1
	structure += 1


func touch() -> void:
	touch_all()
	changed.emit()


func all_keys() -> Dictionary:
	var keys := defaults.merged(given, true)
	# The inspector shows an unset list as an empty one, so there one blank name stands for no clip.
	if "look.clip" in keys:
		keys["look.clip"] = Values.listed(keys["look.clip"]).filter(
			func(clip: Variant) -> bool: return not Values.is_empty(clip)
		)
	return keys


func value_of(property: StringName) -> Variant:
	var row: Array = _properties[property]
	return Values.typed(given[row[0]], row[1]) if row[0] in given else default_of(property)


func default_of(property: StringName) -> Variant:
	var key: String = _properties[property][0]
	var type: int = _properties[property][1]
	if key in defaults:
		return Values.typed(defaults[key], type)
	# No names stands for all of them.
	return Values.typed(
		null if type == TYPE_PACKED_STRING_ARRAY else _ask(&"default_in", key), type
	)


# The inspector undoes and reverts by assigning the value that was shown, so there a default
# unsets the key. Otherwise it would stop following the keys that it is derived from.
func set_value(property: StringName, value: Variant) -> void:
	var key: String = _properties[property][0]
	var keys := given.duplicate()
	keys[key] = value
	if key == "edges" and "," in value:
		keys[key] = value.replace(" ", "").split(",")
	var is_blank := Values.is_empty(value) and key != "look.clip"
	if is_blank or (Engine.is_editor_hint() and value == default_of(property)):
		keys.erase(key)
	_replace(keys)
	revision += 1
	version = revision
	changed.emit()
	if value is String:
		choice_changed.emit()


func has_property(property: StringName) -> bool:
	return property in _properties


func is_set(property: StringName) -> bool:
	return has_property(property) and _properties[property][0] in given


func is_hidden(property: StringName) -> bool:
	if not Engine.is_editor_hint() or not has_property(property) or is_set(property):
		return false
	return _properties[property][2] and _ask(&"applies_in", _properties[property][0]) == false


func _replace(keys: Dictionary) -> void:
	for key: Variant in _given:
		_context.erase(_prefix + str(key))
	_given = keys
	_join_context()


func _join_context() -> void:
	var keys := all_keys()
	for key: Variant in keys:
		_context[_prefix + str(key)] = keys[key]


func _ask(method: StringName, key: String) -> Variant:
	var engine := Values.new_engine()
	return engine.call(method, _context, _prefix + key) if engine else null
