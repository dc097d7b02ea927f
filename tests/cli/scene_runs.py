"""Runs scenes that tests write out, and reads their tables as numbers."""

import json
import textwrap

# No gravity and a step of 0.1 s make motions easy to predict. A fixture is a unit box of 1 kg.
SPACE = """
world: {{gravity: [0, 0], dt: 0.1, frames: {frames}}}
defaults: {{body: {{type: dynamic}}, fixture: {{shape: box, size: [1, 1], friction: 0}}}}
"""

SHOT = """
params: {speed: 5}
world: {frames: 120}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [200, 1], center: [0, -0.5]}]}
  - name: ball
    type: dynamic
    position: [0, "uniform(1, 2)"]
    linear_velocity: [speed, 0]
    fixtures: [{shape: circle, radius: 0.25, restitution: 0.5}]
probes: [{name: height, value: ball.y}]
expect: [{that: ball.y > 0, from: 0}]
"""


def in_space(text, frames=10):
    return SPACE.format(frames=frames) + textwrap.dedent(text)


class Run:
    """One run of scene.yaml, with its summary, its messages and its log."""

    def __init__(self, phys2d, text, *options, status=0):
        self.phys2d = phys2d
        with open("scene.yaml", "w", encoding="utf-8") as file:
            file.write(textwrap.dedent(text).lstrip("\n"))
        result = phys2d.run("scene.yaml", "--json", *options, status=status)
        self.messages = result.stderr
        self.summary = result.json() if result.stdout else None

    def table(self, name, *options):
        dump = self.phys2d.dump("scene.p2log", "--table", name, "--format", "jsonl", *options)
        return [json.loads(line) for line in dump.stdout.splitlines()]

    def probe(self, name):
        """Its value at each frame."""
        return [row[name] for row in self.table("probes")]

    def bodies(self, frame=None):
        """The rows of the bodies at a frame, by default the last, by name."""
        frame = self.summary["frames"] if frame is None else frame
        rows = self.table("bodies", "--static", "--frames", f"{frame}:{frame}")
        return {row["body"]: row for row in rows}

    def births(self, prefix):
        """The frames whose events spawned the bodies with such names, in order."""
        first = {}
        for row in self.table("properties"):
            if row["body"].startswith(prefix):
                first.setdefault(row["body"], row["frame"] - 1)
        return list(first.values())
