@tool
extends RefCounted
# Between the values of a scene file and Godot's types.


# Null where the add-on has no library. It is made by name, so that the scripts load even then.
static func new_engine() -> RefCounted:
	return ClassDB.instantiate(&"VoleryEngine") if ClassDB.class_exists(&"VoleryEngine") else null


static func is_empty(value: Variant) -> bool:
	return (value is String or typeof(value) >= TYPE_ARRAY) and value.is_empty()


static func differ(a: Variant, b: Variant) -> bool:
	return not is_same(a, b) and (typeof(a) != typeof(b) or a != b)


static func listed(value: Variant) -> Array:
	if typeof(value) >= TYPE_ARRAY:
		return Array(value)
	return [] if value == null else [value]


# A value that makes no sense as that type gives the type's zero.
static func typed(value: Variant, type: int) -> Variant:
	if typeof(value) == type:
		return value
	var items := listed(value)
	match type:
		TYPE_STRING:
			value = ", ".join(items.map(str))
		TYPE_VECTOR2, TYPE_VECTOR3:
			value = (
				_vector_of(items)
				if typeof(value) >= TYPE_ARRAY or items.is_empty()
				else _splat(value)
			)
		TYPE_PACKED_VECTOR2_ARRAY, TYPE_PACKED_VECTOR3_ARRAY:
			var point := TYPE_VECTOR2 if type == TYPE_PACKED_VECTOR2_ARRAY else TYPE_VECTOR3
			value = items.map(func(item: Variant) -> Variant: return typed(item, point))
		TYPE_PACKED_COLOR_ARRAY:
			value = items.map(func(item: Variant) -> Color: return type_convert(item, TYPE_COLOR))
		TYPE_PACKED_STRING_ARRAY, TYPE_PACKED_FLOAT64_ARRAY:
			value = items
	return type_convert(value, type)


static func _splat(value: Variant) -> Variant:
	return Vector3.ONE * value if value is float or value is int else value


static func _vector_of(numbers: Array) -> Vector3:
	var vector := Vector3.ZERO
	for axis in mini(numbers.size(), 3):
		vector[axis] = type_convert(numbers[axis], TYPE_FLOAT)
	return vector
