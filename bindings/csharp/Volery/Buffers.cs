// How a host takes a whole flock at once, in its own arrays and its own axes.
using System;

namespace Volery
{
    /// <summary>A host's axes. A scene's own are right-handed with +Y up, as Godot's are.</summary>
    [Flags]
    public enum Convention : uint
    {
        None = 0,
        ZUp = 1,
        /// <summary>As in Unity.</summary>
        LeftHanded = 2,
        /// <summary>Lays a 2D world flat, where it would stand upright.</summary>
        Ground = 4,
    }

    public static class Conventions
    {
        public static Vector ToHost(this Convention convention, Vector vector, int dimensions)
        {
            Native.Check(Native.volery_to_host((uint)convention, dimensions, ref vector));
            return vector;
        }

        public static Vector ToScene(this Convention convention, Vector vector, int dimensions)
        {
            Native.Check(Native.volery_to_scene((uint)convention, dimensions, ref vector));
            return vector;
        }
    }

    public enum MatrixLayout : uint
    {
        /// <summary>16 floats, column after column: Unity's Matrix4x4.</summary>
        Columns4x4,
        /// <summary>12 floats, row after row: a Godot MultiMesh.</summary>
        Rows3x4,
        /// <summary>8 floats, for a 2D world and a model that faces +X: a 2D MultiMesh.</summary>
        Rows2x4,
    }

    /// <summary>The host's memory for one entry per boid. Any array of plain structs is one.</summary>
    public struct Strided
    {
        readonly IntPtr address;
        readonly long bytes;
        readonly int stride, offset, elementSize;

        /// <summary>
        /// Entries stand <c>stride</c> bytes apart, from <c>offset</c> bytes on. With no stride
        /// they are packed, or one to an element if the elements are larger.
        /// </summary>
        public Strided(Array array, int stride = 0, int offset = 0) : this()
        {
            if (stride < 0) throw new ArgumentOutOfRangeException(nameof(stride));
            if (offset < 0) throw new ArgumentOutOfRangeException(nameof(offset));
            Array = array;
            elementSize = Pinned.ElementSize(array);
            bytes = array.LongLength * elementSize - offset;
            this.stride = stride;
            this.offset = offset;
        }

        /// <summary>Unmanaged memory, such as that of a NativeArray.</summary>
        public Strided(IntPtr address, long bytes, int stride = 0) : this()
        {
            if (stride < 0) throw new ArgumentOutOfRangeException(nameof(stride));
            this.address = address;
            this.bytes = bytes;
            this.stride = stride;
        }

        public static implicit operator Strided(Array array) =>
            array == null ? default(Strided) : new Strided(array);

        internal Array Array { get; }

        /// <summary>Also lowers the capacity to the entries that fit.</summary>
        internal NativeStrided ToNative(Pinned pinned, int entrySize, ref long capacity)
        {
            if (Array == null && address == IntPtr.Zero) return default(NativeStrided);
            int step = stride > 0 ? stride : Math.Max(entrySize, elementSize);
            capacity = Math.Min(capacity, bytes < entrySize ? 0 : (bytes - entrySize) / step + 1);
            IntPtr data = Array == null ? address : pinned.Address + offset;
            return new NativeStrided { Data = data, Stride = (UIntPtr)step };
        }
    }

    /// <summary>What <c>World.Read</c> fills, in id order by default. Each buffer may be left out.</summary>
    public struct Buffers
    {
        /// <summary>One 32-bit whole number for each boid.</summary>
        public Strided Ids, Species, States;
        /// <summary>Three floats. After <c>Advance</c>, positions lie between the last two steps.</summary>
        public Strided Positions, Velocities;
        /// <summary>Four floats: X, Y, Z, W.</summary>
        public Strided Rotations;
        public Strided Matrices;

