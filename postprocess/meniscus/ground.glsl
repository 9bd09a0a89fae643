// Matt sandstone, under a low lamp that brings out its relief.
float lit = 0.5 + 0.5 * dot(normal, normalize(vec3(-0.5, -0.4, 0.75)));
gl_FragData[0] = vec4(vec3(0.93, 0.86, 0.74) * (0.35 + 0.72 * lit * lit), 1.0);
