extends CharacterBody3D
# Walks with the arrow keys, or strolls by itself until one is pressed.

const SPEED := 4.0

## It strolls to this place and back.
@export var destination := Vector3(-7.5, 0, 4.5)

var _is_steered := false
var _time := 0.0

@onready var _start := position


func _physics_process(delta: float) -> void:
	var keys := Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	_is_steered = _is_steered or keys != Vector2.ZERO
	_time += delta
	var way := Vector3(keys.x, 0, keys.y) if _is_steered else _stroll()
	velocity = way * SPEED + Vector3(0, velocity.y - 9.8 * delta, 0)
	if way.length() > 0.1:
		rotation.y = lerp_angle(rotation.y, atan2(way.x, way.z), 10 * delta)
	move_and_slide()


# At each end it waits until the animals are back.
func _stroll() -> Vector3:
	var crossings := ceili((_time - 3) / 45)
	var way := (_start if crossings % 2 == 0 else destination) - position
	return way.slide(Vector3.UP).limit_length(0.6)
