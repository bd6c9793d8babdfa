#include "cli/program.hpp"

namespace volery {
namespace {

using GpuProgram = Program;
using testing::HasSubstr;

TEST_F(GpuProgram, ADeviceThatFailsItsSelfTestIsRefused) {
  const Outcome outcome = shell("FAULTY_ULPS=5000 volery run flock.toml --device gpu --out f.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("failed its self-test: a division"));
  EXPECT_THAT(files(), testing::ElementsAre("flock.toml"));
}

TEST_F(GpuProgram, TheSelfTestCoversWhatTheSceneUses) {
  const std::string run = " volery run flock.toml --steps 3 --set world.index=";
  EXPECT_EQ(shell("FAULTY_HALF=1" + run + "grid --device gpu").status, 0);
  const Outcome tree = shell("FAULTY_HALF=1" + run + "tree --device gpu --save tree.volery");
  EXPECT_EQ(tree.status, 1);
  EXPECT_THAT(tree.err, testing::ContainsRegex("failed its self-test.*whole at step 1,"));
  EXPECT_EQ(output("volery run tree.volery --steps 2 --out -"), output(run + "tree --out -"));
}

TEST_F(GpuProgram, ADeviceIsFoundAndChosen) {
  const std::string run = " volery run flock.toml --steps 0 --device ";
  EXPECT_EQ(shell("FAULTY_PORTABLE=1" + run + "gpu").status, 0);
  EXPECT_THAT(output("FAULTY_TWICE=1 volery --version"), HasSubstr("as gpu:1"));
  EXPECT_EQ(shell("FAULTY_TWICE=1" + run + "gpu:1").status, 0);
  EXPECT_THAT(shell(run + "gpu:1").err, testing::ContainsRegex("no device gpu:1; gpu:0 is "));
  EXPECT_EQ(shell("FAULTY_TWICE=1 FAULTY_REFUSALS=1" + run + "gpu").status, 0);
  EXPECT_THAT(shell("FAULTY_TWICE=1 FAULTY_REFUSALS=1" + run + "gpu:0").err,
              HasSubstr("ErrorInitializationFailed"));
}

TEST_F(GpuProgram, ALostDeviceLeavesFilesThatResumeToTheSameBytes) {
  const std::string run = " volery run flock.toml --every 10 --out ";
  const Outcome lost = shell("FAULTY_LOST_AT=52" + run + "- --device gpu --save lost.volery");
  EXPECT_EQ(lost.status, 1);
  EXPECT_THAT(lost.err, HasSubstr("back where its boids were last read, at step 30,"));
  EXPECT_EQ(lost.out, output(run + "- --steps 30"));
  EXPECT_EQ(output("volery run lost.volery --steps 20 --out -"),
            output("volery run flock.toml --steps 50 --out -"));
}

TEST_F(GpuProgram, TheBenchmarkCallsSoftwareWhatItIs) {
  EXPECT_THAT(output("volery --version"), testing::ContainsRegex("\nGPU: .* \\(software\\)"));
  EXPECT_THAT(
      output("volery bench uniform-2d --device gpu --boids 2000 --turns 1 --phases"),
      testing::ContainsRegex("software and no GPU:\n.*\nuniform-2d .* scan .* steer .* host"));
}

TEST_F(GpuProgram, AMachineWithoutADriverRunsAsBefore) {
  // NVIDIA's containers have such a manifest without its library, unless they are set up for
  // Vulkan.
  shell(R"(echo '{"file_format_version": "1.0.0",
                  "ICD": {"library_path": "libmissing.so", "api_version": "1.3.0"}}' >driver.json)");
  const std::string none = "VK_ICD_FILENAMES=$PWD/driver.json volery ";
  EXPECT_THAT(output(none + "--version"), testing::ContainsRegex("GPU: none\n.*libmissing.so"));
  const Outcome refused = shell(none + "run flock.toml --device gpu");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("libmissing.so"));
  const Outcome chosen =
      shell(none + "run classic --steps 1 --device auto --set species.boid.count=4e4");
  EXPECT_EQ(chosen.status, 0);
  EXPECT_THAT(chosen.err, HasSubstr("Running on the CPU: there is no usable Vulkan device"));
}

}  // namespace
}  // namespace volery
