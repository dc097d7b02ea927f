description: A figure touches a mushroom, grows to twice its height in a second, and stays on its feet.
world: {duration: 4}

bodies:
  - {name: ground, fixtures: [{shape: box, size: [12, 0.5], center: [0, -0.25], friction: 0}]}
  - name: mushroom
    position: [-2, 0]
    color: "#e4572e"
    fixtures:
      - shape: polygon
        sensor: true
        vertices: [[-0.1, 0], [0.1, 0], [0.1, 0.3], [0.4, 0.3], [0.2, 0.6], [-0.2, 0.6], [-0.4, 0.3], [-0.1, 0.3]]
  - name: hero # its origin is at its feet, so it grows upward
    type: dynamic
    position: [-5, 0]
    linear_velocity: [2.3, 0]
    fixed_rotation: true
    color: "#3d7dd8"
    fixtures:
      - {name: coat, shape: polygon, vertices: [[-0.4, 0], [0.4, 0], [0.2, 1], [-0.2, 1]]}
      - {name: head, shape: circle, radius: 0.25, center: [0, 1.25]}

probes:
  - {name: fed_for, value: '0 if exists("mushroom") else fed_for + 1'}
  - {name: first_mass, value: hero.mass if frame == 0 else first_mass}

events:
  - {touch: [hero, mushroom], do: [{destroy: {body: mushroom}}]}
  - when: 0 < fed_for <= 60
    do:
      - set_fixture: {fixture: hero.coat, transform: [{scale: 2**(1/60)}]}
      - set_fixture: {fixture: hero.head, transform: [{scale: 2**(1/60)}]}

expect:
  - {from: 0, that: abs(hero.y) < 0.02}
  - {that: abs(hero.mass / first_mass - 4) < 0.01}

log: {every: 4}
