description: A weight `ratio` times as heavy as a link swings from the horizontal on 20 hinged links of 1 m.
params: {ratio: 25}
world: {duration: 10, allow_sleep: false}
bodies:
  - {name: link0}
  - repeat: {i: 20}
    name: "link{i + 1}"
    type: dynamic
    position: [i + 1, 0]
    mass_data: {mass: ratio if i == 19 else 1, center: [0 if i == 19 else -0.5, 0], inertia: 1/12}
joints:
  - {repeat: {i: 20}, type: revolute, body_a: "link{i}", body_b: "link{i + 1}", anchor: [i, 0]}
probes:
  # At the top joint, which carries the most.
  - name: gap_mm
    value: max(gap_mm, 1000*hypot(world_x("link1", -1, 0), world_y("link1", -1, 0)))
