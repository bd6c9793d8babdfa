using System;
using System.Collections.Generic;
using static Volery.Native;

namespace Volery
{
    /// <summary>A running flock. Use one world from one thread at a time.</summary>
    public sealed class World : IDisposable
    {
        readonly WorldHandle handle;

        public World(Scene scene, Options options = default(Options))
        {
            NativeOptions native = Options.ToNative(options);
            Check(volery_world_create(scene.Handle, ref native, out handle));
        }

        /// <summary>Starts from these boids, with their ids, in place of the scene's spawning.</summary>
        public World(Scene scene, Boid[] boids, Options options = default(Options))
        {
            NativeOptions native = Options.ToNative(options);
            Check(volery_world_from_boids(
                scene.Handle, boids, Native.Count(boids), SizeOf<Boid>(), ref native, out handle));
        }

        /// <summary>A copy runs on by itself, to the same bits.</summary>
        public World(World other) => Check(volery_world_copy(other.handle, out handle));

        World(WorldHandle handle) => this.handle = handle;

        public void Dispose() => handle.Dispose();

        public void Save(string file) => Check(volery_world_save(handle, file));

        public static World Load(string file, Options options = default(Options))
        {
            NativeOptions native = Options.ToNative(options);
            Check(volery_world_load(file, ref native, out WorldHandle loaded));
            return new World(loaded);
        }

