description: Every kind of edit, at random, on a small crowd that would otherwise fall asleep.
params: {n: 12, busy: 0.06}
world: {frames: 100}
defaults: {fixture: {shape: box, size: [0.8, 0.8], friction: 0.6}}
defs:
  - &pick {a: "randint(0, n - 1)", b: "(a + randint(1, n - 1)) % n", x: "uniform(-3, 3)", u: "uniform(0, 1)"}
  - &sometimes u < busy
bodies:
  - {name: bin, fixtures: [{shape: chain, loop: true, vertices: [[-4, 0], [4, 0], [4, 19], [-4, 19]]}]}
  - {name: zone, position: [0, 1], fixtures: [{size: [3, 1], sensor: true}]}
  - repeat: {i: n}
    name: "b{i}"
    type: dynamic
    position: [i % 6 - 2.5, 0.4 + 0.8*(i // 6)]
    fixtures: [{name: "f{i}"}]
events:
  - {let: *pick, when: *sometimes, do: [{set_body: {body: "b{a}", type: static}}]}
  - {let: *pick, when: *sometimes, do: [{set_body: {body: "b{a}", type: kinematic, velocity: [0, 0]}}]}
  - {let: *pick, when: u < 4*busy, do: [{set_body: {body: "b{a}", type: dynamic, active: true}}]}
  - {let: *pick, when: *sometimes, do: [{set_body: {body: "b{a}", active: false}}]}
  - {let: *pick, when: *sometimes, do: [{set_body: {body: "b{a}", awake: false}}]}
  - {let: *pick, when: *sometimes, do: [{set_body: {body: "b{a}", position: [x, 2], angle: x}}]}
  - let: *pick
    when: *sometimes
    do: [{set_body: {body: "b{a}", bullet: x > 0, fixed_rotation: x > 2, mass_data: {mass: 4 + x}}}]
  - {let: *pick, when: *sometimes, do: [{reset_mass: {body: "b{a}"}}]}
  - {let: *pick, when: *sometimes, do: [{apply_impulse: {body: "b{a}", impulse: [x, 4]}}]}
  - {let: *pick, when: *sometimes, do: [{destroy: {body: "b{a}"}}]}
  - {let: *pick, when: *sometimes, do: [{destroy: {fixture: "b{a}.fixture*"}}]}
  - {let: *pick, when: *sometimes, do: [{destroy: {joint: "j{a}_*"}}]}
  - {let: *pick, when: *sometimes, do: [{set_joint: {joint: "j{a}_hinge", limit: [-1, 4 + x]}}]}
  - let: *pick
    when: *sometimes
    do: [{set_fixture: {fixture: "b{a}.f*", sensor: x > 2, mask: 1 if x > -2 else 2}}]
  - let: *pick
    when: *sometimes
    do: [{set_fixture: {fixture: "b{a}.f*", shape: circle, radius: 0.4 + x/20}}]
  - let: *pick
    when: u < busy and exists("b{b}")
    do: [{set_fixture: {fixture: "b{a}.fixture*", body: "b{b}"}}]
  - let: *pick
    when: u < 2*busy and exists("b{a}")
    do: [{spawn: {fixtures: [{body: "b{a}", center: [x/6, 0]}]}}]
  - let: *pick
    when: not exists("b{a}")
    do: [{spawn: {bodies: [{name: "b{a}", type: dynamic, position: [x, 3], fixtures: [{name: "f{a}"}]}]}}]
  - let: *pick
    when: u < busy and exists("b{a}") and exists("b{b}") and not exists("j{a}_hinge")
    do: [{spawn: {joints: [{name: "j{a}_hinge", type: revolute, body_a: "b{a}", body_b: "b{b}", break_force: 900}]}}]
  - let: *pick
    when: u < busy and exists("b{a}") and not exists("j{a}_rope")
    do: [{spawn: {joints: [{name: "j{a}_rope", type: rope, body_b: "b{a}", anchor_a: [x, 4], max_length: 4}]}}]
  - {touch: ["b*", "b*"], do: [{apply_impulse: {body: first, angular: 0.01*(count % 3)}}]}
  - {separate: [zone, "b*.f*"], do: [{apply_impulse: {body: second, angular: 0.01}}]}
probes:
  - {name: load, value: "j0_hinge.force if exists('j0_hinge') else 0"}
  - {name: landed, value: "landed + touching('b?', 'bin')"}
expect:
  - {that: landed > 0}
