import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import volery

LARGE = {"world.size": [500, 500], "species.bird.count": 20_000}


def positions_after(world, steps):
    world.step(steps)
    return world.positions


def test_threads_and_simd_change_no_bit():
    expected = positions_after(volery.World(LARGE, threads=1, simd="scalar"), 4)
    worlds = [volery.World(LARGE, threads=threads) for threads in (0, 2, 3, 7)]
    with ThreadPoolExecutor(4) as pool:
        for positions in pool.map(positions_after, worlds, [4] * 4):
            assert np.array_equal(positions, expected)


def test_threads_that_share_a_world_take_turns(flock):
    world = volery.World(flock)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(positions_after, [world] * 40, [25] * 40))
    assert np.array_equal(world.positions, positions_after(volery.World(flock), 1000))


def test_python_runs_on_during_a_step(flock):
    """With no forced switch of threads, the other can only have run if the step let it."""
    world, ran = volery.World(flock), []
    gate = threading.Event()
    other = threading.Thread(target=lambda: ran.append(gate.wait()))
    other.start()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        gate.set()
        for _ in range(100):
            if not ran:
                world.step(1000)
        assert ran
    finally:
        sys.setswitchinterval(usual)
        other.join()


@pytest.mark.parametrize(
    "work",
    [
        lambda scene: volery.World(scene).step(10**15),
        lambda scene: volery.World(scene).run(10**15, every=10**14),
        lambda scene: volery.sweep(scene, {}, seeds=5, steps=10**15, every=10**14),
    ],
    ids=["step", "run", "sweep"],
)
def test_ctrl_c_stops_endless_work(flock, work):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    ctrl_c = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            ctrl_c.start()
            work(flock)
    finally:
        ctrl_c.cancel()
        signal.signal(signal.SIGINT, usual)
    assert not [thread for thread in threading.enumerate() if "volery" in thread.name]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.skipif(sys.platform != "linux", reason="counts threads as Linux does")
def test_a_forked_child_steps_on_with_threads_of_its_own():
    world = volery.World(LARGE, threads=3)
    world.step()
    context = multiprocessing.get_context("fork")
    results = context.Queue()

    def child():
        results.put((positions_after(world, 3), len(list(Path("/proc/self/task").iterdir()))))

    process = context.Process(target=child, daemon=True)
    process.start()
    positions, threads = results.get(timeout=120)
    process.join()
    assert np.array_equal(positions, positions_after(world, 3))
    assert (threads, process.exitcode) == (3, 0)
