"""The arrays of a cellular frame as GeoTIFFs, for a GIS."""

from pathlib import Path

import numpy as np

from .frames import Array, Grid
from .results import ResultsError, Run


def projection_of(run: Run) -> str:
    """That of the case as run: "EPSG:n", a well-known text, or nothing."""
    import yaml

    case = yaml.safe_load((run.folder / "case.yaml").read_text(encoding="utf-8"))
    return str(case["domain"].get("projection", ""))


def layers_of(frame: Grid) -> dict[str, Array]:
    """Each array as [band, row from the north, column], with NaN in solid cells. Dry land has no level."""
    data = {name: values[0] for name, values in frame.cell_data.items()}
    is_solid = data.pop("solid", np.zeros_like(data["bed"])) > 0
    data["level"] = np.where(data["depth"] > 0, data["level"], np.nan)
    data["speed"] = np.linalg.norm(data["velocity"], axis=-1)
    bands = {name: np.moveaxis(np.atleast_3d(values)[..., :2], -1, 0) for name, values in data.items()}
    return {name: np.where(is_solid, np.nan, values)[:, ::-1] for name, values in bands.items()}


def write_geotiffs(frame: Grid, projection: str, folder: Path, suffix: str = "") -> list[Path]:
    try:
        from osgeo import gdal, osr
    except ImportError as error:
        raise ResultsError("--geotiff needs GDAL's Python package; install python3-gdal") from error
    gdal.UseExceptions()
    system = osr.SpatialReference()
    north = frame.origin[1] + frame.size[1]
    paths = []
    try:
        if projection.upper().startswith("EPSG:"):
            system.ImportFromEPSG(int(projection[5:]))
        elif projection:
            system.ImportFromWkt(projection)
        for name, values in layers_of(frame).items():
            paths.append(folder / f"{name}{suffix}.tif")
            file = gdal.GetDriverByName("GTiff").Create(str(paths[-1]), *values.shape[::-1], gdal.GDT_Float64,
                                                        ["COMPRESS=DEFLATE", "TILED=YES", "BIGTIFF=IF_SAFER"])
            file.SetGeoTransform((frame.origin[0], frame.spacing, 0, north, 0, -frame.spacing))
            if projection:
                file.SetSpatialRef(system)
            file.SetMetadataItem("TIME", f"{frame.time:.10g} s")
            for number, band in enumerate(values, 1):
                file.GetRasterBand(number).SetNoDataValue(np.nan)
                file.GetRasterBand(number).WriteArray(band)
            file.FlushCache()
    except RuntimeError as error:
        raise ResultsError(f"{folder}: {error}") from error
    return paths
