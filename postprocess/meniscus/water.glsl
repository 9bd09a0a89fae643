// Light is mirrored by Schlick's law, with more than water's true 2% head on, as under lamps brighter than the floor.
// The rest passes through, and each crossing of the surface tints it.
float reflectance = 0.22 + 0.78 * pow(1.0 - facing, 3.0);
float tinted = 0.22 * (1.0 - reflectance);
vec3 colour = (reflectance * surroundings + tinted * vec3(0.0, 0.52, 0.76)) / (reflectance + tinted);
// Soap lies on top, in magenta. Its coverage comes as the lack of green in the surface's own colour.
float soap = 0.75 * sqrt(max(1.0 - diffuseColor.g / diffuseColor.r, 0.0));
gl_FragData[0] = mix(vec4(min(colour, 1.0), reflectance + tinted), vec4(0.85, 0.15, 0.55, 1.0), soap);
