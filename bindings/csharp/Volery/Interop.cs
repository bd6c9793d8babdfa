// The handles of volery.h, and the way that arrays, results and errors are marshaled.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using Microsoft.Win32.SafeHandles;

namespace Volery
{
    sealed class SceneHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public SceneHandle() : base(true) { }

        /// <summary>Borrows a world's own scene, and never destroys it.</summary>
        public SceneHandle(IntPtr borrowed) : base(false) => SetHandle(borrowed);

        protected override bool ReleaseHandle()
        {
            Native.volery_scene_destroy(handle);
            return true;
        }
    }

    sealed class WorldHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public WorldHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.volery_world_destroy(handle);
            return true;
        }
    }

    sealed class ModelHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public ModelHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.volery_model_destroy(handle);
            return true;
        }
    }

    /// <summary>Holds an array, which may be null, in place until it is disposed.</summary>
    struct Pinned : IDisposable
    {
        GCHandle handle;

        public Pinned(Array array) =>
            handle = array == null ? default(GCHandle) : GCHandle.Alloc(array, GCHandleType.Pinned);

        public IntPtr Address => handle.IsAllocated ? handle.AddrOfPinnedObject() : IntPtr.Zero;

        public static int ElementSize(Array array) =>
            Marshal.SizeOf(array.GetType().GetElementType());

        public void Dispose()
        {
            if (handle.IsAllocated) handle.Free();
        }
    }

    static partial class Native
    {
        internal delegate Status Result<T>(T[] result, UIntPtr capacity, out UIntPtr count);

        internal static void Check(Status status)
        {
            if (status == Status.Ok) return;
            var details = new NativeError { Size = SizeOf<NativeError>() };
            volery_error_details(ref details);
            throw new VoleryException(status, TextAt(volery_message()))
            {
                Code = TextAt(details.Code),
                Path = TextAt(details.Path),
                File = TextAt(details.File),
                Line = (int)details.Line
            };
        }

        internal static UIntPtr SizeOf<T>() => (UIntPtr)Marshal.SizeOf<T>();
        internal static UIntPtr Count(Array array) => (UIntPtr)array.Length;

        /// <summary>How many groups of three 32-bit numbers an array holds.</summary>
        internal static UIntPtr Triples(Array array, string name)
        {
            int size = Pinned.ElementSize(array);
            bool floats = size == 12 || array is float[] || array is int[];
            if (!floats || (long)size * array.Length % 12 != 0)
                throw new ArgumentException("Expected three 32-bit numbers for each entry.", name);
            return (UIntPtr)((long)size * array.Length / 12);
        }

        /// <summary>Asks for a result with a guess at its length, and again if that was short.</summary>
        internal static T[] Fetch<T>(Result<T> call, int guess = 256)
        {
            var result = new T[guess];
            Status status = call(result, Count(result), out UIntPtr count);
            if (status == Status.NoRoom) return Fetch(call, checked((int)count.ToUInt64()));
            Check(status);
            Array.Resize(ref result, (int)count);
            return result;
        }

        internal static string Text(Result<byte> call)
        {
            byte[] bytes = Fetch(call);
            return Encoding.UTF8.GetString(bytes, 0, bytes.Length - 1);
        }

        internal static string[] Lines(Result<byte> call) =>
            Text(call).Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries);

        internal static string TextAt(IntPtr text)
        {
            var bytes = new List<byte>();
            while (Marshal.ReadByte(text, bytes.Count) != 0)
                bytes.Add(Marshal.ReadByte(text, bytes.Count));
            return Encoding.UTF8.GetString(bytes.ToArray());
        }

        internal static T[] ArrayAt<T>(IntPtr data, UIntPtr count)
        {
            var entries = new T[(int)count];
            for (int i = 0; i < entries.Length; ++i)
                entries[i] = Marshal.PtrToStructure<T>(data + i * Marshal.SizeOf<T>());
            return entries;
        }
    }
}
