// Bends any mesh that faces +Z. Godot picks a pipeline by whether a shader writes ALPHA, so each
// kind of transparency is a shader of its own that includes this.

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
uniform float alpha_scissor_threshold = 0.5;
uniform bool vertex_color_use_as_albedo;
uniform bool vertex_color_is_srgb;

varying vec4 tint;

void vertex() {
	vec4 boid = interpolated_boid(INSTANCE_CUSTOM, INSTANCE_ID);
	vec3 point = (VERTEX - middle) / extent;
	vec3 moved = motion == 1 ? wings(point, boid) : motion == 2 ? fins(point, boid) : legs(point, boid);
	VERTEX += motion == 0 ? vec3(0.0) : (moved - point) * (motion == 1 ? extent.x : extent.z);
	VERTEX = interpolated_point(VERTEX, INSTANCE_ID);
	NORMAL = interpolated_direction(NORMAL, INSTANCE_ID);
	vec3 heading = mat3(MODEL_MATRIX) * interpolated_direction(vec3(0.0, 0.0, 1.0), INSTANCE_ID);
	tint = vertex_color_use_as_albedo ? COLOR : vec4(1.0);
	if (vertex_color_is_srgb && !OUTPUT_IS_SRGB) {
		vec3 curved = pow((tint.rgb + 0.055) / 1.055, vec3(2.4));
		tint.rgb = mix(tint.rgb / 12.92, curved, step(0.04045, tint.rgb));
	}
	tint.rgb *= color_of(boid, heading.xz);
}

void fragment() {
	vec4 albedo = tint * albedo_color * texture(albedo_texture, UV);
	ALBEDO = albedo.rgb;
#if defined(IS_CUTOUT) || defined(IS_BLENDED)
	ALPHA = albedo.a;
#endif
#ifdef IS_CUTOUT
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
	ROUGHNESS = roughness;
	METALLIC = metallic;
}
