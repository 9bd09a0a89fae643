"""A Markdown page in which each study has a block, between the lines `<!-- NAME -->` and `<!-- end -->`."""

import re
from pathlib import Path

from .bench import StudyError
from .findings import Findings


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path

    def block(self, name: str) -> re.Match[str]:
        pattern = rf"^<!-- {re.escape(name)} -->\n((?:(?!<!--).*\n)*)<!-- end -->$"
        found = re.search(pattern, self.path.read_text(encoding="utf-8"), re.MULTILINE)
        if not found:
            raise StudyError(f"{self.path}: has no block for {name}; add the lines <!-- {name} --> and <!-- end -->")
        return found

    def write(self, name: str, findings: Findings, text: str) -> None:
        """Replaces one block. Its plot goes into a folder that has the page's name."""
        if findings.figure:
            picture = self.path.with_suffix("") / f"{name}.png"
            picture.parent.mkdir(exist_ok=True)
            for panel in findings.figure.axes:
                if panel.get_legend_handles_labels()[0]:
                    panel.legend(fontsize="small")
            findings.figure.savefig(picture, dpi=90)
            text += f"\n\n![{findings.caption}]({picture.relative_to(self.path.parent)})"
        found = self.block(name)
        self.path.write_text(f"{found.string[:found.start(1)]}{text}\n{found.string[found.end(1):]}", encoding="utf-8")