        /// <summary>Four floats: the phase, the effort, the state, and the boid's own number.</summary>
        public Strided Animation;
        /// <summary>
        /// Eight floats that pose a <c>BakedModel</c>: two clips, the second one's weight and the
        /// lift, and then the last step's changes of those.
        /// </summary>
        public Strided Clips;
        public MatrixLayout Layout;
        /// <summary>Of the model in the matrices. 0 means 1.</summary>
        public float Scale;
        public Convention Convention;
        /// <summary>Leaves out the boids of all other species.</summary>
        public uint? OnlySpecies;

        /// <summary>
        /// Eight floats that lead back to the start of the last step, for a vertex shader: the
        /// travel and the phase's advance, and then the turn back and the effort's change. With this
        /// buffer, all others hold the end of that step.
        /// </summary>
        public Strided Motion;
        /// <summary>Gives up id order, which is faster.</summary>
        public bool AnyOrder;
        /// <summary>
        /// Up to 16 planes of four floats, such as Unity's Plane[], whose normals point inward. Boids
        /// outside are left out, and the others come in any order.
        /// </summary>
        public Array Frustum;
        /// <summary>How far outside the frustum a boid is still read, besides a step's travel.</summary>
        public float Margin;
        /// <summary>Two entries, which receive the low and the high corner of what was read.</summary>
        public Vector[] Bounds;

        internal int FillFrom(WorldHandle world)
        {
            if (Bounds != null && Bounds.Length != 2)
                throw new ArgumentException("Expected room for two corners.", nameof(Bounds));
            long planeBytes = Frustum == null ? 0 : Frustum.LongLength * Pinned.ElementSize(Frustum);
            if (Frustum != null && !(Frustum is float[]) && Pinned.ElementSize(Frustum) != 16 || planeBytes % 16 != 0)
                throw new ArgumentException("Expected four floats for each plane.", nameof(Frustum));
            using (Pinned ids = new Pinned(Ids.Array), species = new Pinned(Species.Array),
                   positions = new Pinned(Positions.Array),
                   velocities = new Pinned(Velocities.Array),
                   rotations = new Pinned(Rotations.Array), matrices = new Pinned(Matrices.Array),
                   states = new Pinned(States.Array), animation = new Pinned(Animation.Array),
                   motion = new Pinned(Motion.Array), frustum = new Pinned(Frustum),
                   bounds = new Pinned(Bounds), clips = new Pinned(Clips.Array))
            {
                long capacity = int.MaxValue;
                int matrixSize = Layout == MatrixLayout.Rows2x4 ? 32 : Layout == MatrixLayout.Rows3x4 ? 48 : 64;
                var native = new NativeBuffers
                {
                    Size = Native.SizeOf<NativeBuffers>(),
                    Ids = Ids.ToNative(ids, 4, ref capacity),
                    Species = Species.ToNative(species, 4, ref capacity),
                    Positions = Positions.ToNative(positions, 12, ref capacity),
                    Velocities = Velocities.ToNative(velocities, 12, ref capacity),
                    Rotations = Rotations.ToNative(rotations, 16, ref capacity),
                    Matrices = Matrices.ToNative(matrices, matrixSize, ref capacity),
                    States = States.ToNative(states, 4, ref capacity),
                    Animation = Animation.ToNative(animation, 16, ref capacity),
                    Motion = Motion.ToNative(motion, 32, ref capacity),
                    Clips = Clips.ToNative(clips, 32, ref capacity),
                    Capacity = (UIntPtr)capacity,
                    Layout = (uint)Layout,
                    Scale = Scale,
                    Convention = (uint)Convention,
                    OnlySpecies = checked(OnlySpecies + 1) ?? 0,
                    AnyOrder = AnyOrder ? 1u : 0u,
                    Margin = Margin,
                    Frustum = frustum.Address,
                    PlaneCount = (UIntPtr)(planeBytes / 16),
                    Bounds = bounds.Address,
                };
                Native.Check(Native.volery_world_read(world, ref native, out UIntPtr count));
                return (int)count;
            }
        }
    }
}
