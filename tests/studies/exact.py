"""Exact solutions, in SI and radians. A rate s belongs to a motion that goes as exp(s t)."""

import cmath
from dataclasses import dataclass
from math import cos, pi, sin, sqrt, tanh

import numpy as np

from meniscus.frames import Array

from .fitting import bisect, root_near


@dataclass(frozen=True)
class Liquid:
    density: float = 1000.0
    viscosity: float = 1e-3
    surface_tension: float = 0.0728
    gravity: float = 9.81


WATER = Liquid()


def bessel_ratio(order: float, x: complex) -> complex:
    """J_(order + 1)(x) / J_order(x), as a continued fraction."""
    ratio = 0j
    for k in range(int(2 * abs(x)) + 50, 0, -1):
        ratio = x / (2 * (order + k) - x * ratio)
    return ratio


def wave_frequency(liquid: Liquid, k: float, depth: float) -> float:
    """Without viscosity."""
    return sqrt((liquid.gravity + liquid.surface_tension * k**2 / liquid.density) * k * tanh(k * depth))


def wave_imbalance(liquid: Liquid, k: float, depth: float, s: complex) -> complex:
    """Zero for a small wave over a floor that slips. With m^2 = k^2 + s / nu, and w the inviscid frequency, it is
    (s + 2 nu k^2)^2 + w^2 - 4 nu^2 k^3 m tanh(k H) / tanh(m H)."""
    nu = liquid.viscosity / liquid.density
    m = cmath.sqrt(k**2 + s / nu)
    return ((s + 2 * nu * k**2) ** 2 + wave_frequency(liquid, k, depth) ** 2
            - 4 * nu**2 * k**3 * m * tanh(k * depth) / cmath.tanh(m * depth))


def wave_rate(liquid: Liquid, k: float, depth: float) -> complex:
    guess = complex(-2 * liquid.viscosity / liquid.density * k**2, wave_frequency(liquid, k, depth))
    return root_near(lambda s: wave_imbalance(liquid, k, depth, s), guess)


def film_wave_rate(liquid: Liquid, k: float, modulus: float) -> complex:
    """On deep liquid under an insoluble film of that Gibbs modulus (Lucassen 1968)."""
    nu = liquid.viscosity / liquid.density
    restoring = liquid.gravity * k + liquid.surface_tension * k**3 / liquid.density

    def imbalance(s: complex) -> complex:
        m = complex((k * k + s / nu)**0.5)
        film = modulus * k * k / liquid.density * (m + restoring * (m - k) / (s * s))
        return (s + 2 * nu * k * k)**2 + restoring - 4 * nu * nu * k**3 * m + film

    return root_near(imbalance, 1j * sqrt(restoring))


def faraday_growth(liquid: Liquid, k: float, depth: float, drive: float, acceleration: float) -> float:
    """Of a wave at half the frequency of the shaking, by Kumar and Tuckerman's Floquet method. The shaking ties each
    harmonic, of the rate s + i (n + 1/2) drive, to its two neighbours."""
    orders = np.arange(-8, 8)
    ties = (np.eye(len(orders), k=1) + np.eye(len(orders), k=-1)) * k * tanh(k * depth) / 2

    def needed(growth: float) -> float:
        imbalances = [wave_imbalance(liquid, k, depth, complex(growth, (n + 0.5) * drive)) for n in orders]
        return float(1 / np.linalg.eigvals(ties / np.array(imbalances)[:, None]).real.max())

    return bisect(lambda growth: needed(growth) - acceleration, 0.0, acceleration * k / drive)


def drop_rate(liquid: Liquid, radius: float) -> complex:
    """The second mode of a free drop, by Reid's relation. With q^2 = -s R^2 / nu and Q = J_7/2(q) / J_5/2(q):
    s^2 + 2 (2 + 3 (q - 4 Q) / (q - 2 Q)) s nu / R^2 + 8 sigma / (rho R^3) = 0."""
    diffusion = liquid.viscosity / liquid.density / radius**2
    squared = 8 * liquid.surface_tension / (liquid.density * radius**3)

    def imbalance(s: complex) -> complex:
        q = cmath.sqrt(-s / diffusion)
        ratio = bessel_ratio(2.5, q)
        return s**2 + 2 * (2 + 3 * (q - 4 * ratio) / (q - 2 * ratio)) * s * diffusion + squared

    return root_near(imbalance, complex(-5 * diffusion, sqrt(squared)))


