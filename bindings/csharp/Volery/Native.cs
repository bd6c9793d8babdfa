// The functions of volery.h, in its order.
using System;
using System.Runtime.InteropServices;

namespace Volery
{
    static partial class Native
    {
#if VOLERY_STATIC || ((UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR)
        // There the library is linked into the program itself.
        const string Library = "__Internal";
#else
        const string Library = "volery";
#endif
        const CallingConvention Cdecl = CallingConvention.Cdecl;
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr volery_message();
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_error_details(ref NativeError error);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr volery_version();
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_simd_targets(
            [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_gpu_devices(
            [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_keys(
            [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_key([MarshalAs(Utf8)] string path, ref NativeKey info);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scenes(
            [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_create(out SceneHandle scene);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_load(
            [MarshalAs(Utf8)] string fileOrName, out SceneHandle scene);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_from_text(
            [MarshalAs(Utf8)] string toml, [MarshalAs(Utf8)] string folder, out SceneHandle scene);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_copy(IntPtr scene, out SceneHandle copy);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void volery_scene_destroy(IntPtr scene);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_add(
            SceneHandle scene, [MarshalAs(Utf8)] string path);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_set(
            SceneHandle scene, [MarshalAs(Utf8)] string path, [MarshalAs(Utf8)] string value);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_set_numbers(
            SceneHandle scene, [MarshalAs(Utf8)] string path, double[] numbers, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_set_mesh(
            SceneHandle scene, [MarshalAs(Utf8)] string name, IntPtr vertices, UIntPtr vertexCount,
            int[] triangles, UIntPtr triangleCount);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_set_heights(
            SceneHandle scene, [MarshalAs(Utf8)] string name, float[,] heights, UIntPtr columns,
            UIntPtr rows);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_erase(
            SceneHandle scene, [MarshalAs(Utf8)] string path);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_prepare(SceneHandle scene);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_get(
            SceneHandle scene, [MarshalAs(Utf8)] string path, [Out] byte[] result, UIntPtr capacity,
            out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_get_numbers(
            SceneHandle scene, [MarshalAs(Utf8)] string path, [Out] double[] result,
            UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_is_set(
            SceneHandle scene, [MarshalAs(Utf8)] string path, out int answer);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_applies(
            SceneHandle scene, [MarshalAs(Utf8)] string path, out int answer);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_paths(
            SceneHandle scene, [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_names(
            SceneHandle scene, [MarshalAs(Utf8)] string section, [Out] byte[] result,
            UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_warnings(
            SceneHandle scene, [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_scene_to_toml(
            SceneHandle scene, [MarshalAs(Utf8)] string folder, [Out] byte[] result,
            UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_create(
            SceneHandle scene, ref NativeOptions options, out WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_from_boids(
            SceneHandle scene, Boid[] boids, UIntPtr count, UIntPtr boidSize,
            ref NativeOptions options, out WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_copy(WorldHandle world, out WorldHandle copy);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void volery_world_destroy(IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_save(
            WorldHandle world, [MarshalAs(Utf8)] string file);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_load(
            [MarshalAs(Utf8)] string file, ref NativeOptions options, out WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_to_bytes(
            WorldHandle world, [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_from_bytes(
            byte[] checkpoint, UIntPtr count, ref NativeOptions options, out WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_restore(
            WorldHandle world, byte[] checkpoint, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_checksum(WorldHandle world, out uint checksum);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_device(
            WorldHandle world, [MarshalAs(Utf8)] string device);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_device(
            WorldHandle world, [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_why_cpu(
            WorldHandle world, [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_step(WorldHandle world, ulong steps);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_advance(
            WorldHandle world, double seconds, int mostSteps, out int taken);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_profile(
            WorldHandle world, [Out] NativePhase[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int volery_world_dimensions(WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern UIntPtr volery_world_count(WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong volery_world_steps(WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern double volery_world_time(WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr volery_world_scene(WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_count_species(
            WorldHandle world, uint species, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_handle(
            WorldHandle world, [MarshalAs(Utf8)] string path, out uint item);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_path(
            WorldHandle world, uint item, [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set(
            WorldHandle world, [MarshalAs(Utf8)] string path, [MarshalAs(Utf8)] string value);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_numbers(
            WorldHandle world, [MarshalAs(Utf8)] string path, double[] numbers, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_item(
            WorldHandle world, uint item, [MarshalAs(Utf8)] string key,
            [MarshalAs(Utf8)] string value);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_item_numbers(
            WorldHandle world, uint item, [MarshalAs(Utf8)] string key, double[] numbers,
            UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_apply(
            WorldHandle world, [In] Edit[] edits, UIntPtr count, UIntPtr editSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_mesh(
            WorldHandle world, [MarshalAs(Utf8)] string name, IntPtr vertices, UIntPtr vertexCount,
            int[] triangles, UIntPtr triangleCount);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_heights(
            WorldHandle world, [MarshalAs(Utf8)] string name, float[,] heights, UIntPtr columns,
            UIntPtr rows);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_obstacle(
            WorldHandle world, [MarshalAs(Utf8)] string name, SceneHandle source);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_scene(WorldHandle world, SceneHandle scene);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_erase(
            WorldHandle world, [MarshalAs(Utf8)] string path);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_teleport(
            WorldHandle world, [MarshalAs(Utf8)] string path, ref Vector at);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_shift_origin(WorldHandle world, ref Vector origin);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_add(
            WorldHandle world, Boid[] boids, UIntPtr count, UIntPtr boidSize, out uint first);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_remove(
            WorldHandle world, uint[] ids, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_update(
            WorldHandle world, Boid[] boids, UIntPtr count, UIntPtr boidSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_state(
            WorldHandle world, uint[] ids, UIntPtr count, [MarshalAs(Utf8)] string state);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_species(
            WorldHandle world, uint[] ids, UIntPtr count, uint species);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_forces(
            WorldHandle world, uint[] ids, Vector[] forces, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_set_trait(
            WorldHandle world, [MarshalAs(Utf8)] string key, uint[] ids, float[] values, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_to_host(
            Convention convention, int dimensions, ref Vector vector);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_to_scene(
            Convention convention, int dimensions, ref Vector vector);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_read(
            WorldHandle world, ref NativeBuffers buffers, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_boid(
            WorldHandle world, uint id, out Boid boid, UIntPtr boidSize);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_trait(
            WorldHandle world, [MarshalAs(Utf8)] string key, [Out] float[] result,
            UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_state(
            WorldHandle world, uint id, [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_endings(
            WorldHandle world, uint id, [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_events(
            WorldHandle world, [Out] NativeEvent[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_within(
            WorldHandle world, ref Vector point, float radius, [Out] Neighbor[] result,
            UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_nearest(
            WorldHandle world, ref Vector point, UIntPtr k, [Out] Neighbor[] result,
            out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_pairs(
            WorldHandle world, float radius, ref NativePairs pairs);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_cast(
            WorldHandle world, ref Vector from, ref Vector to, float radius, Targets targets,
            ref Hit hit);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_placement(
            WorldHandle world, [MarshalAs(Utf8)] string path, out Vector position,
            out Rotation rotation);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_warnings(
            WorldHandle world, [Out] byte[] result, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_explain(
            WorldHandle world, uint id, ref NativeExplanation explanation);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern double volery_world_polarization(WorldHandle world);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_measure(
            WorldHandle world, [MarshalAs(Utf8)] string species, double link,
            ref Measures measures);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_frame_measure(
            ref NativeFrame frame, ref Measures measures);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_world_correlation(
            WorldHandle world, [MarshalAs(Utf8)] string species, int bins, [Out] Bin[] result,
            out UIntPtr count, out double length);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status volery_frame_correlation(
            ref NativeFrame frame, int bins, [Out] Bin[] result, out UIntPtr count,
            out double length);
    }
}
