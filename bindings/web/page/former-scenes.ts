// Built-in scenes as they were under links before version 3. Such a link's keys have the old
// scene's units and names, so it opens on this text in place of today's.
export const FORMER_SCENES = new Map([
  [
    "murmuration",
    `# Starlings at dusk: each follows its seven nearest, over a roost and away from a falcon.

[world]
size = [500, 200, 500]
edges = "open"
dt = 0.025
look.sky = ["#ffd08a", "#f9a573", "#dd8589", "#9a76a4", "#565c96"]
look.land = "#17121f"
look.clouds = 0.35
look.haze = 0.08
look.guides = false
camera = { at = [250, 100, 250], zoom = 3.7, yaw = 0, pitch = -15 }

[species.starling]
count = 20000
vision.nearest = 7
separation = { weight = 14, radius = 2.6 }
alignment.weight = 22
cohesion.weight = 1.2 # more would shatter the flock into balls
speed = { min = 18, max = 25 }
level.weight = 0.4
turbulence = { weight = 15, size = 170, period = 6 }
flees.falcon = { weight = 50, radius = 20 }
spawn = { at = [250, 100, 250], radius = 45, heading = [1, 0, 0] }
look = { shape = "bird", size = 1.15, color = "#120e1a" }

[species.falcon]
count = 1
speed = { min = 28, max = 36 }
limits.turn = 45
chases.starling.radius = 1000
spawn = { at = [400, 150, 250], radius = 1 }
look = { shape = "bird", size = 3, color = "#120e1a" }

[goals.roost]
at = [250, 100, 250]
weight = 10
species = "starling"
`,
  ],
  [
    "sheep",
    `# Sheep graze on a hill, and bunch up and run when the dog comes by.

[world]
size = [90, 30, 70]
edges = "steer"
look = { sky = ["#eef2dc", "#c4def0", "#6aa6de"], clouds = 0.3, haze = 0.12, guides = false }
camera = { at = [45, 6, 36], zoom = 4.4, yaw = 12, pitch = 13 }

[species.sheep]
count = 150
start = "graze"
gait = "walk"
vision = { radius = 5, angle = 320 }
body.radius = 0.5
limits.turn = 160
walk.slope = 32
spawn = { at = [42, 5, 42], radius = 13 }
look = { shape = "sheep", size = 1.3, color = ["#d9cfb8", "#fffdf4"] }

[species.sheep.states.graze]
speed.max = 0.7
walk.friction = 0.5
wander = { weight = 0.7, period = 4 }
separation = { weight = 0.9, radius = 2.2 }
alignment.weight = 0.3
cohesion.weight = 0.02

[species.sheep.states.run]
speed = { max = 4, spread = 0.1 }
cruise = { weight = 1, speed = 2.4 }
separation = { weight = 9, radius = 1.7 }
alignment.weight = 2.5
cohesion.weight = 0.8
flees.dog = { weight = 7, radius = 9 }
look.stride = 1.7

[species.sheep.triggers]
alarm = { to = "run", near = "dog", radius = 7 }
follow = { to = "run", after = 3, follows = 0.45, delay = 0.25 }
settle = { to = "graze", after = 4, far = "dog", radius = 13, rate = 1 }

[species.dog]
count = 1
start = "wait"
gait = "walk"
body.radius = 0.45
limits.turn = 240
spawn = { at = [66, 0, 52], radius = 1 }
look = { shape = "dog", size = 1.7, color = "#1d1a1b", stride = 2.2 }
states.wait = { speed.max = 5, walk.friction = 1.5 }
states.work = { speed = { min = 3, max = 6.5 } }
triggers.sent = { to = "work", after = [7, 10] }
triggers.called = { to = "wait", after = [14, 18] }

[goals]
pasture = { at = [44, 7, 39], weight = 0.4, arrive = 12, states = "graze" }
fold = { at = [44, 7, 39], weight = 2, states = "run" }
round = { path = [
  [62, 3, 46], [53, 3, 55], [38, 3, 56], [26, 3, 47],
  [24, 4, 32], [36, 7, 21], [54, 7, 21], [64, 4, 32],
], speed = 4, weight = 12, states = "work" }
post = { at = [66, 1, 52], weight = 8, arrive = 3, states = "wait" }

[obstacles]
meadow = { shape = "plane", look = { color = "#74a04c", surface = "grass" } }
hill = { at = [44, -52, 32], radius = 60, look = { color = "#74a04c", surface = "grass" } }
shoulder = { at = [8, -34, 16], radius = 42, look = { color = "#72a045", surface = "grass" } }
ridge = { at = [84, -50, 2], radius = 61, look = { color = "#6c9a48", surface = "grass" } }
trunk = { at = [50, 6, 28], to = [50.3, 12, 28], radius = 0.45, look.color = "#5a4330" }
crown = { at = [50.3, 14, 28], radius = 4, look = { color = "#3d7033", surface = "leaves" } }
crag = { at = [32, 5.6, 35], radius = 2.1, look = { color = "#a8a79c", surface = "rock" } }
stone = { at = [55, 4.2, 48], radius = 1.4, look = { color = "#9b9a90", surface = "rock" } }
`,
  ],
]);
