import pytest

from bench import chart, page, records, tables
from bench.parse import BenchError
from bench.records import Part, Record
from bench.rig import FOLDER

DOCS = FOLDER.parent / "docs" / "reference"


def race(**fields):
    times = {"Slow": 4000, "Volery, AVX2": 100, "Quick": 250, "Quick, lists kept": 80}
    found = [Record(side, "uniform-3d", 1000, ns, 30) for side, ns in times.items()]
    return Part(found, boids=1000, turns=3, date="2026-01-02", machine="A box", **fields)


def rows(markdown):
    lines = [line for line in markdown.splitlines() if line.startswith("|")][2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.04567, "0.0457"), (9.996, "10.0"), (41.26, "41.3"), (238_456, "238,000"), (None, "–")],
)
def test_numbers_have_three_digits(value, text):
    assert page.number(value) == text


def test_only_what_stands_between_markers_changes():
    old = "a\n<!-- generated: x -->\nold\n<!-- end -->\nb\n"
    new = page.fill(old, {"x": r"\1"})
    assert new == "a\n<!-- generated: x -->\n\n\\1\n\n<!-- end -->\nb\n"
    assert page.fill(new, {"x": r"\1"}) == new


def test_a_lost_end_marker_is_an_error_and_swallows_no_prose():
    broken = "<!-- generated: x -->\nprose\n<!-- generated: y -->\n<!-- end -->\n"
    with pytest.raises(BenchError, match="'x'"):
        page.fill(broken, {"x": "", "y": ""})


def test_a_race_lists_volery_and_then_the_peers_by_speed():
    assert rows(tables.race(race())) == [
        ["Volery, AVX2", "100", "", "30.0"],
        ["Quick, lists kept", "80.0", "0.800×", "30.0"],
        ["Quick", "250", "2.50×", "30.0"],
        ["Slow", "4,000", "40.0×", "30.0"],
    ]


def test_a_quicker_peer_is_published_as_a_loss():
    assert tables.losses({"peers": race()}) == (
        "- On `uniform-3d`, Volery (AVX2) takes 1.25× the time of Quick (lists kept)."
    )


def test_the_yardstick_is_compared_at_the_same_size():
    found = [
        Record("AVX2", "uniform-2d", 1000, 30),
        Record("AVX2", "uniform-2d", 1000, 20, neighbors=15),
        Record("bare", "uniform-2d", 1000, 40, neighbors=15),
    ]
    assert rows(tables.yardstick(Part(found, boids=1000))) == [
        ["`uniform-2d`, 1,000 boids, 15 neighbors", "0.500×"]
    ]


def test_scaling_follows_from_the_times_and_the_memory():
    found = [
        Record("AVX2", "uniform-2d", 100_000, 20),
        Record("AVX2", "uniform-2d", 100_000, 30, threads=2),
        Record("AVX2", "uniform-2d", 1_000_000, 25),
        Record("AVX2", "uniform-2d", 1_000_000, 12.5, threads=2),
        Record("AVX2", "uniform-2d", 10_000_000, 35, mebibytes=500),
    ]
    results = {"scaling": Part(found, boids=100_000)}
    text = tables.scaling(results["scaling"])
    assert [row[1] for row in rows(text)] == ["1.50×", "1.25×", "0.625×", "1.75×"]
    assert "80.0 steps a second" in text
    assert "52.4 bytes" in text.replace("\n", " ")
    assert "100,000 boids and AVX2, two threads take 1.50×" in tables.losses(results)


def test_workloads_stand_as_ratios_to_the_plain_one_of_their_kind():
    times = {"uniform-2d": 50, "uniform-3d": 100, "pull-2d": 75, "hunt": 300}
    part = Part([Record("AVX2", case, 10, ns, 7) for case, ns in times.items()], boids=10)
    assert rows(tables.workloads(part)) == [
        ["`pull-2d`", "`uniform-2d`", "1.50×", "7.00"],
        ["`hunt`", "`uniform-3d`", "3.00×", "7.00"],
    ]


def test_a_disturbed_run_and_a_skipped_peer_are_labeled():
    assert "not quiet" not in tables.hardware({"peers": race(busy_cores=0.02)})
    assert "not quiet" in tables.hardware({"peers": race(busy_cores=0.9)})
    assert "Skipped Yuka: it needs Node." in tables.part_block(
        "peers", race(skipped={"Yuka": "Node"})
    )


def test_a_bar_is_as_long_as_its_side_is_quick():
    widths = [bar.get_width() for bar in chart.draw({"peers": race()}).axes[0].patches]
    assert [width / widths[0] for width in widths] == pytest.approx([1, 1.25, 0.4, 0.025])


def test_the_manuals_tables_are_those_of_its_stored_results():
    results = records.load(DOCS / "performance.json")
    text = (DOCS / "performance.md").read_text(encoding="utf-8")
    assert page.fill(text, tables.all_blocks(results)) == text
    assert records.to_json(results) == (DOCS / "performance.json").read_text(encoding="utf-8")
