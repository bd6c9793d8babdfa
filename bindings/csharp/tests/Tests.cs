// Each public method is a test. It runs from the project's root.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using Volery;

static class Tests
{
    static int Main()
    {
        var tests = typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static);
        int failures = 0;
        foreach (MethodInfo test in tests)
        {
            try { test.Invoke(null, null); }
            catch (TargetInvocationException failure)
            {
                Console.Error.WriteLine($"{test.Name}: {failure.InnerException}");
                ++failures;
            }
        }
        Console.WriteLine($"{tests.Length - failures} of {tests.Length} C# tests passed");
        return failures == 0 && tests.Length > 0 ? 0 : 1;
    }

    public static void AModelComesWithItsPosesAndEachBoidWithItsClips()
    {
        using (var scene = Scene.Load("examples/models/hens.toml"))
        {
            scene.Set("species.hen.start", "peck");
            BakedModel model = scene.Model("hen");
            Equal(model.Vertices[0].Red, 0.42f);
            Equal(model.Poses[2], (float)model.Vertices.Length);
            Equal(model.Poses[4 * (int)model.Poses[0] + 2], model.Vertices[0].Position.Z);
            Equal(model.Parts[1].AlphaMode, AlphaMode.Mask);
            Equal(model.Parts[1].Indices.Max(), model.Vertices.Length - 1);
            Same(model.Images[model.Parts[1].Image].Pixels.Take(4), new byte[] { 226, 150, 72, 255 });
            var clips = new float[8 * 40];
            using (var world = new World(scene)) world.Read(new Buffers { Clips = clips });
            Equal(model.Clips[(int)clips[8]].Name, "Peck");
            scene.Erase("species.hen.look.model");
            Equal(scene.Model("hen"), null);
        }
    }

    static void Equal<T>(T actual, T expected)
    {
        if (!Equals(actual, expected)) throw new Exception($"expected {expected}, got {actual}");
    }

    static void Same<T>(IEnumerable<T> actual, params T[] expected)
    {
        if (!actual.SequenceEqual(expected))
            Equal(string.Join(" ", actual), string.Join(" ", expected));
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T error) { return error; }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    static Boid At(uint id, uint species, float x, float y, float z) => new Boid
    {
        Id = id, Species = species, Position = new Vector(x, y, z), Velocity = new Vector(0, 0, 2),
    };

    static World Three() => new World(
        Scene.FromText("world.size = [99, 99, 99]\nspecies.a.vision.radius = 5\n[species.b]"),
        new[] { At(3, 0, 1, 2, 3), At(5, 1, 1, 2, 5), At(9, 0, 1, 5, 3) });

    static Scene Crowd(int count = 2000) => Scene.FromText($"species.bird.count = {count}");

    public static void ALevelIsShotAtMovedAndShifted()
    {
        World world = Three();
        world.SetHeights("ground", new float[,] { { 0, 0, 1 }, { 0, 0, 1 } });
        world.Set("obstacles.ground.size", 100, 1, 100);
        Hit ground = world.Cast(new Vector(75, 10, 9), new Vector(75, -10, 9)).Value;
        Equal(world.Path(ground.Obstacle), "obstacles.ground");
        Equal(Math.Round(ground.Distance, 3), 9.5);
        Equal(world.Cast(new Vector(1, 9, 3), new Vector(1, 0, 3), 0.1f, Targets.Boids).Value.Boid, 9u);
        Equal(world.Cast(new Vector(9, 9, 9), new Vector(9, 8, 9)).HasValue, false);

        world.Teleport("obstacles.ground", new Vector(0, -2, 0));
        Same(world.Warnings());
        world.ShiftOrigin(new Vector(-1e6f, 0, 0));
        Placement now = world.Placement("obstacles.ground");
        Same(new[] { now.Position.X, now.Position.Y, now.Rotation.W }, 1e6f, -2, 1);
        Equal(world.Warnings().Length, 2);
    }

    public static void ABatchIsAppliedWholeOrNotAtAll()
    {
        World world = Three();
        var error = Throws<VoleryException>(
            () => world.Apply(Edit.Erase("species.b"), Edit.Set("species.a.count", "many")));
        Same(new[] { error.Code, error.Path, error.File }, "bad_value", "species.a.count", "");
        Equal(world.Count, 3);
        world.Apply(Edit.Erase("species.b"), Edit.Add("species.é"), Edit.Set("species.é.count", 5),
            Edit.Set("obstacles.rock.at", 50, 60, 70), Edit.Teleport("obstacles.rock", 70, 80, 90));
        Equal(world.Count, 7);
        Equal(world.Placement("obstacles.rock").Position, new Vector(70, 80, 90));
        Equal(Throws<VoleryException>(() => Scene.FromText("\nworld.dt = -1")).Line, 2);
    }

    public static void TheProfileNamesThePhases()
    {
        var world = new World(Crowd());
        Equal(world.Profile().Values.Sum(), 0.0);
        world.Step(2);
        Equal(world.Profile()["steer_and_move"] > 0, true);
    }

    public static void HandlesNameSpeciesAndGoals()
    {
        World world = Three();
        world.Set("goals.hive.weight", 1);
        uint hive = world.Handle("goals.hive"), a = world.Handle("species.a");
        world.Set(hive, "at", 1, 2, 3);
        world.Set(hive, "species", "b");
        Same(world.Scene().GetNumbers("goals.hive.at"), 1, 2, 3);
        Equal(world.Scene().Get("goals.hive.species"), "[\"b\"]");
        Equal(world.Path(hive), "goals.hive");
        world.Update(At(5, a, 1, 2, 5));
        Equal(world.CountOf(a), 3);
    }

    public static void TheSchemaListsTheKeys()
    {
        KeyInfo angle = KeyInfo.All().Single(key => key.Path == "species.*.vision.angle");
        Equal($"{angle.Type} {angle.Unit} {angle.High} {angle.AllowsInf}", "number degrees 360 False");
        Same(new KeyInfo("world.index").Choices, "auto", "grid", "tree", "brute");
        Equal(new KeyInfo("goals.hive.at").Derived, true);
        Scene scene = Crowd();
        Same(scene.Paths().Where(path => scene.IsSet(path) && scene.Applies(path)), "species.bird.count");
    }

    public static void TheLibraryNamesItsVersionAndSimdTargets()
    {
        Equal(Library.SimdTargets().Last(), "scalar");
        Equal(Regex.IsMatch(Library.Version, @"^\d+\.\d+\.\d+$"), true);
    }

    public static void KeysAndNamesSurviveTheWayThereAndBack()
    {
        var scene = new Scene();
        scene.Add("species.Möwe");
        scene.Set("world.size", 30, 20.5);
        scene.Set("world.edges", "bounce");
        Same(scene.Names("species"), "Möwe");
        Same(Scene.FromText(scene.ToToml()).GetNumbers("world.size"), 30, 20.5);
        Equal(scene.Get("world.edges"), "\"bounce\"");
        Same(scene.Warnings());
        var world = new World(scene);
        world.Set("species.Möwe.count", 7);
        world.Set("world.dt", "0.5");
        Equal(world.Advance(1.25), 2);
        Same(new[] { world.Count, world.Dimensions, world.Steps, world.Time }, 7, 2, 2, 1);
        scene.Erase("world.edges");
        scene.Add("goals.one");
        scene.Add("goals.two");
        world.SetScene(scene);
        world.Erase("goals.one");
        Same(world.Scene().Names("goals"), "two");
        Equal(world.Scene().Get("world.edges") == "\"bounce\"", false);
        Equal(Library.Scenes().Contains("classic"), true);
    }

    public static void BadInputIsAnExceptionThatNamesItsCause()
    {
        var error = Throws<VoleryException>(() => Scene.Load("classic").Set("world.sïze", 1));
        Equal(error.Status, Status.BadInput);
        Equal(error.Message.Contains("world.sïze"), true);
        World world = Three();
        Equal(Throws<VoleryException>(() => world.Read(new Buffers { Ids = new uint[2] })).Status,
            Status.NoRoom);
        Throws<VoleryException>(() => world.Read(new Buffers { Ids = new uint[0] }));
        Throws<ArgumentException>(() => world.SetMesh("m", new double[9], new[] { 0, 1, 2 }));
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Step());
    }

    [StructLayout(LayoutKind.Sequential)]
    struct Instance
    {
        public Vector Position;
        public uint Id;
    }

    public static void ReadsFillArraysOfTheHostsOwnStructs()
    {
        var instances = new Instance[2];
        var matrices = new float[32];
        var buffers = new Buffers
        {
            Positions = instances, Ids = new Strided(instances, offset: 12), Matrices = matrices,
            Scale = 2, Convention = Convention.LeftHanded, OnlySpecies = 0,
        };
        Equal(Three().Read(buffers), 2);
        Same(instances.Select(instance => instance.Id), 3u, 9u);
        Equal(instances[1].Position, new Vector(1, 5, -3));
        Same(matrices.Take(16), -2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -2, 0, 1, 2, -3, 1);
        Equal(Convention.ZUp.ToHost(new Vector(1, 2, 3), 3), new Vector(1, -3, 2));
        Equal(Convention.ZUp.ToScene(new Vector(1, -3, 2), 3), new Vector(1, 2, 3));
    }

    public static void AFrustumLeavesBoidsOutAndMotionLeadsBack()
    {
        var scene = Scene.FromText("world = { size = [99, 99], dt = 1 }\nspecies.a.steering = 'none'");
        var world = new World(scene, new[]
        {
            new Boid { Id = 0, Position = new Vector(10, 10, 0) },
            new Boid { Id = 1, Position = new Vector(60, 10, 0), Velocity = new Vector(2, 3, 0) },
        });
        var motion = new float[16];
        var buffers = new Buffers
        {
            Motion = motion, Frustum = new float[] { 1, 0, 0, -50 }, Bounds = new Vector[2],
        };
        world.Read(buffers);
        world.Advance(1.5);
        Equal(world.Read(buffers), 1);
        Equal(world.Interpolation, 0.5);
        Same(motion.Take(3), 2, 3, 0);
        Equal(buffers.Bounds[0], new Vector(60, 10, 0));
        Equal(buffers.Bounds[1], new Vector(62, 13, 0));
        Throws<ArgumentException>(() => world.Read(new Buffers { Frustum = new float[3] }));
    }

    public static void BoidsAreAddedMovedPushedFoundAndRemoved()
    {
        World world = Three();
        Equal(world.Add(At(0, 1, 50, 50, 50)), 10u);
        world.Update(At(10, 1, 1, 2, 2));
        Equal(world.Boid(10).Position, new Vector(1, 2, 2));
        Same(world.Within(new Vector(1, 2, 3), 2.5f).Select(found => found.Id), 3u, 10u, 5u);
        Same(world.Nearest(new Vector(1, 2, 3), 9).Select(found => found.Distance), 0, 1, 2, 3);
        world.Remove(10);
        Throws<VoleryException>(() => world.Boid(10));
        world.SetForces(new[] { 3u }, new[] { new Vector(0.25f, 0.5f, 1) });
        Explanation why = world.Explain(3);
        Same(why.Flockmates, 9u);
        Same(why.Strangers, 5u);
        Equal(why.Shares.ContainsValue(new Vector(0.25f, 0.5f, 1)), true);
    }

    public static void PairsAndTraitsGoByRows()
    {
        World world = Three();
        Pairs pairs = world.Pairs(1000);
        Same(pairs.Rows, 0, 0, 1, 1, 2, 2);
        Equal(pairs.Offsets.Length, 18);
        Same(world.Pairs().Others, 2, 0);
        world.SetTrait("noise.diffusion", new[] { 5u }, new[] { 2f });
        Same(world.Trait("noise.diffusion"), 0f, 2f, 0f);
    }

    public static void AMeshFromMemoryIsSolid()
    {
        World world = Three();
        var corners = new[]
        {
            new Vector(40, 40, 40), new Vector(70, 40, 40), new Vector(40, 70, 40), new Vector(40, 40, 70),
        };
        world.SetMesh("rock", corners, new[] { 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3 });
        var error = Throws<VoleryException>(() => world.Add(At(0, 0, 45, 45, 45)));
        Equal(error.Message.EndsWith("inside obstacles.rock"), true);
    }

    public static void ASceneTakesAMeshAndATerrain()
    {
        Scene scene = Scene.FromText("world.size = [99, 99, 99]\nspecies.a.count = 0");
        scene.SetMesh("roof", new float[] { 0, 40, 0, 0, 40, 99, 99, 40, 0 }, new[] { 0, 1, 2 });
        scene.SetHeights("ground", new float[,] { { 0, 0, 1 }, { 0, 0, 1 } });
        scene.Set("obstacles.ground.size", 100, 1, 100);
        var world = new World(scene);
        Func<float, double> drop = x =>
            Math.Round(world.Cast(new Vector(x, 50, 60), new Vector(x, -10, 60)).Value.Distance, 3);
        Same(new[] { drop(9), drop(75) }, 10, 49.5);
    }

    public static void CheckpointsAndCopiesRunOnToTheSameBytes()
    {
        var world = new World(Crowd());
        var buffer = new byte[1 << 16];
        int length = world.ToBytes(buffer);
        string file = Path.GetTempFileName();
        world.Save(file);
        World[] others = { World.Load(file), World.FromBytes(world.ToBytes()), new World(world), Three() };
        File.Delete(file);
        others[3].Restore(buffer, length);
        world.Step(3);
        foreach (World other in others)
        {
            Equal(other.Checksum() == world.Checksum(), false);
            other.Step(3);
            Same(other.ToBytes(), world.ToBytes());
            Equal(other.Checksum(), world.Checksum());
        }
    }

    delegate void Work(IntPtr context, UIntPtr index);
    delegate void ForEach(IntPtr jobs, UIntPtr count, Work task, IntPtr context);

    public static void TheHostsJobSystemGivesTheBitsOfOneThread()
    {
        int calls = 0;
        ForEach forEach = (jobs, count, task, context) =>
        {
            calls += (int)jobs;
            Parallel.For(0, (int)count, i => task(context, (UIntPtr)i));
        };
        var hosted = new World(Crowd(7000), new Options
        {
            Threads = 2, ForEach = Marshal.GetFunctionPointerForDelegate(forEach), Jobs = (IntPtr)1,
        });
        var alone = new World(Crowd(7000), new Options { Threads = 1, Simd = "scalar" });
        hosted.Step(3);
        alone.Step(3);
        GC.KeepAlive(forEach);
        Same(hosted.ToBytes(), alone.ToBytes());
        Equal(calls > 0, true);
    }

    public static void AGpuGivesTheBytesOfTheCpu()
    {
        var cpu = new World(Crowd(500));
        var gpu = new World(Crowd(500));
        cpu.SetDevice("auto");
        Equal(cpu.Device, "cpu");
        Equal(cpu.WhyCpu.Length > 0, true);
        gpu.SetDevice("gpu");
        Equal(gpu.Device, Library.GpuDevices()[0]);
        cpu.Step(3);
        gpu.Step(3);
        Same(gpu.ToBytes(), cpu.ToBytes());
    }

    public static void BoidsChangeStateAreBornAndTellOfIt()
    {
        var world = new World(Scene.FromText(@"
            world = { size = [40, 30], dt = 0.25 }
            species.a = { count = 1, states = { calm = {}, 'wütend' = {} }, triggers.go = { to = 'wütend', after = 0.5 } }
            species.b.count = 0
            emitters.nest = { species = 'b', at = [5, 6], radius = 0, rate = 400, limit = 30 }"));
        Same(world.Endings(0), "go: to wütend after 0.5 s");
        world.Step(2);
        BoidEvent[] events = world.Events();
        Equal(events.Length, 31);
        Equal($"{events[29].Kind} {events[29].Id} {events[29].Position.Y} {events[29].Species}", "Born 30 6 1");
        Equal($"{events[30].Kind} {events[30].Step} {events[30].Name}", "State 2 wütend");

        world.SetSpecies(new uint[] { 1 }, 0);
        world.SetState(new uint[] { 1 }, "wütend");
        world.SetState(new uint[] { 0 }, "calm");
        Equal(world.State(1), "wütend");
        var states = new uint[31];
        var animation = new float[4 * 31];
        world.Read(new Buffers { States = states, Animation = animation });
        Same(new[] { states[0], states[1], animation[6] }, 0, 1, 1);
    }

    public static void MeasuresAreThoseOfArithmetic()
    {
        Measures all = Three().Measure("a", 1);
        Same(new[] { all.Count, all.Polarization, all.Nearest, all.Speed, all.Groups }, 2, 1, 3, 2, 2);
        Equal(Three().Polarization(), Three().Measure().Polarization);
        var frame = new Frame
        {
            Positions = new float[] { 0, 0, 4, 0 }, Velocities = new float[] { 0, 3, 0, -3 },
        };
        Measures pair = frame.Measure();
        Same(new[] { pair.Polarization, pair.Milling, pair.Groups }, 0, 1, double.NaN);
        Bin bin = frame.Correlation().Bins.Single();
        Same(new[] { bin.Distance, bin.Correlation, bin.Pairs }, 4, -1, 1);
        Equal(new World(Crowd()).Correlation().Bins.Sum(each => (long)each.Pairs), 2000L * 1999 / 2);
    }
}