        public byte[] ToBytes() =>
            Fetch((byte[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_world_to_bytes(handle, result, capacity, out count));

        /// <summary>Writes a checkpoint into the host's own array, and returns its length.</summary>
        public int ToBytes(byte[] buffer)
        {
            Check(volery_world_to_bytes(handle, buffer, Native.Count(buffer), out UIntPtr count));
            return (int)count;
        }

        public static World FromBytes(byte[] checkpoint, Options options = default(Options))
        {
            NativeOptions native = Options.ToNative(options);
            Check(volery_world_from_bytes(
                checkpoint, Native.Count(checkpoint), ref native, out WorldHandle loaded));
            return new World(loaded);
        }

        /// <summary>Rolls back to a checkpoint, which may fill only the start of the array.</summary>
        public void Restore(byte[] checkpoint, int? length = null)
        {
            if (length < 0 || length > checkpoint.Length)
                throw new ArgumentOutOfRangeException(nameof(length));
            Check(volery_world_restore(handle, checkpoint, (UIntPtr)(length ?? checkpoint.Length)));
        }

        /// <summary>Of the simulation alone, for peers to compare. No drawing or reading changes it.</summary>
        public uint Checksum()
        {
            Check(volery_world_checksum(handle, out uint checksum));
            return checksum;
        }

        /// <summary>Where the steps run, which never changes a result: "cpu", "gpu", "gpu:N" or "auto".</summary>
        public void SetDevice(string device) => Check(volery_world_set_device(handle, device));

        /// <summary>When the steps are computed: "immediate", or ahead of time, "background" or "sliced".</summary>
        public void SetStepping(string stepping) => Check(volery_world_set_stepping(handle, stepping));

        /// <summary>Where the next step will run: "cpu", or a GPU's name.</summary>
        public string Device => Text((byte[] result, UIntPtr capacity, out UIntPtr count) =>
            volery_world_device(handle, result, capacity, out count));

        /// <summary>Why that is the CPU though a GPU was asked for, or else an empty text.</summary>
        public string WhyCpu => Text((byte[] result, UIntPtr capacity, out UIntPtr count) =>
            volery_world_why_cpu(handle, result, capacity, out count));

        public void Step(ulong steps = 1) => Check(volery_world_step(handle, steps));

        /// <summary>Takes the fixed steps that fit, up to a limit, and returns how many.</summary>
        public int Advance(double seconds, int mostSteps = 1000)
        {
            Check(volery_world_advance(handle, seconds, mostSteps, out int taken));
            return taken;
        }

        public int Dimensions => volery_world_dimensions(handle);
        public int Count => (int)volery_world_count(handle);
        public ulong Steps => volery_world_steps(handle);
        public double Time => volery_world_time(handle);
        /// <summary>How far through the last step a frame should be drawn, from 0 to 1.</summary>
        public double Interpolation => volery_world_interpolation(handle);

        /// <summary>A copy of the world's scene, for getting keys or for <c>SetScene</c>.</summary>
        public Scene Scene()
        {
            using (var borrowed = new SceneHandle(volery_world_scene(handle)))
            {
                Check(volery_scene_copy(borrowed, out SceneHandle copy));
                GC.KeepAlive(handle);
                return new Scene(copy);
            }
        }

        /// <summary>The boids of one species, by its index or handle.</summary>
        public int CountOf(uint species)
        {
            Check(volery_world_count_species(handle, species, out UIntPtr count));
            return (int)count;
        }

        /// <summary>A lasting number for a path such as "species.bee" or "goals.hive".</summary>
        public uint Handle(string path)
        {
            Check(volery_world_handle(handle, path, out uint item));
            return item;
        }

        public string Path(uint item) =>
            Text((byte[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_world_path(handle, item, result, capacity, out count));

        /// <summary>Changes a key within the item of a handle, such as "at".</summary>
        public void Set(uint item, string key, params double[] numbers) =>
            Check(volery_world_set_item_numbers(handle, item, key, numbers, Native.Count(numbers)));

        public void Set(uint item, string key, string value) =>
            Check(volery_world_set_item(handle, item, key, value));

        /// <summary>Makes all of the edits or none. Only the resulting scene is checked.</summary>
        public void Apply(params Edit[] edits) =>
            Check(volery_world_apply(handle, edits, Native.Count(edits), SizeOf<Edit>()));

        /// <summary>The seconds in each phase of the step since the last call, or zeros.</summary>
        public Dictionary<string, double> Profile()
        {
            var seconds = new Dictionary<string, double>();
            NativePhase[] phases = Fetch((NativePhase[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_world_profile(handle, result, capacity, out count), 16);
            foreach (NativePhase phase in phases) seconds[TextAt(phase.Name)] = phase.Seconds;
            return seconds;
        }

        public void SetScene(Scene scene) => Check(volery_world_set_scene(handle, scene.Handle));
        public void Set(string path, string value) => Check(volery_world_set(handle, path, value));

        public void Set(string path, params double[] numbers) =>
            Check(volery_world_set_numbers(handle, path, numbers, Native.Count(numbers)));

        /// <summary>Copies an obstacle from a scene, with no baking if that is prepared.</summary>
        public void SetObstacle(string name, Scene source) =>
            Check(volery_world_set_obstacle(handle, name, source.Handle));

        public void SetMesh(string name, Array vertices, int[] triangles)
        {
            using (Pinned points = new Pinned(vertices), indices = new Pinned(triangles))
                Check(volery_world_set_mesh(handle, name,
                    points.Address, Triples(vertices, nameof(vertices)),
                    indices.Address, Triples(triangles, nameof(triangles))));
        }

        public void SetHeights(string name, float[,] heights)
        {
            using (var pinned = new Pinned(heights))
                Check(volery_world_set_heights(handle, name, pinned.Address,
                    (UIntPtr)heights.GetLength(1), (UIntPtr)heights.GetLength(0)));
        }

        /// <summary>Moves an obstacle, and pushes no boids on the way there.</summary>
        public void Teleport(string path, Vector at) =>
            Check(volery_world_teleport(handle, path, ref at));

        /// <summary>Makes a point the new 0, by subtracting it from all places.</summary>
        public void ShiftOrigin(Vector origin) => Check(volery_world_shift_origin(handle, ref origin));

        public void Erase(string path) => Check(volery_world_erase(handle, path));

        /// <summary>Ignores the boids' ids, and returns the first of their consecutive new ones.</summary>
        public uint Add(params Boid[] boids)
        {
            Check(volery_world_add(
                handle, boids, Native.Count(boids), SizeOf<Boid>(), out uint first));
            return first;
        }

        public void Remove(params uint[] ids) =>
            Check(volery_world_remove(handle, ids, Native.Count(ids)));

        /// <summary>Sets the position, velocity, mass and species of living boids.</summary>
        public void Update(params Boid[] boids) =>
            Check(volery_world_update(handle, boids, Native.Count(boids), SizeOf<Boid>()));

        /// <summary>Sets the host's own accelerations, which last until they are set again.</summary>
        public void SetForces(uint[] ids, Vector[] forces)
        {
            if (ids.Length != forces.Length)
                throw new ArgumentException($"There are {ids.Length} ids but {forces.Length} forces.");
            using (var pinned = new Pinned(forces))
                Check(volery_world_set_forces(handle, ids, pinned.Address, Native.Count(ids)));
        }

        /// <summary>Gives boids their own values of a key such as "speed.max". NaN is their species' again.</summary>
        public void SetTrait(string key, uint[] ids, float[] values)
        {
            if (ids.Length != values.Length)
                throw new ArgumentException($"There are {ids.Length} ids but {values.Length} values.");
            using (var pinned = new Pinned(values))
                Check(volery_world_set_trait(handle, key, ids, pinned.Address, Native.Count(ids)));
        }

        /// <summary>The value of such a key that each boid acts by, in id order.</summary>
        public float[] Trait(string key) => Fetch((float[] result, UIntPtr capacity, out UIntPtr count) =>
            volery_world_trait(handle, key, result, capacity, out count), Count);

        /// <summary>Puts boids into a state of their species, and starts their time in it anew.</summary>
        public void SetState(uint[] ids, string state) =>
            Check(volery_world_set_state(handle, ids, Native.Count(ids), state));

        /// <summary>A boid keeps its state if the new species has one of that name.</summary>
        public void SetSpecies(uint[] ids, uint species) =>
            Check(volery_world_set_species(handle, ids, Native.Count(ids), species));

        /// <summary>The name of a boid's state, which is empty in a species that has none.</summary>
        public string State(uint id) => Text((byte[] result, UIntPtr capacity, out UIntPtr count) =>
            volery_world_state(handle, id, result, capacity, out count));

        /// <summary>What would end that state, a line for each trigger.</summary>
        public string[] Endings(uint id) => Lines((byte[] result, UIntPtr capacity, out UIntPtr count) =>
            volery_world_endings(handle, id, result, capacity, out count));

        /// <summary>What happened in the last <c>Step</c> or <c>Advance</c>.</summary>
        public BoidEvent[] Events()
        {
            NativeEvent[] found = Fetch((NativeEvent[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_world_events(handle, result, capacity, out count), 16);
            BoidEvent[] events = Array.ConvertAll(found, native => new BoidEvent(native));
            GC.KeepAlive(handle);
            return events;
        }

        /// <summary>Fills the host's arrays, and returns how many boids that was.</summary>
        public int Read(Buffers buffers) => buffers.FillFrom(handle);

        public Boid Boid(uint id)
        {
            Check(volery_world_boid(handle, id, out Boid boid, SizeOf<Boid>()));
            return boid;
        }

        /// <summary>The boids closer than the radius, the closest first.</summary>
        public Neighbor[] Within(Vector point, float radius) =>
            Fetch((Neighbor[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_world_within(handle, ref point, radius, result, capacity, out count));

        public Neighbor[] Nearest(Vector point, int k) =>
            Fetch((Neighbor[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_world_nearest(handle, ref point, capacity, result, out count),
                Math.Min(k, Count));

        /// <summary>The first thing that a ball meets on a straight way, or null.</summary>
        public Hit? Cast(Vector from, Vector to, float radius = 0, Targets targets = Targets.All)
        {
            var hit = new Hit { size = SizeOf<Hit>() };
            Check(volery_world_cast(handle, ref from, ref to, radius, (uint)targets, ref hit));
            return hit.found != 0 ? hit : (Hit?)null;
        }

        /// <summary>Where a goal or obstacle is now.</summary>
        public Placement Placement(string path)
        {
            var now = new Placement();
            Check(volery_world_placement(handle, path, ref now.Position, ref now.Rotation));
            return now;
        }

        /// <summary>What has gone wrong in the run, such as a goal that can't be reached.</summary>
        public string[] Warnings() =>
            Lines((byte[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_world_warnings(handle, result, capacity, out count));

        /// <summary>Who sees which flockmate or, with a radius, every ordered pair closer than that.</summary>
        public Pairs Pairs(float? radius = null)
        {
            const float seen = -1;
            if (radius < 0) throw new ArgumentOutOfRangeException(nameof(radius), "The radius is negative.");
            var native = new NativePairs { Size = SizeOf<NativePairs>() };
            Check(volery_world_pairs(handle, radius ?? seen, ref native));
            var pairs = new Pairs(native, Dimensions);
            GC.KeepAlive(handle);
            return pairs;
        }

        public Explanation Explain(uint id)
        {
            var native = new NativeExplanation { Size = SizeOf<NativeExplanation>() };
            Check(volery_world_explain(handle, id, ref native));
            var explanation = new Explanation(native);
            GC.KeepAlive(handle);
            return explanation;
        }

        /// <summary>1 when all boids head the same way, near 0 in disorder, NaN without boids.</summary>
        public double Polarization()
        {
            double found = volery_world_polarization(handle);
            if (double.IsNaN(found) && Count > 0) Check(Status.Failure);
            return found;
        }

        /// <summary>Of one species or all. A link of 0 is the largest vision radius.</summary>
        public Measures Measure(string species = null, double link = 0)
        {
            Measures measures = Measures.Empty;
            Check(volery_world_measure(handle, species, link, ref measures));
            return measures;
        }

        public Correlation Correlation(string species = null, int bins = 40)
        {
            double length = 0;
            Bin[] found = Fetch((Bin[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_world_correlation(handle, species, bins, result, out count, out length), bins);
            return new Correlation { Bins = found, Length = length };
        }
    }
}
