// Bends any mesh that faces +Z.
shader_type spatial;
render_mode cull_disabled;

#include "boid.gdshaderinc"
#include "interpolation.gdshaderinc"

uniform int motion : hint_enum("None", "Wings", "Fins", "Legs") = 1;
// The center of the mesh's box, and half of its size.
uniform vec3 middle;
uniform vec3 extent = vec3(1.0);
uniform vec4 albedo_color : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white;
uniform float roughness = 1.0;
uniform float metallic = 0.0;

varying vec3 tint;

void vertex() {
	vec4 boid = interpolated_boid(INSTANCE_CUSTOM, INSTANCE_ID);
	vec3 point = (VERTEX - middle) / extent;
	vec3 moved = motion == 1 ? wings(point, boid) : motion == 2 ? fins(point, boid) : legs(point, boid);
	VERTEX += motion == 0 ? vec3(0.0) : (moved - point) * (motion == 1 ? extent.x : extent.z);
	VERTEX = interpolated_point(VERTEX, INSTANCE_ID);
	NORMAL = interpolated_direction(NORMAL, INSTANCE_ID);
	vec3 heading = mat3(MODEL_MATRIX) * interpolated_direction(vec3(0.0, 0.0, 1.0), INSTANCE_ID);
	tint = color_of(boid, heading.xz);
}

void fragment() {
	ALBEDO = tint * albedo_color.rgb * texture(albedo_texture, UV).rgb;
	ROUGHNESS = roughness;
	METALLIC = metallic;
}
