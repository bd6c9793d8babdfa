// What a standard material does, for a model that is posed or bent. core/materials.gd picks the render
// modes and sets the defines.

#include "boid.gdshaderinc"
#include "clips.gdshaderinc"

uniform int motion = 0;
// The center of a bent mesh's box, and half of its size.
uniform vec3 middle;
uniform vec3 extent = vec3(1.0);

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white, SAMPLING;
uniform bool vertex_color_use_as_albedo;
uniform bool vertex_color_is_srgb;
uniform float alpha_scissor_threshold = 0.5;
uniform float roughness = 1.0;
uniform sampler2D roughness_texture : hint_default_white, SAMPLING;
uniform int roughness_texture_channel;
uniform float metallic = 0.0;
uniform float metallic_specular = 0.5;
uniform sampler2D metallic_texture : hint_default_white, SAMPLING;
uniform int metallic_texture_channel;
#ifdef IS_ORM
uniform sampler2D orm_texture : hint_default_white, SAMPLING;
#endif
#ifdef EMISSION_ENABLED
uniform vec4 emission : source_color;
uniform float emission_energy_multiplier;
uniform int emission_operator;
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLING;
#endif
#ifdef NORMAL_ENABLED
uniform float normal_scale;
uniform sampler2D normal_texture : hint_normal, SAMPLING;
#endif
#ifdef AO_ENABLED
uniform float ao_light_affect;
uniform sampler2D ao_texture : hint_default_white, SAMPLING;
uniform int ao_texture_channel;
#endif
uniform float rim;
uniform float rim_tint;
uniform vec4 backlight : source_color;
uniform float grow_amount;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset;

varying vec4 tint;

// The channel after alpha is the gray of the first three.
float channel_of(vec4 texel, int channel) {
	return channel < 4 ? texel[channel] : dot(texel.rgb, vec3(1.0 / 3.0));
}

void vertex() {
	vec4 boid = interpolated_boid(INSTANCE_CUSTOM, INSTANCE_ID);
#ifdef IS_POSED
	pose_vertex(VERTEX, NORMAL, VERTEX_ID, INSTANCE_ID);
#else
	vec3 point = (VERTEX - middle) / extent;
	vec3 moved = motion == 1 ? wings(point, boid) : motion == 2 ? fins(point, boid) : legs(point, boid);
	VERTEX += (moved - point) * (motion == 1 ? extent.x : extent.z);
	VERTEX = interpolated_point(VERTEX, INSTANCE_ID);
	NORMAL = interpolated_direction(NORMAL, INSTANCE_ID);
#endif
#ifdef GROW
	VERTEX += NORMAL * grow_amount;
#endif
	UV = UV * uv1_scale.xy + uv1_offset.xy;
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
	SPECULAR = metallic_specular;
#ifdef IS_ORM
	vec3 orm = texture(orm_texture, UV).rgb;
	ROUGHNESS = orm.g;
	METALLIC = orm.b;
#else
	ROUGHNESS = roughness * channel_of(texture(roughness_texture, UV), roughness_texture_channel);
	METALLIC = metallic * channel_of(texture(metallic_texture, UV), metallic_texture_channel);
#endif
#ifdef AO_ENABLED
#ifdef IS_ORM
	AO = orm.r;
#else
	AO = channel_of(texture(ao_texture, UV), ao_texture_channel);
#endif
	AO_LIGHT_AFFECT = ao_light_affect;
#endif
#ifdef EMISSION_ENABLED
	vec3 glow = texture(emission_texture, UV).rgb;
	EMISSION = (emission_operator == 0 ? emission.rgb + glow : emission.rgb * glow) * emission_energy_multiplier;
#endif
#ifdef NORMAL_ENABLED
	// A baked pose has no tangents, so they are solved from how the UVs change across the screen.
	vec2 uv_x = dFdx(UV), uv_y = dFdy(UV);
	float side = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
	vec3 along_u = (dFdx(VERTEX) * uv_y.y - dFdy(VERTEX) * uv_x.y) * side;
	vec3 along_v = (dFdy(VERTEX) * uv_x.x - dFdx(VERTEX) * uv_y.x) * side;
	vec2 slope = 2.0 * texture(normal_texture, UV).xy - 1.0;
	if (side != 0.0) {
		vec3 mapped = normalize(along_u) * slope.x - normalize(along_v) * slope.y;
		mapped += NORMAL * sqrt(max(1.0 - dot(slope, slope), 0.0));
		NORMAL = normalize(mix(NORMAL, mapped, normal_scale));
	}
#endif
#ifdef RIM_ENABLED
	RIM = rim;
	RIM_TINT = rim_tint;
#endif
#ifdef BACKLIGHT_ENABLED
	BACKLIGHT = backlight.rgb;
#endif
}
