@tool
extends RefCounted
# The running engine. It is told what each item of the scene should be, and sends what has changed.

const Values := preload("values.gd")

# The message for each item that the engine has refused, by its path.
var faults := {}
var running := false

var _engine := Values.new_engine()
var _wanted := {}
var _sent := {}
var _stale := {}


# Null on a platform without the library.
func engine() -> RefCounted:
	return _engine


func put(path: String, keys: Dictionary) -> void:
	_wanted[path] = keys
	_stale[path] = true


func drop(path: String) -> void:
	if _wanted.erase(path):
		_stale[path] = true


func has(path: String) -> bool:
	return running and path in _sent


func stop() -> void:
	running = false
	_sent = {}
	faults.clear()
	for path: String in _wanted:
		_stale[path] = true


# An item that is refused stays as it was, and the others go on. Returns whether `faults` changed.
func flush(threads: int) -> bool:
	if _stale.is_empty() or not engine():
		return false
	var before := faults.duplicate()
	var paths := _stale.keys()
	_stale.clear()
	if not running:
		_start(threads)
	elif not _send(paths):
		for path: String in paths:
			if not _send([path]):
				faults[path] = _engine.error()
	return faults != before


func _start(threads: int) -> void:
	faults.clear()
	var items := _wanted.duplicate()
	while not _engine.start(_changes(items.keys(), {}, items), threads):
		var culprit := ".".join(_engine.error_path().split(".").slice(0, 2))
		if culprit not in items:
			culprit = "world"
		if culprit == "world" and not faults.is_empty():
			return  # for want of what was left out
		faults[culprit] = _engine.error()
		if culprit == "world":
			return
		items.erase(culprit)
	_sent = items
	running = true


func _send(paths: Array) -> bool:
	var changes := _changes(paths, _sent, _wanted)
	if not changes.is_empty() and not _engine.apply(changes):
		return false
	for path: String in paths:
		faults.erase(path)
		if path in _wanted:
			_sent[path] = _wanted[path]
		else:
			_sent.erase(path)
	return true


# The first of some items that a message names, or else "world".
static func item_named_in(message: String, paths: Array) -> String:
	var best := "world"
	var first := message.length()
	for path: String in paths:
		var at := message.find(path)
		if at >= 0 and (at < first or (at == first and path.length() > best.length())):
			best = path
			first = at
	return best


static func _changes(paths: Array, old: Dictionary, new: Dictionary) -> Dictionary:
	var changes := {}
	for path: String in paths:
		if path not in new:
			if path in old:
				changes[path] = null
			continue
		if path not in old and path != "world":
			changes[path] = {}
		var before: Dictionary = old.get(path, {})
		var after: Dictionary = new[path]
		for key: Variant in before:
			if key not in after:
				changes["%s.%s" % [path, key]] = null
		for key: Variant in after:
			if Values.differ(before.get(key), after[key]):
				changes["%s.%s" % [path, key]] = after[key]
	return changes
