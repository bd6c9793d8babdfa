// A game's loop in C#, with the buffer that a Godot MultiMesh takes.
using System;
using Volery;

static class GameLoop
{
    static void Main()
    {
        using (var scene = Scene.FromText("world.size = [120, 60, 120]\n[species.bird]"))
        using (var world = new World(scene))
        {
            var transforms = new float[12 * world.Count];
            var buffers = new Buffers { Matrices = transforms, Layout = MatrixLayout.Rows3x4 };
            for (int frame = 0; frame < 120; ++frame)
            {
                world.Set("goals.player.at", frame, 30, 60);
                world.Advance(1.0 / 60);
                world.Read(buffers);
            }
            Console.WriteLine($"bird 0 is at {transforms[3]}, {transforms[7]}, {transforms[11]}");
        }
    }
}