def jet_rate(liquid: Liquid, radius: float, x: float) -> float:
    """Rayleigh's inviscid thread, for x = k R up to 1:  s^2 = sigma / (rho R^3) x (1 - x^2) I_1(x) / I_0(x)."""
    return sqrt(liquid.surface_tension / (liquid.density * radius**3) * x * (1 - x**2) * bessel_ratio(0, 1j * x).imag)


def sessile_height(liquid: Liquid, volume: float, angle: float) -> float:
    """At the depth z below the apex, whose radius is b, the slope psi of the outline obeys
    d psi / ds = 2 / b + rho g z / sigma - sin(psi) / r."""
    weight = liquid.density * liquid.gravity / liquid.surface_tension
    steps = 400

    def height_and_volume(apex: float) -> tuple[float, float]:
        def rates(psi: float, r: float, z: float) -> tuple[float, float]:
            ds = 1 / (2 / apex + weight * z - (sin(psi) / r if r else 1 / apex))
            return cos(psi) * ds, sin(psi) * ds

        r, z, held, step = 0.0, 0.0, 0.0, angle / steps
        for n in range(steps):
            dr, dz = rates(n * step, r, z)
            middle = r + step / 2 * dr
            dr, dz = rates((n + 0.5) * step, middle, z + step / 2 * dz)
            r, z, held = r + step * dr, z + step * dz, held + pi * middle**2 * step * dz
        return z, held

    size = volume ** (1 / 3)
    return height_and_volume(bisect(lambda apex: height_and_volume(apex)[1] - volume, 0.3 * size, 30 * size, 30))[0]


def floating_spheres(liquid: Liquid, radius: float, angle: float, tank_area: float) -> tuple[Array, Array]:
    """Rising densities, up to the greatest that floats, and the height of each sphere's centre above the level that the
    liquid would have without it. The tank is round, and the surface meets its wall squarely.

    Along the meniscus, at z above the level of ambient pressure, d psi / ds = rho g z / sigma - sin(psi) / r.
    A contact line that is set too high makes it curl up before the wall, and one too low makes it curl down."""
    weight = liquid.density * liquid.gravity / liquid.surface_tension
    wall, ds = sqrt(tank_area / pi), radius / 50
    wet = np.linspace(0.3, pi - 0.3, 200)  # from the sphere's lowest point to the contact line
    line, slope = radius * np.sin(wet), wet + angle - pi

    def rates(state: Array) -> Array:
        r, z, psi = state
        return np.array([np.cos(psi), np.sin(psi), weight * z - np.sin(psi) / np.maximum(r, ds)])

    def slope_at_wall(z: Array) -> Array:
        state = np.array([line, z, slope])
        for _ in range(round(2 * wall / ds)):
            step = np.clip(wall - state[0], 0, ds) * (np.abs(state[2]) < 0.75 * pi)
            state += step * rates(state + step / 2 * rates(state))
        return np.asarray(state[2])

    z = np.zeros_like(wet)
    for halving in range(24):
        z -= np.sign(slope_at_wall(z)) * 0.5**halving / sqrt(weight)
    cap = pi * radius**3 * (2 - 3 * np.cos(wet) + np.cos(wet) ** 3) / 3
    carried = 2 * pi * line * np.sin(slope) / weight - pi * line**2 * z + cap  # as a volume of the liquid
    stable = slice(int(carried.argmin()), int(carried.argmax()) + 1)
    heights = z + radius * np.cos(wet) + carried / tank_area
    return liquid.density * carried[stable] / (4 / 3 * pi * radius**3), heights[stable]


def dam_break(x: Array, time: float, depth: float, tail: float, gravity: float = WATER.gravity) -> Array:
    """The depths after a dam at x = 0 is taken away: Ritter's solution if the bed beyond is dry, and else Stoker's."""
    celerity = sqrt(gravity * depth)
    fan = np.clip(2 * celerity - x / time, 0, 3 * celerity) ** 2 / (9 * gravity)
    if tail == 0:
        return np.asarray(fan)

    def speed_in_fan(h: float) -> float:
        return 2 * (celerity - sqrt(gravity * h))

    plateau = bisect(lambda h: (h - tail) * sqrt(gravity / 2 * (1 / h + 1 / tail)) - speed_in_fan(h), tail, depth)
    bore = speed_in_fan(plateau) * plateau / (plateau - tail)
    return np.where(x < bore * time, np.maximum(fan, plateau), tail)
