# Version 1 of the scene format, with every key. Later releases must read it, and its expectations
# must hold. The groups of bodies stand apart, or do not collide.
version: 1
name: every key
description: A scene that uses the whole format.
params: {side: 2, half: side/2, turn: 90deg}
defs: [&marked {color: "#f80", user_data: {kind: sample, tags: [1, two]}}]
world:
  gravity: [0, 0]
  hz: 50
  duration: 0.4
  solver: classic
  substeps: 2
  velocity_iterations: 6
  position_iterations: 2
  allow_sleep: false
  continuous: true
  warm_starting: true
  restitution_threshold: 0.5
  max_speed: 300
  units_per_meter: 1
  seed: 11
defaults:
  body: {type: dynamic, fixtures: [{}]}
  fixture: {shape: circle, radius: 0.5, group: -1}
  joint: {collide_connected: false}
prefabs:
  arm:
    description: A bar on a hinge.
    params: {reach: side}
    defaults: {fixture: {density: 2}}
    bodies: [{name: bar, position: [reach, 0]}]
    joints: [{name: hinge, type: revolute, body_b: bar, anchor: [0, 0]}]
    events: [{at: 1, do: [{apply_impulse: {body: bar, impulse: [0, 1]}}]}]
    include: [{prefab: tip, name: end, position: [2*reach, 0]}]
  tip:
    bodies: [{name: bead}]
include:
  - {prefab: arm, name: left, position: [0, 100], angle: turn, params: {reach: 3}}
  - {file: scene-1-part.yaml, name: lamp, position: [0, 1], params: {height: 3}}
  - {name: inline, scene: {bodies: [{name: mark, position: [1, 0]}]}, position: [0, 120]}

bodies:
  - <<: *marked
    name: hero
    position: {x: 1, y: 10}
    angle: 0.5
    linear_velocity: [1, 0]
    angular_velocity: 2
    linear_damping: 0
    angular_damping: inf
    gravity_scale: 0
    allow_sleep: false
    awake: true
    fixed_rotation: false
    bullet: true
    active: true
    mass_data: {mass: 3, center: [0, 0], inertia: 7}
    fixtures:
      - {name: hull, shape: box, half_size: [half, half], center: [0, 0], angle: 0.1, radius: 0}
      - {shape: box, size: [1, 1], <<: *marked, friction: 0.5, restitution: 0.1}
      - {shape: box, corners: [[0, 0], [1, 1], [0, 2], [-1, 1]], rolling_resistance: 0.1}
      - {shape: capsule, vertices: [[0, 0], [1, 0]], tangent_speed: 1, category: 2, mask: 0xfffe}
      - shape: polygon
        vertices: [{repeat: {i: 5}, x: cos(i*72deg), y: sin(i*72deg)}]
        transform:
          - {translate: [1, 0]}
          - {rotate: 1, about: [1, 0]}
          - {scale: 2}
          - {matrix: [[-1, 0, 0], [0, 1, 0]]}
  - name: arrow
    position: [0, 20]
    velocity: [0, 5]
    drag: {constant: 0.1, point: [-1, 0], axis: [2, 0], until_touch: true}
    align_to_velocity: until_touch
  - name: wall
    type: static
    position: [50, 0]
    fixtures:
      - {name: face, shape: segment, vertices: [[0, -5], [0, 5]], group: 0}
      - {shape: chain, vertices: [[5, 0], [6, 1], [7, 0]], loop: true, one_sided: true}
      - {name: zone, center: [-2, 0], sensor: true, group: 0}
  - {name: ball, position: [46, 0], velocity: [20, 0]}
  - repeat: {i: 4}
    let: {lift: lift + 1}
    if: i != 2
    name: "pebble{i}"
    draw_key: "pebble {i}"
    position: ["uniform(60, 64)", 30 + lift/10]
    avoid_overlap: {gap: 0.1, tries: 200}
  - {repeat: {i: 14}, name: "link{i}", position: [3*i, -20]}

joints:
  - name: drive
    type: revolute
    body_b: link0
    reference_angle: 0
    limit: [-inf, 5]
    motor: {speed: 2, max_torque: 100}
    break_force: 1e6
    break_torque: 1e6
    user_data: main
  - {name: rail, type: prismatic, body_b: link1, axis: [0, 3], motor: {speed: 0, max_force: 0}}
  - {type: gear, joint_a: drive, joint_b: rail, ratio: 2}
  - {type: wheel, body_b: link2, local_axis: [0, 1], spring: {hertz: 2, damping_ratio: 1, target: 0}}
  - {name: rod, type: distance, body_a: link3, body_b: link4, length: 3}
  - {type: rope, body_b: link5, anchor_a: [15, -18], anchor_b: [15, -20], max_length: 4}
  - {type: weld, body_a: link5, body_b: link6, local_anchor_a: [3, 0], local_anchor_b: [0, 0]}
  - {type: pulley, body_a: link7, body_b: link8, ground_a: [21, -10], ground_b: [24, -10]}
  - {name: hand, type: mouse, body_b: link9, target: [27, -19], max_force: 1000}
  - {type: friction, body_b: link10, max_force: 1, max_torque: 1}
  - {type: motor, body_b: link11, linear_offset: [33, -20], angular_offset: 0, correction_factor: 0.5}
  - {type: angular, body_b: link12}
  - {type: ratchet, body_b: link13, step: 0.5, phase: 0.1}

