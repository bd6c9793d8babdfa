shader_type spatial;
render_mode cull_disabled, depth_prepass_alpha;

#define IS_BLENDED
#include "model_3d.gdshaderinc"
