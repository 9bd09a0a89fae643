"""Maps that go through GDAL, in and out."""

from pathlib import Path

import numpy as np
from osgeo import gdal, osr
from support import PROGRAM, SOURCE, ScriptTest

from meniscus import Grid, Run
from meniscus.frames import Array

MAP = SOURCE / "postprocess" / "meniscus-map"
WINDOW = """\
model: cellular
domain: {origin: [382050, 6354010], size: [30, 20], floor: {heightmap: ground.tif}}
initial: [{pool: {level: 100}}]
time: {end: 1}
"""
# The pixel in column i and row j from the south is i + 10 j high.
RAMP = np.add.outer(10.0 * np.arange(4), np.arange(10.0))[::-1]
NORTH_UP = (382000, 10, 0, 6354040, 0, -10)


def write_geotiff(path: Path, values: Array, transform: tuple[float, ...] = NORTH_UP, code: int = 32756,
                  scale: float = 1.0) -> None:
    options = ["COMPRESS=DEFLATE", "TILED=YES"]
    file = gdal.GetDriverByName("GTiff").Create(str(path), *values.shape[::-1], 1, gdal.GDT_Int16, options)
    system = osr.SpatialReference()
    system.ImportFromEPSG(code)
    file.SetSpatialRef(system)
    file.SetGeoTransform(transform)
    band = file.GetRasterBand(1)
    band.SetNoDataValue(-1)
    band.SetScale(scale)
    band.WriteArray(values)
    file.FlushCache()


class GeoTiffs(ScriptTest):
    def setUp(self):
        super().setUp()
        self.case.write_text(WINDOW)
        self.ground = self.folder / "ground.tif"

    def first_frame(self) -> Grid:
        self.call(PROGRAM, "run", self.case, "--output", "run", "--overwrite")
        frame = Run(self.folder / "run").series("surface")[0]
        assert isinstance(frame, Grid)
        return frame

    def test_a_window_is_read_however_the_map_is_stored(self):
        south_up = (382000, 10, 0, 6354000, 0, 10)
        for values, transform, scale in ((RAMP, NORTH_UP, 1), (RAMP[::-1], south_up, 1), (4 * RAMP, NORTH_UP, 0.25)):
            write_geotiff(self.ground, values, transform, scale=scale)
            np.testing.assert_array_equal(self.first_frame().cell_data["bed"][0], [[15, 16, 17], [25, 26, 27]])

    def test_pixels_without_data_are_solid(self):
        write_geotiff(self.ground, np.where(RAMP == 26, -1, RAMP))
        np.testing.assert_array_equal(self.first_frame().cell_data["solid"][0], [[0, 0, 0], [0, 1, 0]])

    def test_what_is_not_in_metres_or_not_upright_says_how_to_convert_it(self):
        for transform, code, cause in (((151, 1e-4, 0, -33, 0, -1e-4), 4326, "is in degrees"),
                                       (NORTH_UP, 2263, "in feet"),
                                       ((382000, 10, 1, 6354040, 1, -10), 32756, "turned")):
            write_geotiff(self.ground, RAMP, transform, code)
            self.assertRegex(self.call(PROGRAM, "check", self.case, status=2).stderr, cause + ".*gdalwarp")

    def test_two_projections_are_refused(self):
        write_geotiff(self.ground, RAMP)
        write_geotiff(self.folder / "lake.tif", RAMP, code=32755)
        checked = self.call(PROGRAM, "check", self.case, "--set", "initial.0={surface: {file: lake.tif}}", status=2)
        self.assertRegex(checked.stderr, "lake.tif is in the projection EPSG:32755.*gdalwarp -t_srs EPSG:32756")

    def test_an_esri_grid_takes_the_projection_beside_it(self):
        write_geotiff(self.ground, RAMP)
        gdal.Translate(str(self.folder / "lake.asc"), str(self.ground), format="AAIGrid")
        self.call(PROGRAM, "check", self.case, "--set", "initial.0={surface: {file: lake.asc}}")
        checked = self.call(PROGRAM, "check", self.case, "--set", "domain.floor.heightmap=lake.asc",
                            "--set", "domain.projection=EPSG:32633", status=2)
        self.assertIn("lake.asc is in the projection", checked.stderr)

    def test_a_file_that_is_cut_short_is_named(self):
        write_geotiff(self.ground, RAMP)
        self.ground.write_bytes(self.ground.read_bytes()[:-60])
        self.assertIn("ground.tif: is not a sound GeoTIFF", self.call(PROGRAM, "check", self.case, status=2).stderr)

    def test_results_go_back_to_their_place_in_their_projection(self):
        write_geotiff(self.ground, np.where(RAMP == 26, -1, RAMP))
        self.first_frame()
        self.ground.unlink()
        self.call(MAP, "run", "--geotiff")
        file = gdal.Open(str(self.folder / "run" / "maps" / "greatest_depth.tif"))
        self.assertEqual(file.GetGeoTransform(), (382050, 10, 0, 6354030, 0, -10))
        self.assertEqual(file.GetSpatialRef().GetAuthorityCode(None), "32756")
        np.testing.assert_allclose(file.ReadAsArray(), [[75, np.nan, 73], [85, 84, 83]], rtol=1e-12)
