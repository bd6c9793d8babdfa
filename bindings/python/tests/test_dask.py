import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster, Queue, get_worker

import volery

pytestmark = pytest.mark.filterwarnings("ignore:.*runs failed")


@pytest.fixture
def client(tmp_path):
    """A scheduler and two worker processes on loopback."""
    options = {"n_workers": 2, "threads_per_worker": 1, "processes": True, "host": "127.0.0.1"}
    options |= {"dashboard_address": None, "worker_dashboard_address": None}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(local_directory=tmp_path, **options) as cluster, Client(cluster) as client:
        yield client


def test_a_cluster_that_loses_a_worker_and_has_no_files_gives_the_local_table(client, rocky):
    scene = volery.Scene(rocky, {"species.bird.speed.max": 9, "species.bird.spawn.speed": 5})
    rocky["obstacles.rock"]["file"].unlink()
    values = {"species.bird.speed.min": [1, 2, 3, 99]}
    options = {"seeds": 4, "steps": 40, "every": 10}
    local = volery.sweep(scene, values, reporters={"step_2": lambda w: 2 * w.steps}, **options)

    pids = client.run(os.getpid)
    doomed = next(iter(pids))
    events = Queue()

    def hangs_on_one_worker(world):
        if get_worker().address == doomed and world.steps == 20:
            events.put("stuck")
            signal.pause()
        if world.steps == 40:
            events.put("done")
        return 2 * world.steps

    with ThreadPoolExecutor(1) as pool:
        reporters = {"step_2": hangs_on_one_worker}
        remote = pool.submit(
            volery.sweep, scene, values, reporters=reporters, client=client, **options
        )
        try:
            seen = set()
            while seen != {"stuck", "done"}:
                seen.add(events.get(timeout=120))
            assert not remote.done()
        finally:
            os.kill(pids[doomed], signal.SIGKILL)
        table = remote.result(timeout=120)

    assert doomed not in client.nthreads()
    assert (table["error"] == "").sum() == 12
    assert table.equals(local)


def test_a_cluster_takes_a_start_own_values_and_a_schedule(client, flock, tmp_path):
    (start := tmp_path / "start.csv").write_text("x,y\n1,1\n2,2\n3,1\n")
    sets = [{"top": 4, "push": 1}, {"top": 5, "push": -1}]
    options = {"seeds": 2, "independent_seeds": True, "steps": 20, "start": start}
    options["schedule"] = {"species.bird.cohesion.weight": lambda step: step // 5}
    options["setup"] = lambda world, top: world.set_trait("speed.max", top)
    options["force"] = lambda world, push: (push, 0)
    table = volery.sweep(flock, sets, client=client, **options)
    assert table["speed"].nunique() == 4
    assert table.equals(volery.sweep(flock, sets, **options))
