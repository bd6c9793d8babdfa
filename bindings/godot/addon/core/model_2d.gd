@tool
extends "model.gd"
# Sprite frames go to the engine as a glTF that has only their animations' names and durations. So
# the engine picks and times them as it does any model's clips, and a shader looks up the frames.

const Values := preload("values.gd")

# The table has this many samples of each animation.
const SAMPLES := 256
# Each frame has a clear border of this many pixels, so that none bleeds into the next.
const BORDER := 2
const MAX_ATLAS_SIDE := 8192

# All frames, each in the middle of a cell.
var atlas: ImageTexture
var cell_size: Vector2i
# Row c has the column and the row of the cell that clip c shows at each moment.
var table: ImageTexture


static func of(source: Resource) -> RefCounted:
	var known := _known_for(source)
	return known if known else new(source)


func keys_for(given: Dictionary, faults: PackedStringArray) -> Dictionary:
	var keys := super(given, faults)
	if not keys:
		return keys
	# Frames can't be blended, so there is nothing to wait for.
	if "look.fade" not in given:
		keys["look.fade"] = 0
	var own_animations := {"": ""}
	for key: Variant in given:
		if str(key).get_basename() == "states":
			var is_named := func(each: String) -> bool:
				return each.nocasecmp_to(key.get_extension()) == 0
			own_animations[key + "."] = (_animations().filter(is_named) + [""])[0]
	for table_path: String in own_animations:
		var clip_key := table_path + "look.clip"
		var once_key := table_path + "look.once"
		var clips: Array = Values.listed(given.get(clip_key, own_animations[table_path]))
		if clips.size() != 1 or clips[0] not in _animations():
			continue
		if _source.get_animation_loop(clips[0]):
			keys[clip_key] = clips
		elif once_key not in given:
			keys.merge({clip_key: [], once_key: clips[0]})
	return keys


# The first is what plays if nothing else is chosen, so that is the default one or else a loop.
func _animations() -> Array[String]:
	var first: Array[String] = []
	var last: Array[String] = []
	for animation: String in _source.get_animation_names():
		if _source.get_frame_count(animation) == 0:
			continue
		if animation == "default":
			first.push_front(animation)
		else:
			(first if _source.get_animation_loop(animation) else last).append(animation)
	return first + last


func _read() -> void:
	var frames := _source as SpriteFrames
	var animations := _animations()
	var cells := _fill_atlas(frames, animations)
	if _fault:
		return
	var lookup := Image.create_empty(SAMPLES, animations.size() + 1, false, Image.FORMAT_RGF)
	var durations := PackedFloat32Array()
	for clip in animations.size():
		var animation := animations[clip]
		var ends := PackedFloat64Array()
		for frame in frames.get_frame_count(animation):
			ends.append(frames.get_frame_duration(animation, frame) + (ends[-1] if ends else 0.0))
		var speed := frames.get_animation_speed(animation)
		durations.append(ends[-1] / speed if speed > 0 else 0.0)
		for sample in SAMPLES:
			var frame := ends.bsearch((sample + 0.5) / SAMPLES * ends[-1]) if speed > 0 else 0
			var cell: Vector2i = cells[frames.get_frame_texture(animation, frame)]
			lookup.set_pixel(sample, clip + 1, Color(cell.x, cell.y, 0))
	table = ImageTexture.create_from_image(lookup)
	_uri = (
		"data:model/gltf+json;base64," + Marshalls.utf8_to_base64(_gltf_of(animations, durations))
	)


# Returns each texture's cell. A frame without a texture has an empty one.
func _fill_atlas(frames: SpriteFrames, animations: Array[String]) -> Dictionary:
	var cells := {}
	var largest := Vector2i.ZERO
	for animation in animations:
		for frame in frames.get_frame_count(animation):
			var texture := frames.get_frame_texture(animation, frame)
			cells[texture] = Vector2i.ZERO
			largest = largest.max(Vector2i(texture.get_size()) if texture else largest)
	cell_size = largest + Vector2i.ONE * 2 * BORDER
	var columns := ceili(sqrt(cells.size()))
	var size := cell_size * columns
	if largest.x * largest.y == 0:
		_fault = "The sprite frames have no pixels."
	elif maxi(size.x, size.y) > MAX_ATLAS_SIDE:
		_fault = "The sprite frames don't fit in a texture of %d pixels a side." % MAX_ATLAS_SIDE
	if _fault:
		return {}
	var sheet := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	var textures := cells.keys()
	for i in textures.size():
		var texture: Texture2D = textures[i]
		cells[texture] = Vector2i(i % columns, floori(i / float(columns)))
		var image: Image = texture.get_image() if texture else null
		if not image or image.is_empty():
			continue
		image = image.duplicate()
		image.decompress()
		image.convert(Image.FORMAT_RGBA8)
		var corner := Vector2i((Vector2(cell_size) - texture.get_size()) / 2)
		if texture is AtlasTexture:
			corner += Vector2i(texture.margin.position)
		var whole := Rect2i(Vector2i.ZERO, image.get_size())
		sheet.blit_rect(image, whole, cells[texture] * cell_size + corner)
	sheet.fix_alpha_edges()
	atlas = ImageTexture.create_from_image(sheet)
	return cells


# Its mesh is one triangle, which each clip holds still.
static func _gltf_of(animations: Array[String], durations: PackedFloat32Array) -> String:
	const FLOAT := 5126
	var numbers := PackedFloat32Array([0, 0, 0, 0, 0, 1, 0, 1, 0])
	var accessors := [
		{"bufferView": 0, "componentType": FLOAT, "count": 3, "type": "VEC3"},
		{"componentType": FLOAT, "count": 2, "type": "VEC3"}
	]
	var clips := []
	for i in animations.size():
		var samplers := [{"input": accessors.size(), "output": 1}]
		var channels := [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]
		clips.append({"name": animations[i], "samplers": samplers, "channels": channels})
		var times := {"byteOffset": 4 * numbers.size(), "count": 2, "type": "SCALAR"}
		accessors.append(accessors[0].merged(times, true))
		numbers.append_array([0, durations[i]])
	var bytes := numbers.to_byte_array()
	var uri := "data:application/octet-stream;base64," + Marshalls.raw_to_base64(bytes)
	return JSON.stringify(
		{
			"asset": {"version": "2.0"},
			"nodes": [{"mesh": 0}],
			"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
			"animations": clips,
			"accessors": accessors,
			"bufferViews": [{"buffer": 0, "byteLength": bytes.size()}],
			"buffers": [{"byteLength": bytes.size(), "uri": uri}]
		}
	)
