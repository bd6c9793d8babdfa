using System;
using System.Runtime.InteropServices;

namespace Volery
{
    /// <summary>One change in a batch. See <c>World.Apply</c>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Edit
    {
        enum Kind : uint { Set, Add, Erase, Teleport }

        [MarshalAs(UnmanagedType.LPUTF8Str)] string path;
        [MarshalAs(UnmanagedType.LPUTF8Str)] string value;
        double x, y, z;
        uint count;
        Kind kind;

        Edit(Kind kind, string path, string value, params double[] numbers)
        {
            this.kind = kind;
            this.path = path;
            this.value = value;
            count = (uint)numbers.Length;
            x = count > 0 ? numbers[0] : 0;
            y = count > 1 ? numbers[1] : 0;
            z = count > 2 ? numbers[2] : 0;
        }

        /// <summary>The value is TOML or a bare word.</summary>
        public static Edit Set(string path, string value) =>
            new Edit(Kind.Set, path, value ?? throw new ArgumentNullException(nameof(value)));

        public static Edit Set(string path, params double[] numbers) =>
            new Edit(Kind.Set, path, null, numbers);

        /// <summary>Adds a table with all its defaults, such as "species.bird".</summary>
        public static Edit Add(string path) => new Edit(Kind.Add, path, null);

        public static Edit Erase(string path) => new Edit(Kind.Erase, path, null);

        /// <summary>Takes a number for each of the world's axes.</summary>
        public static Edit Teleport(string path, params double[] at) =>
            new Edit(Kind.Teleport, path, null, at);
    }
}
