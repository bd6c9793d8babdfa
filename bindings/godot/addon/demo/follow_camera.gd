extends Camera3D
# Trails a node, and keeps its own distance and direction.

@export var target: Node3D

@onready var _offset := global_position - target.global_position


func _physics_process(delta: float) -> void:
	global_position = global_position.lerp(target.global_position + _offset, 1.5 * delta)
