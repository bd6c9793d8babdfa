@tool
extends RefCounted
# What the nodes of a world are called. A key that names something that isn't there loses that name,
# so that freeing a node stops nothing else.

const Values := preload("values.gd")

# The section in which each list of names is looked up.
const LISTS := {
	"species": "species",
	"flocks_with": "species",
	"perches": "perches",
	"states": "states",
	"on": "obstacles",
}

var _known := {}


# Returns the path, with a number added if the name is taken.
func claim(section: String, wanted: String) -> String:
	var path := "%s.%s" % [section, wanted]
	var number := 1
	while path in _known:
		number += 1
		path = "%s.%s %d" % [section, wanted, number]
	_known[path] = true
	return path


func keep(path: String) -> void:
	_known[path] = true


func has(section: String, wanted: Variant) -> bool:
	return "%s.%s" % [section, wanted] in _known


# Takes the keys of one item, and adds a line to `warnings` for each name that is missing.
func pruned(keys: Dictionary, warnings: PackedStringArray) -> Dictionary:
	var kept := keys.duplicate()
	for key: Variant in keys:
		var parts := str(key).split(".")
		var missing := []
		if keys[key] is Dictionary:
			if parts.size() > 1 and parts[-2] in ["flees", "chases"] and not _is_subject(parts[-1]):
				missing = [parts[-1]]
				_erase_table(kept, key)
		elif parts[-1] in ["near", "far"] and parts[0] != "lod" and not _is_subject(str(keys[key])):
			missing = [keys[key]]
			_erase_table(kept, key.get_basename() if parts[-1] == "near" else key)
		elif parts[-1] == "with" and not has("species", keys[key]):
			missing = [keys[key]]
			_erase_table(kept, key.get_basename())
		elif parts[-1] in LISTS and typeof(keys[key]) >= TYPE_ARRAY:
			var is_known := func(each: Variant) -> bool: return has(LISTS[parts[-1]], each)
			kept[key] = Values.listed(keys[key]).filter(is_known)
			missing = Values.listed(keys[key]).filter(
				func(each: Variant) -> bool: return each not in kept[key]
			)
		for each: Variant in missing:
			warnings.append('%s: nothing in this world is named "%s".' % [key, each])
	return kept


func _is_subject(wanted: String) -> bool:
	return wanted in _known or ["species", "goals", "obstacles"].any(has.bind(wanted))


static func _erase_table(keys: Dictionary, table: String) -> void:
	for key: Variant in keys.keys():
		if str(key) == table or str(key).begins_with(table + "."):
			keys.erase(key)
