@tool
extends RefCounted
# What the nodes of a world are called. A name means the node that is nearest in the tree to the one
# that uses it, so each copy of a prefab keeps to itself. A key that names something that isn't
# there loses that name, so that freeing a node stops nothing else.

const Values := preload("values.gd")

# The section in which each list of names is looked up.
const LISTS := {
	"species": "species",
	"flocks_with": "species",
	"perches": "perches",
	"states": "states",
	"on": "obstacles",
}
# What a trigger can be near to, and what a flock can flee or chase.
const SUBJECTS: Array[String] = ["species", "obstacles", "goals"]

# The nodes that aren't Volery's but have been named, each with the path of a goal that stands for
# it.
var targets := {}
# Its keys are the names that nothing has.
var missing := {}

var _known := {}
# By a section and a node's own name, each such node with its name in the scene.
var _nodes := {}
# Takes a name, and returns the other nodes that have it.
var _find_others: Callable
var _others := {}


func _init(find_others: Callable) -> void:
	_find_others = find_others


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


func add_node(node: Node, path: String) -> void:
	_nodes.get_or_add("%s.%s" % [path.get_basename(), node.name], {})[node] = path.get_extension()


# Takes the keys of one node, and adds a line to `warnings` for each name that is missing.
func resolved(keys: Dictionary, user: Node, warnings: PackedStringArray) -> Dictionary:
	var kept := keys.duplicate()
	for key: Variant in keys:
		if key not in kept:
			continue
		var parts := str(key).split(".")
		var value: Variant = keys[key]
		var lost := []
		if value is Dictionary:
			if parts.size() > 1 and parts[-2] in ["flees", "chases"]:
				var subject := _subject(parts[-1], user)
				lost = [] if subject else [parts[-1]]
				_move_table(kept, key, "%s.%s" % [key.get_basename(), subject] if subject else "")
		elif parts[-1] in ["near", "far"] and parts[0] != "lod":
			kept[key] = _subject(str(value), user)
			if not kept[key]:
				lost = [value]
				_move_table(kept, key.get_basename() if parts[-1] == "near" else key, "")
		elif key == "behind":
			kept[key] = _subject(str(value), user)
			if not kept[key]:
				lost = [value]
				# A formation with neither a leader nor spots would be refused.
				kept = {"points": [Vector3.ZERO], "weight": 0, "species": []}
		elif key == "spawn.along":
			var streams := _in_section("goals", str(value), user)
			kept[key] = streams[0] if streams else ""
			lost = [] if streams else [value]
		elif parts[-1] == "with" or (key == "species" and value is String):
			var found := _in_section("species", str(value), user)
			if found:
				kept[key] = found[0]
			elif parts[-1] == "with":
				lost = [value]
				_move_table(kept, key.get_basename(), "")
		elif parts[-1] in LISTS and typeof(value) >= TYPE_ARRAY:
			kept[key] = []
			for each: Variant in value:
				var found := _in_section(LISTS[parts[-1]], str(each), user)
				kept[key] += found
				lost += [] if found else [each]
		for each: Variant in lost:
			missing[StringName(str(each))] = true
			warnings.append('%s: nothing in this world is named "%s".' % [key, each])
	return kept


# Returns the names in the scene of all that are equally near.
func _in_section(section: String, wanted: String, user: Node) -> Array:
	var path := "%s.%s" % [section, wanted]
	if path in _nodes:
		var names: Dictionary = _nodes[path]
		return _nearest(names.keys(), user).map(func(node: Node) -> String: return names[node])
	return [wanted] if path in _known else []


# A subject may also be given by its whole path.
func _subject(wanted: String, user: Node) -> String:
	if "." in wanted:
		var whole := _in_section(wanted.get_basename(), wanted.get_extension(), user)
		return "%s.%s" % [wanted.get_basename(), whole[0]] if whole else ""
	for section in SUBJECTS:
		var found := _in_section(section, wanted, user)
		if found:
			return found[0]
	if wanted not in _others:
		_others[wanted] = _find_others.call(wanted)
	if not _others[wanted]:
		return ""
	var target: Node = _nearest(_others[wanted], user)[0]
	if target not in targets:
		targets[target] = claim("goals", ":" + target.name)
	return targets[target].get_extension()


static func _nearest(nodes: Array, user: Node) -> Array:
	var scope := user
	while scope and nodes.size() > 1:
		var within := nodes.filter(
			func(node: Node) -> bool: return node == scope or scope.is_ancestor_of(node)
		)
		if within:
			return within
		scope = scope.get_parent()
	return nodes


# With no new name, it erases the table.
static func _move_table(keys: Dictionary, table: String, new_name: String) -> void:
	for key: Variant in keys.keys() if table != new_name else []:
		if str(key) == table or str(key).begins_with(table + "."):
			if new_name:
				keys[new_name + str(key).trim_prefix(table)] = keys[key]
			keys.erase(key)