particles:
  - name: liquids
    radius: 0.1
    density: 1
    gravity_scale: 1
    iterations: auto
    max_count: 500
    destroy_by_age: true
    strict_contact_check: false
    pressure_strength: 0.05
    damping_strength: 1
    elastic_strength: 0.25
    spring_strength: 0.25
    viscous_strength: 0.25
    surface_tension_pressure_strength: 0.2
    surface_tension_normal_strength: 0.2
    repulsive_strength: 1
    powder_strength: 0.5
    ejection_strength: 0.5
    static_pressure_strength: 0.2
    static_pressure_relaxation: 0.2
    static_pressure_iterations: 8
    color_mixing_strength: 0.5
    groups:
      - name: jelly
        shape: box
        size: [1, 1]
        radius: 0
        position: [-50, 0]
        angle: 0.2
        linear_velocity: [0, 1]
        angular_velocity: 0
        color: [0, 128, 255, 200]
        lifetime: 10
        strength: 0.5
        stride: 0.25
        category: 4
        mask: all
        solid: true
        rigid: false
        flags: [elastic, color_mixing]
      - {name: dust, points: [[0, 0], [2, 0], [4, 0]], position: [-60, 0]}
    emitters: [{name: tap, shape: circle, radius: 1, position: [-70, 0], rate: 50, from: 5, until: 0.2s}]
    drains: [{shape: circle, radius: 0.5, position: [-60, 0]}]
  - {radius: 0.2}

probes:
  - {name: age, value: age + 1, initial: -1}
  - {name: range, ray: [[0, 0], [10, 0]], body: ball, mask: 1}
  - {name: crowd, overlap: {shape: box, size: [20, 20], center: [62, 30]}}
  - {name: grains, overlap: {shape: circle, radius: 9, center: [-60, 0]}, group: dust}

events:
  - {name: nudge, from: 2, until: 6, every: 2, do: [{apply_force: {body: hero, force: [0, 50], torque: 0, point: [0, 0]}}]}
  - at: 8
    do:
      - apply_impulse: {body: hero, impulse: [3, 0], angular: 0, local_point: [0, 0]}
      - apply_impulse: {group: jelly, impulse: [0.1, 0]}
      - explode: {position: [62, 28], radius: 5, falloff: 1, impulse_per_length: 1}
      - set_joint: {joint: hand, target: [27, -21]}
      - set_fixture: {fixture: link4.fixture0, radius: 1}
  - {touch: [ball, wall.face], once: true, do: [{set_body: {body: first, velocity: [-1, 0]}}]}
  - separate: [ball, wall.zone]
    do: [{spawn: {bodies: [{name: "spark{count}", position: [first.x, 40]}]}}]
  - at: 10
    do:
      - spawn:
          bodies: [{name: late, position: [0, 50]}]
          joints: [{name: tether, type: rope, body_b: late}]
          fixtures: [{body: late, name: extra}]
          include: [{prefab: tip, name: new, position: [0, 60]}]
          groups: [{name: splash, points: [[-80, 0]]}]
          system: 1
      - destroy: {joint: rod}
  - {each: "pebble*", when: frame == 12 and each.y > 0, do: [{destroy: {body: each}}]}
  - at: 14
    do:
      - reset_mass: {body: arrow}
      - destroy: {fixture: late.extra}
      - destroy: {group: splash}
  - {at: 17, do: [{set_world: {gravity: [0, -50]}}]}
  - {at: 18, do: [{stop: {reason: done}}]}

expect:
  - {name: clock, from: 0, until: 18, every: 3, that: age == frame and t == frame/50}
  - {at: 0, that: hero.x == 1 and hero.mass == 3 and hero.inertia == 7 and crowd == 3}
  - {at: 0, that: abs(range - 4) < 1e-4 and jelly.count == 25 and grains == 3}
  - {at: 0, that: "hypot(left.bar.x, left.bar.y - 103) < 1e-4 and abs(left.end.bead.y - 106) < 1e-4"}
  - {at: 0, that: abs(left.bar.mass - pi/2) < 1e-5 and inline.mark.y == 120}
  - {at: 0, each: "pebble*", that: 60 <= each.x <= 64}
  - {at: 0, that: abs(pebble3.y - 30.4) < 1e-5}
  - {at: 2, that: left.bar.vx < -0.5 and grains == 2}
  - {at: 11, that: splash.count == 1 and abs(late.mass - pi/2) < 1e-5 and new.bead.y == 60}
  - {that: frame == 18 and abs(hero.vx - 2) < 1e-4 and abs(hero.vy - 1) < 1e-4 and hero.omega == 0}
  - {at: 17, that: abs(drive.position + 2*rail.position) < 0.01 and abs(drive.speed - 2) < 0.01}
  - {that: tap.count == 6 and abs(link4.mass - pi) < 1e-5 and abs(late.mass - pi/4) < 1e-5}
  - {that: abs(late.vy + 1) < 1e-4 and link9.y < -20 and spark0.y < 40}
  - {that: not (exists("pebble*") or exists("rod") or exists("splash")) and exists("tether")}

log: {every: 2, bodies: [hero, "link*"], tables: [bodies, world, probes], precision: 0.001}
view: {region: [[-80, -30], [70, 130]], y_down: false, follow: hero, background: white}
