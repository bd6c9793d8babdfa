// How ordered a flock is. A measure that is not defined is NaN.
using System;
using System.Runtime.InteropServices;
using static Volery.Native;

namespace Volery
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Measures
    {
        UIntPtr size, count;
        public double Polarization, Milling, Nearest, Speed, Groups;

        public int Count => (int)count;

        internal static Measures Empty => new Measures { size = SizeOf<Measures>() };
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Bin
    {
        public double Distance, Correlation;
        public ulong Pairs;
    }

    public struct Correlation
    {
        public Bin[] Bins;
        /// <summary>The distance at which the correlation first falls to 0.</summary>
        public double Length;
    }

    /// <summary>Tracked animals at one moment, with one float per axis in each array.</summary>
    public sealed class Frame
    {
        public int Dimensions = 2;
        /// <summary>Without velocities, they are the moves since the previous positions.</summary>
        public float[] Positions, Velocities, Previous;
        public double Interval = 1;
        /// <summary>Animals closer than this are in one group. 0 counts no groups.</summary>
        public double Link;
        /// <summary>The size of each axis that wraps.</summary>
        public Vector Wrap;

        public Measures Measure() => WithNative(frame =>
        {
            Measures measures = Measures.Empty;
            Check(volery_frame_measure(ref frame, ref measures));
            return measures;
        });

        public Correlation Correlation(int bins = 40) => WithNative(frame =>
        {
            double length = 0;
            Bin[] found = Fetch((Bin[] result, UIntPtr capacity, out UIntPtr count) =>
                volery_frame_correlation(ref frame, bins, result, out count, out length), bins);
            return new Correlation { Bins = found, Length = length };
        });

        T WithNative<T>(Func<NativeFrame, T> use)
        {
            int length = Positions.Length;
            if (Dimensions < 2 || length % Dimensions != 0 ||
                (Velocities ?? Positions).Length != length || (Previous ?? Positions).Length != length)
                throw new ArgumentException("Each array needs one float per animal and axis.");
            using (Pinned positions = new Pinned(Positions), velocities = new Pinned(Velocities),
                   previous = new Pinned(Previous))
                return use(new NativeFrame
                {
                    Size = SizeOf<NativeFrame>(),
                    Count = (UIntPtr)(length / Dimensions),
                    Interval = Interval,
                    Link = Link,
                    Positions = positions.Address,
                    Velocities = velocities.Address,
                    Previous = previous.Address,
                    Dimensions = Dimensions,
                    Wrap = Wrap,
                });
        }
    }
}
