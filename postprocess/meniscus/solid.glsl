// Satin steel: part mirror, part diffuse under a lamp above the camera.
float lit = 0.5 + 0.5 * dot(normal, normalize(to_eye + vec3(0.0, 0.0, 1.5)));
float brightness = dot(surroundings, vec3(0.3, 0.5, 0.2));
gl_FragData[0] = vec4(vec3(0.80, 0.79, 0.78) * (0.55 * brightness + 0.45 * lit * lit * lit), opacity);
