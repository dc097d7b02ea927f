"""The warnings about scenes outside the range in which results can be trusted."""

import pytest

from scene_runs import Run


def warnings_of(phys2d, world, *bodies):
    lines = [f"world: {{frames: 30, {world}}}", "defaults: {body: {type: dynamic}}", "bodies:"]
    run = Run(phys2d, "\n".join(lines + [f"  - {{{body}}}" for body in bodies]), "--no-log")
    return [line for line in run.messages.splitlines() if "warning:" in line]


def discs(radius, name="disc", more=""):
    return (
        f'repeat: {{i: 5}}, name: "{name}{{i}}", position: [3*i*{radius}, 0], '
        f"fixtures: [{{shape: circle, radius: {radius}, {more}}}]"
    )


HEAVY = "name: anvil, position: [0, 9], fixtures: [{shape: circle, radius: 1, density: 2e4}]"


@pytest.mark.parametrize(
    "world, bodies, phrases",
    [
        ("", [discs(16)], ["pixels", "'disc0'", "units_per_meter"]),
        ("gravity: [0, 900]", [discs(5)], ["pixels", "units_per_meter"]),
        ("", [discs(0.002)], ["4 mm", "units_per_meter"]),
        ("", [discs(1), HEAVY], ["mass ratio", "'anvil'", "'disc0'", "densities"]),
        ("", ["name: probe, position: [0, 5e4]"], ["'probe'", "50 km", "nearer"]),
        ("", ["name: shot, velocity: [900, 0]"], ["frame 1,", "'shot'", "max_speed"]),
    ],
)
def test_one_warning_says_what_to_change(phys2d, world, bodies, phrases):
    warnings = [line for line in warnings_of(phys2d, world, *bodies) if phrases[0] in line]
    assert len(warnings) == 1 and all(phrase in warnings[0] for phrase in phrases)


@pytest.mark.parametrize(
    "world, bodies",
    [
        ("", [discs(0.5)]),
        ("units_per_meter: 32, gravity: [0, 320]", [discs(16)]),
        ("units_per_meter: 0.01, gravity: [0, -0.1]", [discs(0.002)]),
        ("max_speed: 1000", ["velocity: [900, 0]"]),
        ("", [discs(1), "position: [0, 99], fixtures: [{shape: circle, radius: 20}]"]),
    ],
)
def test_a_scene_in_range_draws_none(phys2d, world, bodies):
    assert warnings_of(phys2d, world, *bodies) == []


def test_spawning_warns_once(phys2d):
    scene = """
        world: {frames: 20}
        particles: {radius: 0.1}
        events:
          - from: 1
            do:
              - spawn:
                  bodies:
                    - type: dynamic
                      position: [99*count, 0]
                      fixtures: [{shape: box, size: [40, 40]}]
                  groups: [{shape: circle, radius: 0.01, center: [0.07, 0.07], position: [0, 99]}]
    """
    messages = Run(phys2d, scene, "--no-log").messages
    assert messages.count("look like pixels") == 1 and messages.count("has no particles") == 1
