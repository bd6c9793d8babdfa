@tool
@abstract class_name VoleryNode3D
extends Node3D
## The base of Volery's 3D nodes.
##
## A goal, obstacle, perch, emitter, sink or observer belongs to the [VoleryWorld3D] or
## [VoleryFlock3D] above it. Without one it acts in every world of its viewport. Nodes refer to each
## other by their names, and a name means the nearest such node in the tree. Lengths are in the
## world's [member VoleryWorld3D.unit].

const Space := preload("../core/space_3d.gd")
const Table := preload("../core/table.gd")
const Values := preload("../core/values.gd")

const _GROUP := &"_volery_3d"
const _HANDLES := "res://addons/volery/core/handles_3d.gd"
const _OUTLINE_COLOR := Color(0.3, 0.9, 0.8)

## If this is off, a world stands still, and any other node is left out of its world.
@export var enabled := true:
	set(value):
		if enabled and not value:
			_switch_off()
		enabled = value
		_table.touch()

## The keys that have been set, by their names in a scene file. Only these are saved. To unset one,
## assign a dictionary without it.
@export_storage var keys := {}:
	get:
		return _table.given
	set(value):
		_table.given = value

var _table := Table.new(_properties(), _section() + ("" if _section() == "world" else ".this"))
# For the id of each world that has this node, its warnings there.
var _warnings := {}
var _gizmo: MeshInstance3D
var _unit := Space.UNIT

@abstract func _section() -> String

@abstract func _properties() -> Dictionary


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		add_to_group(_GROUP)
		if Engine.is_editor_hint():
			# An exported game lacks the class that this script extends.
			load(_HANDLES).install()
		if not _table.choice_changed.is_connected(notify_property_list_changed):
			_table.choice_changed.connect(notify_property_list_changed)
	if what in [NOTIFICATION_ENTER_TREE, NOTIFICATION_EXIT_TREE, NOTIFICATION_PATH_RENAMED]:
		_table.touch()


func _property_can_revert(property: StringName) -> bool:
	return _table.has_property(property)


func _property_get_revert(property: StringName) -> Variant:
	return _table.default_of(property) if _table.has_property(property) else null


func _validate_property(property: Dictionary) -> void:
	if _table.is_hidden(property.name):
		property.usage = PROPERTY_USAGE_NONE


func _get_configuration_warnings() -> PackedStringArray:
	var all := PackedStringArray()
	if _warnings.is_empty() and enabled:
		all.append("No world has this node. Add a flock, and keep the node within its world's box.")
	for warnings: PackedStringArray in _warnings.values():
		all.append_array(warnings)
	return all


# The world that this node is under, or null.
func _host() -> Node3D:
	var above := get_parent()
	while above and above is not VoleryNode3D:
		above = above.get_parent()
	if not above:
		return null
	return above if above._section() == "world" else above._host()


func _switch_off() -> void:
	pass


# It grows whenever one of its values is set.
func _version() -> int:
	return _table.version


# The name of the flock that it is under, or nothing.
func _flock_name() -> String:
	var above := get_parent()
	while above and above is not VoleryNode3D:
		above = above.get_parent()
	return above.name if above and above._section() == "species" else &""


# The transform that it is placed by.
func _anchor() -> Transform3D:
	return global_transform


# Whether that may be another node's.
func _has_leader() -> bool:
	return false


# Its keys that don't depend on its place. `context` and `path` say where their defaults come from.
func _described(context: Dictionary, path: String, _faults: PackedStringArray) -> Dictionary:
	_table.attach(context, path)
	return _table.all_keys()


# Those that do. `place` leads from its anchor's space to the scene's.
func _placed(place: Transform3D) -> Dictionary:
	return {"at": place.origin}


# What the editor draws of it, in units.
func _outline() -> PackedVector3Array:
	return []


func _in_scene(place: Transform3D, points: PackedVector3Array) -> PackedVector3Array:
	return place.scaled_local(Vector3.ONE * _unit) * points


# Sets a property that holds a resource or a path, and follows that one's changes.
func _watch(old: Object, new: Object, changed := &"changed") -> void:
	if (
		is_instance_valid(old)
		and old.has_signal(changed)
		and old.is_connected(changed, _table.touch)
	):
		old.disconnect(changed, _table.touch)
	if new and new.has_signal(changed):
		new.connect(changed, _table.touch)
	_table.touch()


func _report(world: int, warnings: PackedStringArray) -> void:
	var before: PackedStringArray = _warnings.get(world, PackedStringArray())
	_warnings[world] = warnings
	if not Engine.is_editor_hint():
		for warning in warnings:
			if warning not in before:
				push_warning("%s: %s" % [name, warning])
		return
	update_configuration_warnings()
	_draw_gizmo()


func _leave(world: int) -> void:
	_warnings.erase(world)
	update_configuration_warnings()


# The gizmo has no owner, so it isn't saved.
func _draw_gizmo() -> void:
	if not _gizmo:
		_gizmo = MeshInstance3D.new()
		Space.show_lines(_gizmo, _OUTLINE_COLOR)
		add_child(_gizmo, false, INTERNAL_MODE_BACK)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _in_scene(Transform3D.IDENTITY, _outline())
	var lines := ArrayMesh.new()
	if arrays[Mesh.ARRAY_VERTEX]:
		lines.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	_gizmo.mesh = lines
	#region spatial
	update_gizmos()
	#endregion
