description: A beam of hinges that rests on its limits under a heavy tip bends no further than they allow, and settles.
params: {n: "randint(2, 6)", load: "10**uniform(0, 1)", play: "uniform(0.02, 0.15)"}
world: {frames: 480, allow_sleep: false}
bodies:
  - {name: link0}
  - repeat: {i: n}
    name: "link{i + 1}"
    type: dynamic
    position: [i + 0.5, 0]
    mass_data: {mass: load if i == n - 1 else 1}
    fixtures: [{shape: box, size: [1, 0.2]}]
joints:
  - {repeat: {i: n}, name: "hinge{i}", type: revolute, body_a: "link{i}", body_b: "link{i + 1}", anchor: [i, 0], limit: [-play, play]}
expect:
  - {repeat: {i: n}, from: 360, that: "abs(hinge{i}.position + play) < 0.03"}
  - {from: 360, that: "link{n}.speed < 0.1"}
