// Plays the clips of a flock's model. `index` is INSTANCE_ID.

#include "interpolation.gdshaderinc"

// The add-on sets these two. The first has two texels for each boid: its two clips, the weight of the
// second and its lift, and then what the step added to those.
uniform highp sampler2D step_clips : filter_nearest, repeat_disable;
uniform highp sampler2D baked_poses : filter_nearest, repeat_disable;

// Each clip's whole part is its index, and the rest is how far it has run.
vec4 interpolated_clips(int index) {
	ivec2 place = ivec2(2 * (index & 1023), index >> 10);
	vec4 at_end = texelFetch(step_clips, place, 0);
	vec4 taken_back = texelFetch(step_clips, place + ivec2(1, 0), 0) * step_rewind;
	vec2 progress = min(fract(fract(at_end.xy) - taken_back.xy), 0.9999);
	return vec4(floor(at_end.xy) + progress, at_end.zw - taken_back.zw);
}

vec4 pose_texel(int texel) {
	return texelFetch(baked_poses, ivec2(texel & 4095, texel >> 12), 0);
}

void add_baked_frame(int texel, float weight, inout vec3 point, inout vec3 normal) {
	vec4 baked = pose_texel(texel);
	int bits = int(baked.w);
	point += baked.xyz * weight;
	normal += (vec3(ivec3(bits >> 16, (bits >> 8) & 255, bits & 255)) - 127.0) * weight;
}

void add_baked_clip(float clip, float weight, int vertex_id, inout vec3 point, inout vec3 normal) {
	if (weight > 0.0) {
		ivec3 entry = ivec3(pose_texel(int(clip)).xyz);
		float along = fract(clip) * float(entry.y);
		int first = entry.x + vertex_id;
		add_baked_frame(first + int(along) * entry.z, weight * (1.0 - fract(along)), point, normal);
		add_baked_frame(first + min(int(along) + 1, entry.y) * entry.z, weight * fract(along), point, normal);
	}
}

// Takes VERTEX, NORMAL and VERTEX_ID. It also draws the boid between steps.
void pose_vertex(inout vec3 point, inout vec3 normal, int vertex_id, int index) {
	vec4 clips = interpolated_clips(index);
	point = vec3(0.0, clips.w, 0.0);
	normal = vec3(0.0, 0.001, 0.0);
	add_baked_clip(clips.x, 1.0 - clips.z, vertex_id, point, normal);
	add_baked_clip(clips.y, clips.z, vertex_id, point, normal);
	point = interpolated_point(point, index);
	normal = interpolated_direction(normalize(normal), index);
}
