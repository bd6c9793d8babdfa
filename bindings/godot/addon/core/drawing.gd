@tool
extends RefCounted
# Uploads a world's flocks when they have changed or come into view, and else only tells their
# shaders the moment. The engine picks the flocks, so no script runs for those that sleep.

# As the engine's Culler::Cause.
enum Cause { CAMERA, STEP, EDIT }

const Instances := preload("instances.gd")
const Sight := preload("sight.gd")

# Whether boids have been changed since they were uploaded.
var is_edited := false
var are_settings_stale := false
# Whether a step lasts enough frames for the shaders to be worth its motion.
var are_steps_long := false

var _engine: RefCounted
var _sight: Sight
var _painters: Array[Instances] = []
var _shared: Array[Instances] = []
var _settings := []
# The painters whose boids move between steps.
var _moving := {}
var _interpolation := 1.0
var _saw_all := true
var _compared_frames := false


func _init(engine: RefCounted, sight: Sight) -> void:
	_engine = engine
	_sight = sight


func set_painters(painters: Array) -> void:
	_painters.assign(
		painters.filter(func(painter: Instances) -> bool: return painter.species != "")
	)
	_shared.clear()
	_moving.clear()
	are_settings_stale = true


func update(interpolation: float, has_stepped: bool) -> void:
	var has_looked := _sight.look()
	if has_stepped and not are_settings_stale:
		for painter in _shared:
			are_settings_stale = (
				are_settings_stale or painter.settings() != _settings[painter.index]
			)
	if are_settings_stale:
		_send_settings()
	var stale := PackedInt32Array()
	if has_stepped:
		stale = _cull(Cause.STEP)
	if is_edited or _sight.compares_frames != _compared_frames:
		stale = _cull(Cause.EDIT)
	elif has_looked and not has_stepped and not _is_covered():
		stale = _cull(Cause.CAMERA)
	if stale.is_empty() and interpolation == _interpolation:
		return
	var is_new_moment := interpolation != _interpolation
	_interpolation = interpolation
	if is_new_moment:
		for painter: Instances in _moving.keys():
			if painter.index not in stale and not painter.rewind(1 - interpolation):
				_upload(painter)
	for index in stale:
		_upload(_painters[index])


func _send_settings() -> void:
	are_settings_stale = false
	is_edited = true
	_settings.clear()
	_shared.clear()
	_moving.clear()
	for painter in _painters:
		painter.index = _settings.size()
		_settings.append(painter.settings())
		if painter.is_view_shared:
			_shared.append(painter)
	if not _engine.set_drawn_flocks(_settings):
		push_error(_engine.error())


func _is_covered() -> bool:
	return _sight.sees_all == _saw_all and (_saw_all or _engine.covers(_sight.frustums))


func _cull(cause: Cause) -> PackedInt32Array:
	_saw_all = _sight.sees_all
	if cause == Cause.EDIT:
		is_edited = false
		_compared_frames = _sight.compares_frames
	var stale: Variant = (
		_engine.cull(cause, null)
		if _saw_all
		else _engine.cull(cause, _sight.frustums, _sight.shadows())
	)
	if stale == null:
		push_error(_engine.error())
	return stale if stale != null else PackedInt32Array()


func _upload(painter: Instances) -> void:
	painter.upload(
		_engine, 1 - _interpolation, are_steps_long and not _compared_frames, _compared_frames
	)
	if painter.is_moving:
		_moving[painter] = true
	else:
		_moving.erase(painter)
