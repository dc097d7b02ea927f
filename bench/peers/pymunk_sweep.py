"""The job of `phys2d-sweep scenes/dataset.yaml --format npz`, done with pymunk's batch API.

Usage: pymunk_sweep.py FOLDER SEEDS. Each run's file holds the bodies and the energy at every
frame, and the contacts that began. That is less than phys2d writes, which favours pymunk.
"""

import csv
import math
import random
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pymunk
from pymunk import batch

ITEMS, FRAMES, DT, GRAVITY, FRICTION, SIDE = 10, 300, 1 / 60, 10, 0.2, 10
WALL_RADIUS = 0.5  # without continuous collision, a thin wall lets small bodies through

BODY_FIELDS = (
    batch.BodyFields.BODY_ID
    | batch.BodyFields.POSITION
    | batch.BodyFields.ANGLE
    | batch.BodyFields.VELOCITY
    | batch.BodyFields.ANGULAR_VELOCITY
)
CONTACT_FIELDS = (
    batch.ArbiterFields.BODY_A_ID
    | batch.ArbiterFields.BODY_B_ID
    | batch.ArbiterFields.IS_FIRST_CONTACT
    | batch.ArbiterFields.TOTAL_IMPULSE
    | batch.ArbiterFields.NORMAL
    | batch.ArbiterFields.POINT_A_1
)


def make_bin() -> pymunk.Space:
    space = pymunk.Space()
    space.gravity = 0, -GRAVITY
    space.collision_slop = 0.005
    low, high = -WALL_RADIUS, SIDE + WALL_RADIUS
    corners = [(low, low), (high, low), (high, high), (low, high)]
    for start, end in zip(corners, corners[1:] + corners[:1]):
        wall = pymunk.Segment(space.static_body, start, end, WALL_RADIUS)
        wall.friction, wall.elasticity = math.sqrt(FRICTION), 1
        space.add(wall)
    return space


def place_item(space: pymunk.Space, draws: random.Random, ball: bool, bounce: float) -> pymunk.Body:
    while True:
        body = pymunk.Body()
        r, heading = draws.uniform(0.2, 0.6), draws.uniform(0, math.tau)
        body.position = draws.uniform(1, 9), draws.uniform(1, 9)
        shape = pymunk.Circle(body, r) if ball else pymunk.Poly.create_box(body, (2 * r, r))
        if not space.shape_query(shape):
            break
    body.velocity = 5 * math.cos(heading), 5 * math.sin(heading)
    shape.density, shape.friction, shape.elasticity = 1, math.sqrt(FRICTION), bounce
    space.add(body, shape)
    return body


def record(space: pymunk.Space, items: list[pymunk.Body]) -> dict[str, Any]:
    # The buffers grow through the whole run, so that Python touches no number until it ends.
    bodies, contacts = batch.Buffer(), batch.Buffer()
    batch.get_space_bodies(space, BODY_FIELDS, bodies)
    contact_ends = []
    for _ in range(FRAMES):
        space.step(DT)
        batch.get_space_bodies(space, BODY_FIELDS, bodies)
        batch.get_space_arbiters(space, CONTACT_FIELDS, contacts)
        contact_ends.append(len(contacts.int_buf()))

    ids = np.frombuffer(bodies.int_buf(), np.uintp).reshape(FRAMES + 1, -1)[0]
    columns = [ids.tolist().index(item.id) for item in items]
    states = np.frombuffer(bodies.float_buf()).reshape(FRAMES + 1, -1, 6)[:, columns]
    masses, moments = np.array([(item.mass, item.moment) for item in items]).T
    _, y, _, vx, vy, omega = np.moveaxis(states, 2, 0)
    energy = (GRAVITY * y + (vx**2 + vy**2) / 2) @ masses + omega**2 / 2 @ moments

    pairs = np.frombuffer(contacts.int_buf(), np.uintp).reshape(-1, 3)
    began = np.flatnonzero(pairs[:, 2])
    return {
        "bodies": states.astype(np.float32),
        "energy": energy,
        "contact_frames": np.searchsorted(contact_ends, began * pairs.strides[0], "right") + 1,
        "contact_bodies": (pairs[began, :2, None] == ids).argmax(axis=2),
        "contacts": np.frombuffer(contacts.float_buf()).reshape(-1, 6)[began].astype(np.float32),
    }


def main() -> None:
    folder, seeds = Path(sys.argv[1]), int(sys.argv[2])
    folder.mkdir()
    with open(folder / "manifest.csv", "w", newline="") as file:
        manifest = csv.writer(file)
        manifest.writerow(["seed", "bounce", "inside", "energy"])
        for seed in range(seeds):
            draws = random.Random(seed)
            bounce = draws.uniform(0.2, 0.8)
            space = make_bin()
            items = [place_item(space, draws, i % 2 == 0, bounce) for i in range(ITEMS)]
            arrays = record(space, items)
            np.savez(folder / f"{seed}.npz", **arrays)
            inside = (abs(arrays["bodies"][-1, :, :2] - SIDE / 2) < SIDE / 2).all()
            manifest.writerow([seed, bounce, inside, arrays["energy"][-1]])


if __name__ == "__main__":
    main()
