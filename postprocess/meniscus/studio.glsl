// The surroundings that a surface mirrors: a table, a dark horizon, a sky, and a band of windows that shows up dimples.
vec3 normal = normalize(to_world * normalVCVSOutput);
vec3 to_eye = normalize(to_world * -vertexVC.xyz);
if (dot(normal, to_eye) < 0.0) normal = -normal;
float facing = dot(normal, to_eye);
vec3 mirrored = reflect(-to_eye, normal);

float height = asin(clamp(mirrored.z, -1.0, 1.0));
float bearing = atan(mirrored.y, mirrored.x + 1e-9);
float band = smoothstep(0.52, 0.76, height) * (1.0 - smoothstep(1.05, 1.30, height));
float windows = band * (0.65 + 0.35 * cos(4.0 * bearing));
vec3 sky = mix(vec3(0.03, 0.12, 0.22), vec3(0.55, 0.76, 0.92), smoothstep(-0.05, 0.60, height));
vec3 table = vec3(0.16, 0.46, 0.66);
vec3 surroundings = mix(mix(sky, table, smoothstep(0.0, 0.5, -height)), vec3(1.5), windows);
