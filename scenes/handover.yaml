description: A courier hands a parcel, one of its fixtures, to another body. Both masses follow.
world: {duration: 4}
defaults: {fixture: {friction: 0}}

bodies:
  - {name: ground, fixtures: [{shape: box, size: [14, 0.5], center: [0, -0.25]}]}
  - name: giver
    type: dynamic
    position: [-5, 0.5]
    linear_velocity: [2.5, 0]
    color: "#3d7dd8"
    fixtures:
      - {shape: box, size: [2, 1]}
      - {name: parcel, shape: box, size: [1, 1], center: [0, 1], color: "#f3a712"}
  - name: taker
    type: dynamic
    position: [1, 0.5]
    color: "#29a19c"
    fixtures: [{shape: box, size: [2, 1]}]

events:
  - touch: [giver, taker]
    once: true
    do:
      - set_fixture: {fixture: giver.parcel, body: taker}
      - set_body: {body: giver, linear_velocity: [-1, 0]}
      - set_body: {body: taker, linear_velocity: [1.5, 0]}

expect:
  - {at: 0, that: giver.mass == 3 and taker.mass == 2}
  - {that: giver.mass == 2 and taker.mass == 3 and taker.cy > 0.8}
