// A species' look.model, ready for a renderer that plays its clips in a vertex shader.
using System;
using System.Runtime.InteropServices;

namespace Volery
{
    /// <summary>A vertex in the rest pose. Its color is linear.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ModelVertex
    {
        public Vector Position, Normal;
        public float U, V;
        public float Red, Green, Blue, Alpha;
    }

    public enum AlphaMode : uint { Opaque, Mask, Blend }

    public enum TextureWrap : uint { Repeat, Clamp, Mirror }

    /// <summary>The triangles of one material. Their fronts wind counterclockwise.</summary>
    public sealed class ModelPart
    {
        internal ModelPart(NativeModelPart part)
        {
            Material = Native.TextAt(part.Material);
            Indices = new int[(int)part.IndexCount];
            Marshal.Copy(part.Indices, Indices, 0, Indices.Length);
            FarIndices = new int[(int)part.FarIndexCount];
            if (FarIndices.Length > 0) Marshal.Copy(part.FarIndices, FarIndices, 0, FarIndices.Length);
            Color = new[] { part.Color.X, part.Color.Y, part.Color.Z, part.Color.W };
            Image = part.Image;
            WrapU = (TextureWrap)part.WrapU;
            WrapV = (TextureWrap)part.WrapV;
            Nearest = part.Nearest != 0;
            AlphaMode = (AlphaMode)part.AlphaMode;
            AlphaCutoff = part.AlphaCutoff;
            DoubleSided = part.DoubleSided != 0;
        }

        /// <summary>Its name in the file.</summary>
        public string Material { get; }
        public int[] Indices { get; }
        /// <summary>Fewer triangles, for boids that are far away.</summary>
        public int[] FarIndices { get; }
        /// <summary>Linear RGBA.</summary>
        public float[] Color { get; }
        /// <summary>Its index among the model's images, or -1.</summary>
        public int Image { get; }
        public TextureWrap WrapU { get; }
        public TextureWrap WrapV { get; }
        /// <summary>Whether the image is magnified without smoothing.</summary>
        public bool Nearest { get; }
        public AlphaMode AlphaMode { get; }
        public float AlphaCutoff { get; }
        public bool DoubleSided { get; }
    }

    public sealed class ModelImage
    {
        internal ModelImage(NativeModelImage image)
        {
            Width = (int)image.Width;
            Height = (int)image.Height;
            Pixels = new byte[4 * Width * Height];
            Marshal.Copy(image.Pixels, Pixels, 0, Pixels.Length);
        }

        public int Width { get; }
        public int Height { get; }
        /// <summary>sRGB with alpha, row after row.</summary>
        public byte[] Pixels { get; }
    }

    public sealed class ModelClip
    {
        internal ModelClip(NativeModelClip clip)
        {
            Name = Native.TextAt(clip.Name);
            Duration = clip.Duration;
            Frames = (int)clip.Frames;
        }

        public string Name { get; }
        /// <summary>In seconds.</summary>
        public float Duration { get; }
        /// <summary>It is 0 for a clip that the species doesn't play.</summary>
        public int Frames { get; }
    }

    /// <summary>It is centered, 1 long, and faces +Z with +Y up, in right-handed axes.</summary>
    public sealed class BakedModel
    {
        internal BakedModel(ModelHandle model)
        {
            var data = new NativeModelData { Size = Native.SizeOf<NativeModelData>() };
            Native.Check(Native.volery_model_get(model, ref data));
            Vertices = Native.ArrayAt<ModelVertex>(data.Vertices, data.VertexCount);
            Parts = Array.ConvertAll(Native.ArrayAt<NativeModelPart>(data.Parts, data.PartCount),
                part => new ModelPart(part));
            Images = Array.ConvertAll(Native.ArrayAt<NativeModelImage>(data.Images, data.ImageCount),
                image => new ModelImage(image));
            Clips = Array.ConvertAll(Native.ArrayAt<NativeModelClip>(data.Clips, data.ClipCount),
                clip => new ModelClip(clip));
            PoseWidth = (int)data.PoseWidth;
            PoseHeight = (int)data.PoseHeight;
            Poses = new float[4 * PoseWidth * PoseHeight];
            Marshal.Copy(data.Poses, Poses, 0, Poses.Length);
            Low = data.Low;
            High = data.High;
        }

        public ModelVertex[] Vertices { get; }
        public ModelPart[] Parts { get; }
        public ModelImage[] Images { get; }
        /// <summary>The rest pose, and then the file's clips.</summary>
        public ModelClip[] Clips { get; }
        /// <summary>The vertex animation texture, with four floats for each texel.</summary>
        public float[] Poses { get; }
        public int PoseWidth { get; }
        public int PoseHeight { get; }
        /// <summary>The corners of the box around all baked frames.</summary>
        public Vector Low { get; }
        public Vector High { get; }
    }
}
