using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Volery
{
    public enum Status { Ok, BadInput, NoRoom, OutOfMemory, Failure }

    /// <summary>A call failed. After bad input, nothing has changed.</summary>
    public sealed class VoleryException : Exception
    {
        public VoleryException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }

        /// <summary>Why the input was bad, such as "bad_value". Empty for other failures.</summary>
        public string Code { get; internal set; } = "";

        /// <summary>Of the key or item. This and the next two are empty or 0 if unknown.</summary>
        public string Path { get; internal set; } = "";
        public string File { get; internal set; } = "";
        public int Line { get; internal set; }
    }

    public static class Library
    {
        public static string Version => Native.TextAt(Native.volery_version());
        public static string[] SimdTargets() => Native.Lines(Native.volery_simd_targets);

        /// <summary>The Vulkan devices that a world can run on, the best first.</summary>
        public static string[] GpuDevices() => Native.Lines(Native.volery_gpu_devices);

        /// <summary>The sorted names of the built-in scenes.</summary>
        public static string[] Scenes() => Native.Lines(Native.volery_scenes);
    }

    /// <summary>A 2D world ignores Z and reports 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vector
    {
        public float X, Y, Z;

        public Vector(float x, float y, float z = 0)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Boid
    {
        public uint Id;
        /// <summary>Its index among the sorted names. Calls take its handle too.</summary>
        public uint Species;
        public Vector Position, Velocity;
        /// <summary>0 means its species' mass.</summary>
        public float Mass;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Neighbor
    {
        public uint Id;
        public float Distance;
    }

    public enum EventKind : uint { Born, Removed, Caught, State, Landed, TookOff, Arrived, Hit }

    /// <summary>Something that happened to a boid in a step.</summary>
    public struct BoidEvent
    {
        internal BoidEvent(NativeEvent native)
        {
            Step = native.Step;
            Time = native.Time;
            Kind = (EventKind)native.Kind;
            Id = native.Id;
            Other = native.Other;
            Species = native.Species;
            Position = native.Position;
            Name = Native.TextAt(native.Name);
        }

        public ulong Step;
        public double Time;
        public EventKind Kind;

        /// <summary>The boid, the prey that it has caught, and its species' index.</summary>
        public uint Id, Other, Species;
        public Vector Position;

        /// <summary>The new state, or the emitter, sink, perch, goal or obstacle.</summary>
        public string Name;
    }

    public enum Targets : uint { All, Boids, Solids }

    [StructLayout(LayoutKind.Sequential)]
    public struct Hit
    {
        internal UIntPtr size;
        internal uint found;
        /// <summary>Its handle, or 0 for a boid.</summary>
        public uint Obstacle;
        public uint Boid;
        /// <summary>From the start to the ball's center as it touches.</summary>
        public float Distance;
        /// <summary>On the surface that it touches.</summary>
        public Vector Point, Normal;
    }

    /// <summary>A quaternion.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Rotation
    {
        public float X, Y, Z, W;
    }

    public struct Placement
    {
        public Vector Position;
        public Rotation Rotation;
    }

    /// <summary>How a world computes. None of this changes a result.</summary>
    public struct Options
    {
        /// <summary>0 uses all cores.</summary>
        public int Threads;
        public string Simd;
        /// <summary>A job system: the function pointer and its argument of volery_options.</summary>
        public IntPtr ForEach, Jobs;

        internal static NativeOptions ToNative(Options options)
        {
            if (options.Threads < 0)
                throw new ArgumentOutOfRangeException(nameof(options), "Threads is negative.");
            return new NativeOptions
            {
                Size = Native.SizeOf<NativeOptions>(),
                Threads = (UIntPtr)options.Threads,
                Simd = options.Simd,
                ForEach = options.ForEach,
                Jobs = options.Jobs,
            };
        }
    }

    /// <summary>Why one boid turns, as the next step will compute it.</summary>
    public sealed class Explanation
    {
        internal Explanation(NativeExplanation why)
        {
            Flockmates = Native.ArrayAt<uint>(why.Flockmates, why.FlockmateCount);
            Strangers = Native.ArrayAt<uint>(why.Strangers, why.StrangerCount);
            Rays = Native.ArrayAt<Vector>(why.Rays, why.RayCount);
            foreach (NativeShare share in Native.ArrayAt<NativeShare>(why.Shares, why.ShareCount))
                Shares[Native.TextAt(share.Name)] = share.Acceleration;
            Acceleration = why.Acceleration;
        }

        public uint[] Flockmates { get; }
        public uint[] Strangers { get; }
        public Vector[] Rays { get; }
        /// <summary>Each rule's or urge's acceleration, by a name such as "flees.hawk".</summary>
        public Dictionary<string, Vector> Shares { get; } = new Dictionary<string, Vector>();
        /// <summary>The sum of the shares, before any limit.</summary>
        public Vector Acceleration { get; }
    }

    /// <summary>The neighbor graph. A row is a boid's place in id order, and the rows ascend.</summary>
    public sealed class Pairs
    {
        internal Pairs(NativePairs pairs, int dimensions)
        {
            int count = checked((int)pairs.Count.ToUInt64());
            Rows = new int[count];
            Others = new int[count];
            Offsets = new float[checked(count * dimensions)];
            if (count == 0) return;
            Marshal.Copy(pairs.Rows, Rows, 0, count);
            Marshal.Copy(pairs.Others, Others, 0, count);
            Marshal.Copy(pairs.Offsets, Offsets, 0, Offsets.Length);
        }

        public int[] Rows { get; }
        public int[] Others { get; }
        /// <summary>The short way to each other, in as many numbers as the world has axes.</summary>
        public float[] Offsets { get; }
    }
}
