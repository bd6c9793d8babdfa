using System;
using static Volery.Native;

namespace Volery
{
    /// <summary>What to simulate: keys named by paths, such as "species.bird.speed.max".</summary>
    public sealed class Scene : IDisposable
    {
        internal readonly SceneHandle Handle;

        /// <summary>A scene with no keys. Setting a key of an item adds that item.</summary>
        public Scene() => Check(volery_scene_create(out Handle));

        internal Scene(SceneHandle handle) => Handle = handle;

        /// <summary>Reads a file or, if there is none, the built-in scene of that name.</summary>
        public static Scene Load(string fileOrName)
        {
            Check(volery_scene_load(fileOrName, out SceneHandle handle));
            return new Scene(handle);
        }

        /// <summary>Reads TOML. The files that it names are relative to the folder.</summary>
        public static Scene FromText(string toml, string folder = null)
        {
            Check(volery_scene_from_text(toml, folder, out SceneHandle handle));
            return new Scene(handle);
        }

        public void Dispose() => Handle.Dispose();

        /// <summary>Adds a table with all its defaults, such as "species.bird".</summary>
        public void Add(string path) => Check(volery_scene_add(Handle, path));

        /// <summary>The value is TOML or a bare word, such as "true" or "wrap".</summary>
        public void Set(string path, string value) => Check(volery_scene_set(Handle, path, value));

        /// <summary>One number, or a vector of two or three.</summary>
        public void Set(string path, params double[] numbers) =>
            Check(volery_scene_set_numbers(Handle, path, numbers, Count(numbers)));

        /// <summary>Takes vertices of three floats, such as Vector3, and three indices a triangle.</summary>
        public void SetMesh(string name, Array vertices, int[] triangles)
        {
            using (Pinned points = new Pinned(vertices), indices = new Pinned(triangles))
                Check(volery_scene_set_mesh(Handle, name,
                    points.Address, Triples(vertices, nameof(vertices)),
                    indices.Address, Triples(triangles, nameof(triangles))));
        }

        /// <summary>A terrain, by [z, x], as Unity's GetHeights gives it. NaN is a hole.</summary>
        public void SetHeights(string name, float[,] heights)
        {
            using (var pinned = new Pinned(heights))
                Check(volery_scene_set_heights(Handle, name, pinned.Address,
                    (UIntPtr)heights.GetLength(1), (UIntPtr)heights.GetLength(0)));
        }

        /// <summary>Returns a key to its default, or removes a whole item.</summary>
        public void Erase(string path) => Check(volery_scene_erase(Handle, path));

        /// <summary>Bakes its meshes, hulls and terrains now, so that no world has to.</summary>
        public void Prepare() => Check(volery_scene_prepare(Handle));

        /// <summary>Bakes a species' look.model, or returns null if it has none.</summary>
        public BakedModel Model(string species)
        {
            Check(volery_scene_model(Handle, species, out ModelHandle model));
            using (model) return model.IsInvalid ? null : new BakedModel(model);
        }

        /// <summary>The value that was set, or else the default, as TOML.</summary>
        public string Get(string path) =>
            Text((byte[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_scene_get(Handle, path, result, capacity, out count));

        public double[] GetNumbers(string path) =>
            Fetch((double[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_scene_get_numbers(Handle, path, result, capacity, out count), 3);

        /// <summary>Whether a key was set, and so doesn't take its default.</summary>
        public bool IsSet(string path)
        {
            Check(volery_scene_is_set(Handle, path, out int answer));
            return answer != 0;
        }

        /// <summary>Whether a key has what it needs to have an effect.</summary>
        public bool Applies(string path)
        {
            Check(volery_scene_applies(Handle, path, out int answer));
            return answer != 0;
        }

        /// <summary>The path of every key that the scene's items take.</summary>
        public string[] Paths() =>
            Lines((byte[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_scene_paths(Handle, result, capacity, out count));

        /// <summary>The sorted names under "species", "goals" or "obstacles".</summary>
        public string[] Names(string section) =>
            Lines((byte[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_scene_names(Handle, section, result, capacity, out count));

        public string[] Warnings() =>
            Lines((byte[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_scene_warnings(Handle, result, capacity, out count));

        public string ToToml(string folder = null) =>
            Text((byte[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_scene_to_toml(Handle, folder, result, capacity, out count));
    }
}
