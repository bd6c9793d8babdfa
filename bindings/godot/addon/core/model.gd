@tool
@abstract
extends RefCounted
# A flock's scene or sprite frames, as the glTF that the engine takes for `look.model`. The flocks
# that have the same resource share one.

const Table := preload("table.gd")

# By the ids of their resources. They are weak references.
static var _known := {}

# Counts the times that the resource has been read.
var revision := 0

var _source: Resource
var _is_stale := true
var _uri := ""
var _fault := ""

# Sets `_uri`, or else `_fault`.
@abstract func _read() -> void


func _init(source: Resource) -> void:
	_source = source
	_known[source.get_instance_id()] = weakref(self)
	source.changed.connect(_touch)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_known.erase(_source.get_instance_id())


# What it adds to the keys of a flock.
func keys_for(_given: Dictionary, faults: PackedStringArray) -> Dictionary:
	if _is_stale:
		_is_stale = false
		_uri = ""
		_fault = ""
		revision += 1
		_read()
	if _fault:
		faults.append(_fault)
	return {"look.model": _uri} if _uri else {}


func _touch() -> void:
	_is_stale = true
	Table.touch_all()


static func _known_for(source: Resource) -> RefCounted:
	var known: WeakRef = _known.get(source.get_instance_id())
	return known.get_ref() if known else null
