import matplotlib.image
import numpy as np
from support import PROGRAM, SOURCE, ScriptTest

MAP = SOURCE / "postprocess" / "meniscus-map"
POND = """\
model: cellular
cellular: {rules: local}
domain: {size: [4, 2], spacing: 1, floor: {heightmap: ground.csv}}
initial: [{pool: {level: 1}}]
time: {end: 2}
"""


class FloodMaps(ScriptTest):
    def test_water_is_drawn_where_it_lies_with_north_up(self):
        (self.folder / "ground.csv").write_text("0,0,2,2\n2,2,2,2\n")
        self.case.write_text(POND)
        self.call(PROGRAM, "run", self.case, "--output", "run")
        paths = self.call(MAP, "run", "--all", "--range", 0, 2).stdout.splitlines()
        self.assertEqual(len(paths), 3)
        picture = matplotlib.image.imread(self.folder / paths[-1])
        rows, columns = np.nonzero(picture[..., 2] - picture[..., 0] > 0.3)
        self.assertLess(np.median(rows), 0.4 * picture.shape[0])
        self.assertLess(np.median(columns), 0.4 * picture.shape[1])

    def test_a_run_of_another_model_is_refused(self):
        self.call(PROGRAM, "run", self.case, "--output", "run", "--set", "time.end=0")
        self.assertIn("is not of the cellular model", self.call(MAP, "run", status=2).stderr)
