using System;
using static Volery.Native;

namespace Volery
{
    /// <summary>All that an editor needs to offer one key of a scene.</summary>
    public sealed class KeyInfo
    {
        readonly NativeKeyInfo info = new NativeKeyInfo { Size = SizeOf<NativeKeyInfo>() };

        /// <summary>Takes a path such as "species.fish.speed.max".</summary>
        public KeyInfo(string path) => Check(volery_key(path, ref info));

        /// <summary>Every key, in the order in which to show them.</summary>
        public static KeyInfo[] All() =>
            Array.ConvertAll(Lines(volery_keys), path => new KeyInfo(path));

        /// <summary>Such as "species.*.speed.max". Each star is a name.</summary>
        public string Path => TextAt(info.Path);
        /// <summary>Such as "number" or "word".</summary>
        public string Type => TextAt(info.Type);
        public string Meaning => TextAt(info.Meaning);
        public string Unit => TextAt(info.Unit);
        /// <summary>When the key has an effect. Empty means always.</summary>
        public string Needs => TextAt(info.Needs);
        public string[] Choices =>
            TextAt(info.Choices).Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries);
        /// <summary>The default as TOML or, if it is derived from other keys, in words.</summary>
        public string DefaultText => TextAt(info.DefaultText);
        public double Low => info.Low;
        public double High => info.High;
        /// <summary>A slider's ends. They are equal if it has none.</summary>
        public double UsualLow => info.UsualLow;
        public double UsualHigh => info.UsualHigh;
        public bool AllowsInf => ((uint)info.Flags & 1) != 0;
        public bool Derived => ((uint)info.Flags & 2) != 0;
        /// <summary>One of the few to show first.</summary>
        public bool Main => ((uint)info.Flags & 4) != 0;
    }
}
