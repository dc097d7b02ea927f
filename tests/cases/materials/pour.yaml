# Sand that is poured gently builds a heap at its friction angle, and the heap stands once the stream has stopped.
# Its slope is read between rays at a quarter and at three quarters of the half-width that a triangle of its area would have.
params: {s: 0.01, phi: 32deg, w: 0.04, v: 0.25, B: sqrt(8*w*v/tan(phi))}
world: {gravity: [0, -9.81], duration: 11}
bodies:
  - {name: ground, fixtures: [{shape: segment, vertices: [[-2, 0], [2, 0]], friction: 1}]}
particles:
  spacing: s
  emitters:
    - name: sand
      material: {like: sand, friction_angle: phi}
      shape: segment
      vertices: [[-w/2, 0], [w/2, 0]]
      position: [0, B*tan(phi) + 0.06]
      velocity: [0, -v]
      rate: w*v/s**2
      until: 8s
probes:
  - {name: left_high, ray: [[-B/4, 1], [-B/4, 0]], group: sand}
  - {name: left_low, ray: [[-3*B/4, 1], [-3*B/4, 0]], group: sand}
  - {name: right_high, ray: [[B/4, 1], [B/4, 0]], group: sand}
  - {name: right_low, ray: [[3*B/4, 1], [3*B/4, 0]], group: sand}
  - {name: slope, value: degrees(atan((left_low - left_high + right_low - right_high)/B))}
expect:
  - {that: abs(slope - degrees(phi)) < 3}
