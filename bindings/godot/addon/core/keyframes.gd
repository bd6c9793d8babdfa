@tool
extends RefCounted
# Rewrites a scene's animations as the plain tracks that glTF has. Godot's export would leave out a
# loop's way back to its first key, a ping-pong, and tracks of single axes.

const SAMPLES_PER_SECOND := 30
# For each type of track that glTF has, the start of the names of Animation's methods for it.
const PLAIN_TRACKS := {
	Animation.TYPE_POSITION_3D: "position",
	Animation.TYPE_ROTATION_3D: "rotation",
	Animation.TYPE_SCALE_3D: "scale",
	Animation.TYPE_BLEND_SHAPE: "blend_shape",
}
const TRANSFORM_PROPERTIES: Array[StringName] = [
	&"position", &"rotation", &"rotation_degrees", &"quaternion", &"scale", &"transform"
]
const NODE_PROPERTIES := {
	Animation.TYPE_POSITION_3D: &"position",
	Animation.TYPE_ROTATION_3D: &"quaternion",
	Animation.TYPE_SCALE_3D: &"scale",
}


# The export also changes names. So each animation gets a number, which is its key in `names`.
static func prepare_for_export(player: AnimationPlayer, names: Dictionary) -> void:
	var library := AnimationLibrary.new()
	var root := player.get_node_or_null(player.root_node)
	for title in player.get_animation_list():
		if title != "RESET" and root:
			var stand_in := "volery_clip_%d" % names.size()
			names[stand_in] = title
			library.add_animation(stand_in, _plain_copy(player.get_animation(title), root))
	for old in player.get_animation_library_list():
		player.remove_animation_library(old)
	player.add_animation_library("", library)


static func _plain_copy(animation: Animation, root: Node) -> Animation:
	var copy := Animation.new()
	copy.length = animation.length * (2 if animation.loop_mode == Animation.LOOP_PINGPONG else 1)
	# For the path of each node, the tracks that set its properties.
	var property_tracks := {}
	for track in animation.get_track_count():
		var path := animation.track_get_path(track)
		var node_path := NodePath(path.get_concatenated_names())
		var type := animation.track_get_type(track)
		if not animation.track_is_enabled(track) or animation.track_get_key_count(track) == 0:
			continue
		if type in PLAIN_TRACKS:
			var sample := Callable(animation, PLAIN_TRACKS[type] + "_track_interpolate")
			var added := _add_track(copy, type, path)
			for time in _key_times(animation, track, copy.length):
				copy.track_insert_key(
					added, time, sample.call(track, pingpong(time, animation.length))
				)
		elif type in [Animation.TYPE_VALUE, Animation.TYPE_BEZIER]:
			property_tracks.get_or_add(node_path, []).append(track)
	for path: NodePath in property_tracks:
		if root.get_node_or_null(path) is Node3D:
			_sample_properties(animation, property_tracks[path], root.get_node(path), path, copy)
	return copy


# Plays the tracks on their node, and records what becomes of its transform and its blend shapes.
static func _sample_properties(
	animation: Animation, tracks: Array, node: Node3D, path: NodePath, copy: Animation
) -> void:
	var before := {}
	# For each property that is recorded, its track in the copy.
	var recorded := {}
	for track: int in tracks:
		var property := animation.track_get_path(track).get_subname(0)
		if property.begins_with("blend_shapes/"):
			var shape := NodePath("%s:%s" % [path, property.get_file()])
			recorded[property] = _add_track(copy, Animation.TYPE_BLEND_SHAPE, shape)
		elif property in TRANSFORM_PROPERTIES:
			for type: int in NODE_PROPERTIES:
				if copy.find_track(path, type) < 0:
					recorded[NODE_PROPERTIES[type]] = _add_track(copy, type, path)
		else:
			continue
		before[property] = node.get(property)
	for time in _even_times(copy.length):
		for track: int in tracks:
			var target := animation.track_get_path(track)
			var is_curve := animation.track_get_type(track) == Animation.TYPE_BEZIER
			var sample := (
				animation.bezier_track_interpolate
				if is_curve
				else animation.value_track_interpolate
			)
			if target.get_subname(0) in before:
				var value: Variant = sample.call(track, pingpong(time, animation.length))
				node.set_indexed(NodePath(target.get_concatenated_subnames()), value)
		for property: StringName in recorded:
			copy.track_insert_key(recorded[property], time, node.get(property))
	for property: StringName in before:
		node.set(property, before[property])


static func _add_track(animation: Animation, type: int, path: NodePath) -> int:
	var track := animation.add_track(type)
	animation.track_set_path(track, path)
	return track


# A straight track needs only its own keys and its two ends.
static func _key_times(animation: Animation, track: int, length: float) -> PackedFloat64Array:
	var is_linear := animation.track_get_interpolation_type(track) == Animation.INTERPOLATION_LINEAR
	var times := PackedFloat64Array([0, length])
	for key in animation.track_get_key_count(track):
		is_linear = is_linear and animation.track_get_key_transition(track, key) == 1
		times.append(clampf(animation.track_get_key_time(track, key), 0, length))
	return times if is_linear and length == animation.length else _even_times(length)


static func _even_times(length: float) -> PackedFloat64Array:
	var count := maxi(ceili(length * SAMPLES_PER_SECOND), SAMPLES_PER_SECOND)
	return range(count + 1).map(func(index: int) -> float: return length * index / count)
